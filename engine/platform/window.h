// The window and its GL context, through GLFW. A process has at most one.
//
//     window_poll(window);
//     for (WindowEvent event; window_next_event(window, &event);) ...
//     render_frame(...);
//     window_swap(window);
#pragma once

#include "base/failure.h"
#include "base/letterbox.h"
#include "platform/event.h"

typedef struct Window Window;

typedef enum Cursor {
    CURSOR_ARROW,
    CURSOR_HAND,
    CURSOR_TEXT,
    CURSOR_CROSSHAIR,
    CURSOR_RESIZE,
    CURSOR_HIDDEN
} Cursor;

// Opens a resizable window that suits a scene of this size, and makes its context current, with
// vsync. NULL without a display or GL 3.3, and then the failure names --headless.
Window *window_open(const char *title, int scene_width, int scene_height, Failure *failure);
void window_close(Window *window);

// Gathers what has happened since the last call, gamepads included.
void window_poll(Window *window);
bool window_next_event(Window *window, WindowEvent *event);
void window_swap(Window *window);

// Points are of about the same physical size on every display.
WindowSize window_size(const Window *window);
// Of the monitor that the window is on; 60 when unknown.
double window_refresh_rate(const Window *window);

void window_set_title(Window *window, const char *title);
void window_set_cursor(Window *window, Cursor cursor);
bool window_is_fullscreen(const Window *window);
void window_set_fullscreen(Window *window, bool fullscreen);
// Never NULL; valid until the next call.
const char *window_clipboard(Window *window);
void window_set_clipboard(Window *window, const char *text);
