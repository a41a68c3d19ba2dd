// Where a scene lies in a window: as large as fits, centred, on whole pixels.
#pragma once

#include "base/math/vec2.h"

// In framebuffer pixels, from the top left.
typedef struct Letterbox {
    int x, y, width, height;
} Letterbox;

// Pixels along each edge that the scene keeps clear of, for the tools.
typedef struct Inset {
    int left, top, right, bottom;
} Inset;

// A window is measured in points, as the mouse is, and its framebuffer in pixels.
typedef struct WindowSize {
    int width, height;
    int pixel_width, pixel_height;
    Inset inset;
} WindowSize;

// Empty when the framebuffer is. An inset that leaves no room is ignored.
Letterbox letterbox_fit_inside(int pixel_width, int pixel_height, Inset inset, int scene_width,
                               int scene_height);
// Between window points and the scene's logical screen. An empty window gives the centre.
Vec2 letterbox_to_scene(WindowSize window, int scene_width, int scene_height, Vec2 point);
Vec2 letterbox_to_window(WindowSize window, int scene_width, int scene_height, Vec2 point);
