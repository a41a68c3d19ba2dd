// Translates a window's events into the game's input events.
#include "app/player/controls.h"

#include "base/utf8.h"

static void send_again(void *timeline, const Event *event) {
    timeline_apply(timeline, event);
}

void controls_connect(Controls *controls, Timeline *timeline) {
    controls->timeline = timeline;
    input_catch_up(&(InputState){0}, &controls->sent, send_again, timeline);
}

static void send_input(Controls *controls, const Event *event) {
    input_apply(&controls->sent, event);
    timeline_apply(controls->timeline, event);
}

static Vec2 in_scene(const Controls *controls, WindowSize window, Vec2 pos) {
    const SimConfig *config = sim_config(timeline_sim(controls->timeline));
    return letterbox_to_scene(window, config->width, config->height, pos);
}

static void send_mouse(Controls *controls, WindowSize window, Vec2 pos) {
    send_input(controls, &(Event){.type = EVENT_MOUSE, .point = in_scene(controls, window, pos)});
}

void controls_follow_screen(Controls *controls, WindowSize window) {
    Vec2 size = {0, 0};
    if (controls->uses_touch && window.width > 0 && window.height > 0)
        size = (Vec2){fmin(window.width, TOUCH_SCREEN_LARGEST),
                      fmin(window.height, TOUCH_SCREEN_LARGEST)};
    if (vec2_distance(size, controls->sent.screen) > 0)
        send_input(controls, &(Event){.type = EVENT_TOUCH_SCREEN, .point = size});
}

static bool is_mouse_button(Key key) {
    return key > KEY_BEFORE_MOUSE && key < KEY_BEFORE_PAD;
}

void controls_send(Controls *controls, WindowSize window, const WindowEvent *event) {
    char text[UTF8_MAX_BYTES + 1] = "";
    Event input = {.key = event->key, .axis = event->axis, .pad = event->pad};

    switch (event->type) {
    case WINDOW_KEY_DOWN:
    case WINDOW_KEY_UP:
        if (event->repeat) return;
        if (event->type == WINDOW_KEY_DOWN) controls->uses_touch = false;
        // A click may come with no move before it: the window has just opened, or a tool had it.
        if (is_mouse_button(event->key)) send_mouse(controls, window, event->pos);
        input.type = EVENT_KEY;
        input.down = event->type == WINDOW_KEY_DOWN;
        break;
    case WINDOW_TEXT:
        utf8_encode(event->code_point, text);
        input.type = EVENT_TEXT;
        input.text = text;
        break;
    case WINDOW_MOUSE: send_mouse(controls, window, event->pos); return;
    case WINDOW_WHEEL:
        input.type = EVENT_WHEEL;
        input.value = event->pos.y;
        break;
    case WINDOW_AXIS:
        input.type = EVENT_AXIS;
        input.value = event->value;
        break;
    case WINDOW_PAD_ADDED:
    case WINDOW_PAD_REMOVED:
        input.type = EVENT_PAD;
        input.down = event->type == WINDOW_PAD_ADDED;
        break;
    case WINDOW_FINGER_DOWN:
    case WINDOW_FINGER_UP:
        controls->uses_touch = true;
        input.type = EVENT_TOUCH;
        input.finger = event->finger;
        input.down = event->type == WINDOW_FINGER_DOWN;
        input.point = in_scene(controls, window, event->pos);
        break;
    case WINDOW_TOUCH_SCREEN: controls->uses_touch = true; return;
    default: return;
    }

    send_input(controls, &input);
}
