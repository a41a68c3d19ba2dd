#include "sim/input.h"

#include "base/math/maths.h"

#include <string.h>

// Far past any screen, and small enough that nothing computed from it overflows.
#define POINTER_LIMIT 1e6

void button_set(Button *button, bool down) {
    if (button->held == down) return;
    button->held = down;

    // Presses and releases are counted and then used up one a tick, so no quick tap is lost.
    uint8_t *count = down ? &button->presses : &button->releases;
    if (*count < UINT8_MAX) (*count)++;
}

static void apply_key(InputState *input, const Event *event) {
    if (!key_name(event->key)) return;

    // Device 0 is the keyboard and the mouse, and the pads follow it.
    int device = event->key > KEY_BEFORE_PAD ? 1 + event->pad : 0;
    button_set(&input->buttons[device][event->key], event->down);
}

static void apply_pad(InputState *input, const Event *event) {
    input->connected[event->pad] = event->down;
    if (event->down) return;

    // An unplugged pad lets go of everything.
    memset(input->axes[event->pad], 0, sizeof input->axes[0]);
    for (int key = KEY_BEFORE_PAD; key < KEY_LIMIT; key++)
        apply_key(input, &(Event){.key = (Key)key, .pad = event->pad});
}

static void apply_text(InputState *input, const char *text) {
    size_t used = strlen(input->text);
    size_t length = strnlen(text, INPUT_TEXT_LIMIT - used - 1);

    // What does not fit is cut between characters: UTF-8's continuation bytes are 10xxxxxx.
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    memcpy(input->text + used, text, length);
    input->text[used + length] = '\0';
}

static double bounded(double value) {
    return maths_clamp(value, -POINTER_LIMIT, POINTER_LIMIT);
}

static void apply_mouse(InputState *input, Vec2 point) {
    point = (Vec2){bounded(point.x), bounded(point.y)};
    if (input->has_mouse)
        input->mouse_delta = vec2_add(input->mouse_delta, vec2_sub(point, input->mouse));
    input->mouse = point;
    input->has_mouse = true;
}

// The index of the finger with that id that is down, or -1.
static int find_finger(const InputState *input, uint16_t id) {
    for (int i = 0; i < input->finger_count; i++)
        if (input->fingers[i].id == id && !input->fingers[i].released) return i;
    return -1;
}

static void forget_lifted(InputState *input) {
    int kept = 0;
    for (int i = 0; i < input->finger_count; i++)
        if (!input->fingers[i].released) input->fingers[kept++] = input->fingers[i];
    input->finger_count = kept;
}

static void apply_touch(InputState *input, const Event *event) {
    Vec2 point = {bounded(event->point.x), bounded(event->point.y)};
    int index = find_finger(input, event->finger);
    if (index >= 0) {
        input->fingers[index].pos = point;
        input->fingers[index].released = !event->down;
        return;
    }

    // A state that only mirrors the devices has no ticks to forget them.
    if (event->down && input->finger_count == FINGER_LIMIT) forget_lifted(input);
    if (!event->down || input->finger_count == FINGER_LIMIT) return;
    input->fingers[input->finger_count++] = (Finger){
        .id = event->finger, .pressed = true, .role = TOUCH_FREE, .pos = point, .start = point};
}

static void apply_touch_screen(InputState *input, Vec2 size) {
    size.x = floor(fmin(size.x, TOUCH_SCREEN_LARGEST));
    size.y = floor(fmin(size.y, TOUCH_SCREEN_LARGEST));
    input->screen = size.x > 0 && size.y > 0 ? size : (Vec2){0, 0};
}

void input_apply(InputState *input, const Event *event) {
    if (event->pad < 0 || event->pad >= PAD_COUNT) return;
    if (isnan(event->value) || isnan(event->point.x) || isnan(event->point.y)) return;

    switch (event->type) {
    case EVENT_KEY: apply_key(input, event); break;
    case EVENT_MOUSE: apply_mouse(input, event->point); break;
    case EVENT_WHEEL: input->wheel = bounded(input->wheel + event->value); break;
    case EVENT_TEXT: apply_text(input, event->text ? event->text : ""); break;
    case EVENT_AXIS:
        if (axis_name(event->axis))
            input->axes[event->pad][event->axis] = maths_clamp(event->value, -1, 1);
        break;
    case EVENT_PAD: apply_pad(input, event); break;
    case EVENT_TOUCH: apply_touch(input, event); break;
    case EVENT_TOUCH_SCREEN: apply_touch_screen(input, event->point); break;
    default: break;
    }
}

static void use_up(Button *button) {
    if (button->presses > 0) button->presses--;
    if (button->releases > 0) button->releases--;
}

void input_end_tick(InputState *input) {
    for (int device = 0; device < INPUT_DEVICES; device++)
        for (int key = device == 0 ? 0 : KEY_BEFORE_PAD; key < KEY_LIMIT; key++)
            use_up(&input->buttons[device][key]);

    for (int i = 0; i < TOUCH_CONTROL_LIMIT; i++) use_up(&input->touch_buttons[i]);
    forget_lifted(input);
    for (int i = 0; i < input->finger_count; i++) input->fingers[i].pressed = false;

    input->mouse_delta = (Vec2){0, 0};
    input->wheel = 0;
    input->text[0] = '\0';
}

static void catch_up_fingers(const InputState *from, const InputState *to,
                             void (*emit)(void *context, const Event *event), void *context) {
    if (from->screen.x != to->screen.x || from->screen.y != to->screen.y)
        emit(context, &(Event){.type = EVENT_TOUCH_SCREEN, .point = to->screen});

    for (const Finger *old = from->fingers; old < from->fingers + from->finger_count; old++)
        if (!old->released && find_finger(to, old->id) < 0)
            emit(context, &(Event){.type = EVENT_TOUCH, .finger = old->id, .point = old->pos});

    for (const Finger *now = to->fingers; now < to->fingers + to->finger_count; now++) {
        Event held = {.type = EVENT_TOUCH, .finger = now->id, .down = true, .point = now->pos};
        if (!now->released) emit(context, &held);
    }
}

void input_catch_up(const InputState *from, const InputState *to,
                    void (*emit)(void *context, const Event *event), void *context) {
    // `emit` may well apply each event to `from`.
    const InputState start = *from;
    catch_up_fingers(&start, to, emit, context);
    if (start.mouse.x != to->mouse.x || start.mouse.y != to->mouse.y)
        emit(context, &(Event){.type = EVENT_MOUSE, .point = to->mouse});

    for (int pad = 0; pad < PAD_COUNT; pad++) {
        if (start.connected[pad] != to->connected[pad])
            emit(context, &(Event){.type = EVENT_PAD, .pad = pad, .down = to->connected[pad]});
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            double value = to->axes[pad][axis];
            if (start.axes[pad][axis] == value) continue;

            Event moved = {.type = EVENT_AXIS, .pad = pad, .axis = (Axis)axis, .value = value};
            emit(context, &moved);
        }
    }

    for (int device = 0; device < INPUT_DEVICES; device++) {
        for (int key = 0; key < KEY_LIMIT; key++) {
            bool held = to->buttons[device][key].held;
            if (start.buttons[device][key].held == held) continue;

            int pad = device > 0 ? device - 1 : 0;
            Event changed = {.type = EVENT_KEY, .key = (Key)key, .pad = pad, .down = held};
            emit(context, &changed);
        }
    }
}
