#include "sim/game/touch_screen.h"

#include "base/letterbox.h"

// In points.
enum { STICK_RADIUS = 56, BUTTON_RADIUS = 36, PAUSE_RADIUS = 20, MARGIN = 24, BUTTON_PITCH = 84 };
// A thumb is not exact, so a control reaches this many radii.
#define REACH 1.4
// A stick is at full tilt this many radii from its centre.
#define FULL_TILT 0.7

static WindowSize window_of(const Game *game) {
    int width = (int)game->input.screen.x;
    int height = (int)game->input.screen.y;
    return (WindowSize){
        .width = width, .height = height, .pixel_width = width, .pixel_height = height};
}

static Vec2 to_points(const Game *game, Vec2 point) {
    const SimConfig *config = &game->settings.config;
    return letterbox_to_window(window_of(game), config->width, config->height, point);
}

Vec2 touch_to_scene(const Game *game, Vec2 point) {
    const SimConfig *config = &game->settings.config;
    return letterbox_to_scene(window_of(game), config->width, config->height, point);
}

double touch_scale(const Game *game) {
    Vec2 scene = game_screen(game);
    return fmax(scene.x / game->input.screen.x, scene.y / game->input.screen.y);
}

// How far a control lies from its own side of the screen, and above the line that thumbs rest on.
// Buttons go in two staggered columns, above that side's stick if it has one.
static Vec2 thumb_offset(const TouchControl *controls, TouchRole control) {
    if (control < TOUCH_STICK_COUNT) return (Vec2){MARGIN + STICK_RADIUS, 0};

    bool is_left = controls[control].is_left;
    int earlier = 0;
    for (TouchRole other = TOUCH_FIRST_BUTTON; other < control; other++)
        earlier += controls[other].is_left == is_left;

    int column = earlier % 2;
    int row = earlier / 2;
    bool has_stick = controls[is_left ? TOUCH_STICK : TOUCH_AIM].name[0];
    double lowest = has_stick ? STICK_RADIUS + BUTTON_RADIUS + 2 * MARGIN : 0;
    return (Vec2){MARGIN + BUTTON_RADIUS + column * BUTTON_PITCH,
                  lowest + row * BUTTON_PITCH - column * MARGIN};
}

TouchPlace touch_place(const Game *game, TouchRole control) {
    const TouchControl *controls = game->settings.touch;
    if (!controls[control].name[0]) return (TouchPlace){0};

    Vec2 screen = game->input.screen;
    Vec2 bars = to_points(game, (Vec2){0, 0});
    if (control == TOUCH_PAUSE) {
        // Where there is no bar for it, it keeps below the corner that games show a score in.
        double inset = PAUSE_RADIUS + MARGIN / 2.0;
        double drop = fmax(bars.x, bars.y) >= inset + PAUSE_RADIUS ? 0 : 2 * MARGIN;
        return (TouchPlace){.center = {screen.x - inset, inset + drop}, .radius = PAUSE_RADIUS};
    }

    // On an upright phone, thumbs rest in the middle of the bar below the scene.
    double rest = screen.y - maths_clamp(bars.y / 2, MARGIN + STICK_RADIUS, 3 * STICK_RADIUS);
    Vec2 offset = thumb_offset(controls, control);
    return (TouchPlace){
        .center = {controls[control].is_left ? offset.x : screen.x - offset.x, rest - offset.y},
        .radius = control < TOUCH_STICK_COUNT ? STICK_RADIUS : BUTTON_RADIUS,
    };
}

// The nearest control that reaches a point of the scene, from `first` on, or else TOUCH_FREE.
static TouchRole control_at(const Game *game, Vec2 point, TouchRole first) {
    TouchRole nearest = TOUCH_FREE;
    double least = REACH;
    for (TouchRole each = first; touch_has_screen(game) && each < TOUCH_CONTROL_LIMIT; each++) {
        TouchPlace place = touch_place(game, each);
        double distance = vec2_distance(to_points(game, point), place.center);
        if (distance >= least * place.radius) continue;
        nearest = each;
        least = distance / place.radius;
    }
    return nearest;
}

static void assign_roles(Game *game) {
    InputState *input = &game->input;
    bool has_pointer = false;
    for (Finger *finger = input->fingers; finger < input->fingers + input->finger_count; finger++) {
        if (finger->pressed) {
            finger->role = control_at(game, finger->start, TOUCH_STICK);
            if (finger->role == TOUCH_FREE && !has_pointer) finger->role = TOUCH_MOUSE;
        } else if (finger->role >= TOUCH_FIRST_BUTTON && finger->role < TOUCH_CONTROL_LIMIT) {
            // A thumb may roll on to another button. Slipping off them all lets go of nothing.
            TouchRole under = control_at(game, finger->pos, TOUCH_FIRST_BUTTON);
            if (under != TOUCH_FREE) finger->role = under;
        }
        has_pointer |= finger->role == TOUCH_MOUSE && !finger->released;
    }
}

static void move_mouse(InputState *input, const Finger *finger) {
    Event click = {.type = EVENT_KEY, .key = KEY_MOUSE1, .down = true};
    input_apply(input, &(Event){.type = EVENT_MOUSE, .point = finger->pos});
    if (finger->pressed) input_apply(input, &click);
    click.down = false;
    if (finger->released) input_apply(input, &click);
}

static void tilt_stick(Game *game, const Finger *finger) {
    if (finger->released || !touch_has_screen(game)) return;
    TouchPlace place = touch_place(game, finger->role);
    if (place.radius == 0) return;

    Vec2 offset = vec2_sub(to_points(game, finger->pos), place.center);
    double length = fmax(vec2_length(offset), FULL_TILT * place.radius);
    game->input.touch_sticks[finger->role] = vec2_scale(offset, 1 / length);
}

// In the order that they may have happened, so that a tap within one tick is not lost.
static void work_button(InputState *input, TouchRole control) {
    bool is_kept = false, is_pressed = false, is_held = false;
    for (Finger *finger = input->fingers; finger < input->fingers + input->finger_count; finger++) {
        if (finger->role != control) continue;
        is_kept |= !finger->pressed && !finger->released;
        is_pressed |= finger->pressed;
        is_held |= !finger->released;
    }

    Button *button = &input->touch_buttons[control];
    button_set(button, is_kept);
    button_set(button, is_kept || is_pressed);
    button_set(button, is_held);
}

void touch_read(Game *game) {
    InputState *input = &game->input;
    assign_roles(game);

    for (int stick = 0; stick < TOUCH_STICK_COUNT; stick++)
        input->touch_sticks[stick] = (Vec2){0, 0};
    for (Finger *finger = input->fingers; finger < input->fingers + input->finger_count; finger++) {
        if (finger->role == TOUCH_MOUSE) move_mouse(input, finger);
        if (finger->role < TOUCH_STICK_COUNT) tilt_stick(game, finger);
    }

    for (TouchRole control = TOUCH_PAUSE; control < TOUCH_CONTROL_LIMIT; control++)
        work_button(input, control);
}
