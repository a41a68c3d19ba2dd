// The window as it stands on the desktop: its context, monitor, full screen and pointer. Its input
// is in window_native.c.
#pragma once

#include "platform/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct Display Display;

// Asks GLFW for the renderer's kind of context, in the next window that it creates.
void display_hint_context(void);

// Starts GLFW and creates its window. NULL on failure.
Display *display_open(const char *title, int scene_width, int scene_height, Failure *failure);
void display_close(Display *display);
GLFWwindow *display_handle(const Display *display);
// Pixels to a point.
double display_density(const Display *display);
double display_refresh_rate(Display *display);
bool display_is_fullscreen(const Display *display);
void display_set_fullscreen(Display *display, bool fullscreen);
void display_set_cursor(Display *display, Cursor cursor);
