// How the on-screen controls look. They are light on dark, to show over any scene and in its bars.
#include "sim/game/touch_screen.h"

#include <string.h>

static const Color SHADE = {.r = 10, .g = 12, .b = 24, .a = 90};
static const Color RIM = {.r = 255, .g = 255, .b = 255, .a = 90};
static const Color HELD = {.r = 255, .g = 255, .b = 255, .a = 110};
static const Color INK = {.r = 255, .g = 255, .b = 255, .a = 215};

static void draw_pause_sign(DrawList *list, TouchPlace place) {
    double unit = place.radius / 5;
    for (int side = -1; side <= 1; side += 2) {
        DrawRect bar = {.x = place.center.x + (side - 0.5) * unit,
                        .y = place.center.y - 2 * unit,
                        .width = unit,
                        .height = 4 * unit};
        draw_rect(list, bar, 1, 0, INK);
    }
}

// As large as fits.
static void draw_label(DrawList *list, TouchPlace place, const char *label, Font *font) {
    double ems = text_measure(&(TextStyle){.font = font, .size = 1}, label, strlen(label)).x;
    DrawText style = {
        .font = font, .size = place.radius * 1.3 / fmax(ems, 2), .anchor = {0.5, 0.5}};
    draw_text(list, label, strlen(label), place.center, &style, INK);
}

bool sim_draw_touch_controls(const Sim *sim, DrawList *list) {
    const Game *game = sim->game;
    if (!touch_has_screen(game)) return false;

    draw_begin(list, (int)game->input.screen.x, (int)game->input.screen.y);
    for (TouchRole control = 0; control < TOUCH_CONTROL_LIMIT; control++) {
        TouchPlace place = touch_place(game, control);
        if (place.radius == 0) continue;

        bool is_held = game->input.touch_buttons[control].held;
        draw_circle(list, place.center, place.radius, is_held ? HELD : SHADE);
        draw_ring(list, place.center, place.radius, 2, RIM);
        if (control < TOUCH_STICK_COUNT) {
            Vec2 tilt = game->input.touch_sticks[control];
            Vec2 knob = vec2_add_scaled(place.center, tilt, place.radius * 0.6);
            draw_circle(list, knob, place.radius * 0.42, HELD);
        } else if (control == TOUCH_PAUSE) {
            draw_pause_sign(list, place);
        } else {
            const char *label = game->settings.touch[control].label;
            draw_label(list, place, label, media_default_font(sim->media));
        }
    }
    return true;
}

bool sim_find_touch_control(const Sim *sim, const char *name, Vec2 *center, double *radius) {
    const Game *game = sim->game;
    TouchRole control = settings_touch_control(&game->settings, name);
    if (!touch_has_screen(game) || control == TOUCH_FREE) return false;

    TouchPlace place = touch_place(game, control);
    *center = touch_to_scene(game, place.center);
    *radius = place.radius * touch_scale(game);
    return true;
}
