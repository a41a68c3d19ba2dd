#include "draw/color.h"

#include "base/math/maths.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct NamedColor {
    const char *name;
    uint32_t rgb;
} NamedColor;

// The named colours of CSS Color Module Level 4, sorted.
// clang-format off
static const NamedColor named_colors[] = {
    {"aliceblue", 0xf0f8ff}, {"antiquewhite", 0xfaebd7}, {"aqua", 0x00ffff},
    {"aquamarine", 0x7fffd4}, {"azure", 0xf0ffff}, {"beige", 0xf5f5dc}, {"bisque", 0xffe4c4},
    {"black", 0x000000}, {"blanchedalmond", 0xffebcd}, {"blue", 0x0000ff}, {"blueviolet", 0x8a2be2},
    {"brown", 0xa52a2a}, {"burlywood", 0xdeb887}, {"cadetblue", 0x5f9ea0}, {"chartreuse", 0x7fff00},
    {"chocolate", 0xd2691e}, {"coral", 0xff7f50}, {"cornflowerblue", 0x6495ed},
    {"cornsilk", 0xfff8dc}, {"crimson", 0xdc143c}, {"cyan", 0x00ffff}, {"darkblue", 0x00008b},
    {"darkcyan", 0x008b8b}, {"darkgoldenrod", 0xb8860b}, {"darkgray", 0xa9a9a9},
    {"darkgreen", 0x006400}, {"darkgrey", 0xa9a9a9}, {"darkkhaki", 0xbdb76b},
    {"darkmagenta", 0x8b008b}, {"darkolivegreen", 0x556b2f}, {"darkorange", 0xff8c00},
    {"darkorchid", 0x9932cc}, {"darkred", 0x8b0000}, {"darksalmon", 0xe9967a},
    {"darkseagreen", 0x8fbc8f}, {"darkslateblue", 0x483d8b}, {"darkslategray", 0x2f4f4f},
    {"darkslategrey", 0x2f4f4f}, {"darkturquoise", 0x00ced1}, {"darkviolet", 0x9400d3},
    {"deeppink", 0xff1493}, {"deepskyblue", 0x00bfff}, {"dimgray", 0x696969}, {"dimgrey", 0x696969},
    {"dodgerblue", 0x1e90ff}, {"firebrick", 0xb22222}, {"floralwhite", 0xfffaf0},
    {"forestgreen", 0x228b22}, {"fuchsia", 0xff00ff}, {"gainsboro", 0xdcdcdc},
    {"ghostwhite", 0xf8f8ff}, {"gold", 0xffd700}, {"goldenrod", 0xdaa520}, {"gray", 0x808080},
    {"green", 0x008000}, {"greenyellow", 0xadff2f}, {"grey", 0x808080}, {"honeydew", 0xf0fff0},
    {"hotpink", 0xff69b4}, {"indianred", 0xcd5c5c}, {"indigo", 0x4b0082}, {"ivory", 0xfffff0},
    {"khaki", 0xf0e68c}, {"lavender", 0xe6e6fa}, {"lavenderblush", 0xfff0f5},
    {"lawngreen", 0x7cfc00}, {"lemonchiffon", 0xfffacd}, {"lightblue", 0xadd8e6},
    {"lightcoral", 0xf08080}, {"lightcyan", 0xe0ffff}, {"lightgoldenrodyellow", 0xfafad2},
    {"lightgray", 0xd3d3d3}, {"lightgreen", 0x90ee90}, {"lightgrey", 0xd3d3d3},
    {"lightpink", 0xffb6c1}, {"lightsalmon", 0xffa07a}, {"lightseagreen", 0x20b2aa},
    {"lightskyblue", 0x87cefa}, {"lightslategray", 0x778899}, {"lightslategrey", 0x778899},
    {"lightsteelblue", 0xb0c4de}, {"lightyellow", 0xffffe0}, {"lime", 0x00ff00},
    {"limegreen", 0x32cd32}, {"linen", 0xfaf0e6}, {"magenta", 0xff00ff}, {"maroon", 0x800000},
    {"mediumaquamarine", 0x66cdaa}, {"mediumblue", 0x0000cd}, {"mediumorchid", 0xba55d3},
    {"mediumpurple", 0x9370db}, {"mediumseagreen", 0x3cb371}, {"mediumslateblue", 0x7b68ee},
    {"mediumspringgreen", 0x00fa9a}, {"mediumturquoise", 0x48d1cc}, {"mediumvioletred", 0xc71585},
    {"midnightblue", 0x191970}, {"mintcream", 0xf5fffa}, {"mistyrose", 0xffe4e1},
    {"moccasin", 0xffe4b5}, {"navajowhite", 0xffdead}, {"navy", 0x000080}, {"oldlace", 0xfdf5e6},
    {"olive", 0x808000}, {"olivedrab", 0x6b8e23}, {"orange", 0xffa500}, {"orangered", 0xff4500},
    {"orchid", 0xda70d6}, {"palegoldenrod", 0xeee8aa}, {"palegreen", 0x98fb98},
    {"paleturquoise", 0xafeeee}, {"palevioletred", 0xdb7093}, {"papayawhip", 0xffefd5},
    {"peachpuff", 0xffdab9}, {"peru", 0xcd853f}, {"pink", 0xffc0cb}, {"plum", 0xdda0dd},
    {"powderblue", 0xb0e0e6}, {"purple", 0x800080}, {"rebeccapurple", 0x663399}, {"red", 0xff0000},
    {"rosybrown", 0xbc8f8f}, {"royalblue", 0x4169e1}, {"saddlebrown", 0x8b4513},
    {"salmon", 0xfa8072}, {"sandybrown", 0xf4a460}, {"seagreen", 0x2e8b57}, {"seashell", 0xfff5ee},
    {"sienna", 0xa0522d}, {"silver", 0xc0c0c0}, {"skyblue", 0x87ceeb}, {"slateblue", 0x6a5acd},
    {"slategray", 0x708090}, {"slategrey", 0x708090}, {"snow", 0xfffafa}, {"springgreen", 0x00ff7f},
    {"steelblue", 0x4682b4}, {"tan", 0xd2b48c}, {"teal", 0x008080}, {"thistle", 0xd8bfd8},
    {"tomato", 0xff6347}, {"turquoise", 0x40e0d0}, {"violet", 0xee82ee}, {"wheat", 0xf5deb3},
    {"white", 0xffffff}, {"whitesmoke", 0xf5f5f5}, {"yellow", 0xffff00}, {"yellowgreen", 0x9acd32},
};
// clang-format on

static Color opaque(uint32_t rgb) {
    return (Color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
}

static uint8_t channel(double value) {
    return value > 0 ? (uint8_t)floor(fmin(value, 1) * 255 + 0.5) : 0;
}

Color color_rgb(double red, double green, double blue, double alpha) {
    return (Color){channel(red), channel(green), channel(blue), channel(alpha)};
}

// `sector` is the hue in sixths of a turn, offset so that this channel is absent from 1 to 3.
static double hsv_channel(double sector, double saturation, double value) {
    sector = fmod(sector, 6);
    return value * (1 - saturation * maths_clamp(fmin(sector, 4 - sector), 0, 1));
}

Color color_hsv(double hue, double saturation, double value, double alpha) {
    double sector = (hue - floor(hue)) * 6;
    saturation = maths_clamp(saturation, 0, 1);
    value = maths_clamp(value, 0, 1);
    return color_rgb(hsv_channel(sector + 5, saturation, value),
                     hsv_channel(sector + 3, saturation, value),
                     hsv_channel(sector + 1, saturation, value), alpha);
}

static uint8_t mix_channel(uint8_t from, uint8_t to, double share) {
    return (uint8_t)(from + (to - from) * share + 0.5);
}

Color color_mix(Color from, Color to, double share) {
    share = maths_clamp(share, 0, 1);
    return (Color){mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share),
                   mix_channel(from.b, to.b, share), mix_channel(from.a, to.a, share)};
}

static bool parse_hex(const char *digits, Color *color) {
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 4 && count != 6 && count != 8)) return false;

    // From the last channel back. A single digit stands for a pair: 0xf is 0xff, or 15 * 17.
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
    size_t width = count <= 4 ? 1 : 2;
    uint8_t channels[4] = {0, 0, 0, 255};
    for (size_t i = count / width; i-- > 0;) {
        channels[i] = (uint8_t)(width == 1 ? (value & 0xF) * 17 : value & 0xFF);
        value >>= 4 * width;
    }

    *color = (Color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

static int compare_name(const void *name, const void *entry) {
    return strcasecmp(name, ((const NamedColor *)entry)->name);
}

bool color_parse(const char *text, Color *color, Failure *failure) {
    if (text[0] == '#') {
        return parse_hex(text + 1, color) ||
               failure_set(failure, "'%.40s' is not a colour: write #rgb, #rrggbb or #rrggbbaa",
                           text);
    }

    const NamedColor *found =
        bsearch(text, named_colors, COUNT_OF(named_colors), sizeof *found, compare_name);
    if (found || strcasecmp(text, "transparent") == 0) {
        *color = found ? opaque(found->rgb) : (Color){0};
        return true;
    }

    if (parse_hex(text, &(Color){0}))
        return failure_set(failure, "unknown colour '%s' (did you mean '#%s'?)", text, text);

    Suggestion suggestion = suggest_begin(text);
    suggest_offer(&suggestion, "transparent");
    for (size_t i = 0; i < COUNT_OF(named_colors); i++)
        suggest_offer(&suggestion, named_colors[i].name);
    if (suggestion.best)
        return failure_set(failure, "unknown colour '%.40s' (did you mean '%s'?)", text,
                           suggestion.best);
    return failure_set(failure, "unknown colour '%.40s': use a CSS name or #rrggbb", text);
}

Color color_palette(uint64_t index) {
    static const uint32_t palette[COLOR_PALETTE_SIZE] = {0x5cc8ff, 0xff7a70, 0xffd166, 0x5fe0a8,
                                                         0xb794ff, 0xffa45c, 0x4fdde0, 0xff8fc7,
                                                         0xb5e56b, 0x7f9cff};
    return opaque(palette[index % COUNT_OF(palette)]);
}
