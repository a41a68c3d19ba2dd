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

static void send_mouse(Controls *controls, WindowSize window, Vec2 pos) {
    const SimConfig *config = sim_config(timeline_sim(controls->timeline));
    Vec2 point = letterbox_to_scene(window, config->width, config->height, pos);
    send_input(controls, &(Event){.type = EVENT_MOUSE, .point = point});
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
    default: return;
    }

    send_input(controls, &input);
}
