// Colours: sRGB, eight bits a channel, with straight (not premultiplied) alpha.
#pragma once

#include "base/failure.h"

typedef struct Color {
    uint8_t r, g, b, a;
} Color;

#define COLOR_WHITE ((Color){255, 255, 255, 255})
// What a scene is cleared to unless it says otherwise.
#define COLOR_BACKGROUND ((Color){14, 16, 26, 255})

// Components run from 0 to 1 and are clamped; the hue wraps round.
Color color_rgb(double red, double green, double blue, double alpha);
Color color_hsv(double hue, double saturation, double value, double alpha);
Color color_mix(Color from, Color to, double share);
// Each component times the other's, as in tinting.
static inline Color color_multiply(Color a, Color b) {
    return (Color){(uint8_t)((a.r * b.r + 127) / 255), (uint8_t)((a.g * b.g + 127) / 255),
                   (uint8_t)((a.b * b.b + 127) / 255), (uint8_t)((a.a * b.a + 127) / 255)};
}
// A CSS name in any case, "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". The failure suggests a name.
bool color_parse(const char *text, Color *color, Failure *failure);
// Colours that suit each other and the default background. Neighbouring indices differ clearly.
enum { COLOR_PALETTE_SIZE = 10 };
Color color_palette(uint64_t index);
