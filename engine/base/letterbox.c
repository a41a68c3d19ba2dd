// Fits a scene into a window, and converts points between the two.
#include "base/letterbox.h"

#include <stdbool.h>

// Bars of equal size keep the scene's centre on the window's. They leave it at least one pixel.
static int bar_size(int pixels, double scene_pixels) {
    return (int)fmin(round((pixels - scene_pixels) / 2), floor((pixels - 1) / 2.0));
}

static Letterbox fit(int pixel_width, int pixel_height, int scene_width, int scene_height) {
    if (pixel_width <= 0 || pixel_height <= 0) return (Letterbox){0};

    double scale = fmin((double)pixel_width / scene_width, (double)pixel_height / scene_height);
    int x = bar_size(pixel_width, scene_width * scale);
    int y = bar_size(pixel_height, scene_height * scale);
    return (Letterbox){
        .x = x, .y = y, .width = pixel_width - 2 * x, .height = pixel_height - 2 * y};
}

Letterbox letterbox_fit_inside(int pixel_width, int pixel_height, Inset inset, int scene_width,
                               int scene_height) {
    Letterbox box = fit(pixel_width - inset.left - inset.right,
                        pixel_height - inset.top - inset.bottom, scene_width, scene_height);
    if (box.width == 0) return fit(pixel_width, pixel_height, scene_width, scene_height);

    box.x += inset.left;
    box.y += inset.top;
    return box;
}

static bool is_empty(WindowSize window) {
    return window.width <= 0 || window.height <= 0 || window.pixel_width <= 0 ||
           window.pixel_height <= 0;
}

Vec2 letterbox_to_scene(WindowSize window, int scene_width, int scene_height, Vec2 point) {
    if (is_empty(window)) return (Vec2){scene_width / 2.0, scene_height / 2.0};

    Letterbox box = letterbox_fit_inside(window.pixel_width, window.pixel_height, window.inset,
                                         scene_width, scene_height);
    Vec2 pixel = {point.x * window.pixel_width / window.width,
                  point.y * window.pixel_height / window.height};
    return (Vec2){(pixel.x - box.x) * scene_width / box.width,
                  (pixel.y - box.y) * scene_height / box.height};
}

Vec2 letterbox_to_window(WindowSize window, int scene_width, int scene_height, Vec2 point) {
    if (is_empty(window)) return (Vec2){window.width / 2.0, window.height / 2.0};

    Letterbox box = letterbox_fit_inside(window.pixel_width, window.pixel_height, window.inset,
                                         scene_width, scene_height);
    Vec2 pixel = {box.x + point.x * box.width / scene_width,
                  box.y + point.y * box.height / scene_height};
    return (Vec2){pixel.x * window.width / window.pixel_width,
                  pixel.y * window.height / window.pixel_height};
}
