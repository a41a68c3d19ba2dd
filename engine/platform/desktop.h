// Makes up for what GLFW does on some desktops and not on others.
#pragma once

#include <stdbool.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct PointerWatch PointerWatch;

// Calls `on_enter` from glfwPollEvents with the place where the pointer has come into the window.
// NULL where GLFW reports that by itself.
PointerWatch *desktop_watch_pointer(GLFWwindow *window, GLFWcursorposfun on_enter);
// Before the window is destroyed.
void desktop_unwatch_pointer(PointerWatch *watch);

// Whether a full-screen window covers the others even after it has lost the focus.
bool desktop_keeps_fullscreen_on_top(void);
