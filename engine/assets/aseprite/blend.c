// The modes are those of the W3C's "Compositing and Blending Level 1", and three of arithmetic.
#include "assets/aseprite/blend.h"

#include "base/math/maths.h"

#include <string.h>

enum {
    NORMAL,
    MULTIPLY,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    DODGE,
    BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    HUE,
    SATURATION,
    COLOR,
    LUMINOSITY,
    ADDITION,
    SUBTRACT,
    DIVIDE
};

static double hard_light(double back, double source) {
    return source < 0.5 ? 2 * back * source : 1 - 2 * (1 - back) * (1 - source);
}

static double soft_light(double back, double source) {
    if (source <= 0.5) return back - (1 - 2 * source) * back * (1 - back);
    double lifted = back <= 0.25 ? ((16 * back - 12) * back + 4) * back : sqrt(back);
    return back + (2 * source - 1) * (lifted - back);
}

// At most 1, and 0 for 0 / 0.
static double share(double part, double whole) {
    if (part == 0) return 0;
    return part >= whole ? 1 : part / whole;
}

static double blend_channel(int mode, double back, double source) {
    switch (mode) {
    case MULTIPLY: return back * source;
    case SCREEN: return back + source - back * source;
    case OVERLAY: return hard_light(source, back);
    case DARKEN: return fmin(back, source);
    case LIGHTEN: return fmax(back, source);
    case DODGE: return share(back, 1 - source);
    case BURN: return 1 - share(1 - back, source);
    case HARD_LIGHT: return hard_light(back, source);
    case SOFT_LIGHT: return soft_light(back, source);
    case DIFFERENCE: return fabs(back - source);
    case EXCLUSION: return back + source - 2 * back * source;
    case ADDITION: return back + source;
    case SUBTRACT: return back - source;
    default: return share(back, source);
    }
}

static double luminosity(const double *rgb) {
    return 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2];
}

static double least(const double *rgb) {
    return fmin(rgb[0], fmin(rgb[1], rgb[2]));
}

static double saturation(const double *rgb) {
    return fmax(rgb[0], fmax(rgb[1], rgb[2])) - least(rgb);
}

// Takes the hue of one colour, and gives it a saturation and a luminosity, within the gamut.
static void compose_color(double *rgb, const double *hue, double wanted_saturation, double light) {
    for (int i = 0; i < 3; i++)
        rgb[i] = share(hue[i] - least(hue), saturation(hue)) * wanted_saturation;

    double shift = light - luminosity(rgb);
    double squeeze = 1;
    if (shift < 0) squeeze = light / (light - shift);
    if (wanted_saturation + shift > 1) squeeze = (1 - light) / (wanted_saturation + shift - light);
    for (int i = 0; i < 3; i++) rgb[i] = light + (rgb[i] + shift - light) * squeeze;
}

// The source, in the colour that the mode gives it over an opaque backdrop.
static void recolor(uint8_t *pixel, const uint8_t *backdrop, int mode) {
    double back[3], source[3], result[3];
    for (int i = 0; i < 3; i++) {
        back[i] = backdrop[i] / 255.0;
        source[i] = pixel[i] / 255.0;
        result[i] = blend_channel(mode, back[i], source[i]);
    }

    if (mode >= HUE && mode <= LUMINOSITY)
        compose_color(result, mode == HUE || mode == COLOR ? source : back,
                      saturation(mode == SATURATION || mode == COLOR ? source : back),
                      luminosity(mode == LUMINOSITY ? source : back));
    for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)(fmin(fmax(result[i], 0), 1) * 255 + 0.5);
}

static void paint_over(uint8_t *backdrop, const uint8_t *source, int alpha) {
    int total = alpha + backdrop[3] - blend_product(backdrop[3], alpha);
    for (int i = 0; i < 3; i++)
        backdrop[i] = (uint8_t)(backdrop[i] + (source[i] - backdrop[i]) * alpha / total);
    backdrop[3] = (uint8_t)total;
}

static void move_towards(uint8_t *pixel, const uint8_t *goal, int amount) {
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((pixel[i] * (255 - amount) + goal[i] * amount + 127) / 255);
}

void blend_pixel(uint8_t *backdrop, const uint8_t *source, int opacity, int mode) {
    int alpha = blend_product(source[3], opacity);
    int back_alpha = backdrop[3];
    if (alpha == 0) return;
    if (mode == NORMAL || back_alpha == 0) {
        paint_over(backdrop, source, alpha);
        return;
    }

    uint8_t colored[4], blended[4];
    memcpy(colored, source, sizeof colored);
    memcpy(blended, backdrop, sizeof blended);
    recolor(colored, backdrop, mode);
    paint_over(blended, colored, alpha);

    // Where the backdrop is thin, the mode gives way to normal painting.
    paint_over(backdrop, source, alpha);
    move_towards(backdrop, blended, back_alpha);
    move_towards(backdrop, blended, blend_product(back_alpha, alpha));
}
