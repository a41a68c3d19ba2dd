// Remembers what is held and how each pad stood, and queues the changes.
#include "platform/input_queue.h"

#include <stdlib.h>

void input_queue_free(InputQueue *queue) {
    queue->taken = queue->events.count;
    input_queue_recycle(queue);
    free(queue->events.items);
    free(queue->paths.items);
    *queue = (InputQueue){0};
}

bool input_queue_take(InputQueue *queue, WindowEvent *event) {
    if (queue->taken == queue->events.count) return false;
    *event = queue->events.items[queue->taken++];
    return true;
}

void input_queue_recycle(InputQueue *queue) {
    if (queue->taken < queue->events.count) return;
    for (size_t i = 0; i < queue->paths.count; i++) free(queue->paths.items[i]);
    queue->taken = queue->events.count = queue->paths.count = 0;
}

void input_queue_add(InputQueue *queue, WindowEvent event) {
    *ARRAY_PUSH(queue->events) = event;
}

WindowEvent *input_queue_key(InputQueue *queue, Key key, bool down, unsigned modifiers) {
    if (key == KEY_NONE || (!down && !queue->held[key])) return NULL;

    WindowEvent event = {
        .type = down ? WINDOW_KEY_DOWN : WINDOW_KEY_UP,
        .key = key,
        .shortcut = key,
        .repeat = down && queue->held[key],
        .modifiers = modifiers,
        .pos = queue->mouse,
    };
    input_queue_add(queue, event);
    queue->held[key] = down;
    return &queue->events.items[queue->events.count - 1];
}

void input_queue_mouse(InputQueue *queue, Vec2 pos) {
    queue->mouse = pos;

    // A mouse can report a thousand times a second, and only its place at each click matters.
    size_t count = queue->events.count;
    if (count > queue->taken && queue->events.items[count - 1].type == WINDOW_MOUSE)
        queue->events.count--;
    input_queue_add(queue, (WindowEvent){.type = WINDOW_MOUSE, .pos = pos});
}

void input_queue_focus_lost(InputQueue *queue) {
    for (int key = 0; key < KEY_BEFORE_PAD; key++) input_queue_key(queue, (Key)key, false, 0);
    input_queue_add(queue, (WindowEvent){.type = WINDOW_FOCUS_LOST});
}

void input_queue_text(InputQueue *queue, WindowEventType type, const char *text) {
    char *copy = memory_copy_text(text);
    *ARRAY_PUSH(queue->paths) = copy;
    input_queue_add(queue, (WindowEvent){.type = type, .path = copy});
}

// A trigger counts as a button too, once it is half way down.
static bool pad_button(const PadState *state, Key key) {
    if (key == KEY_PAD_LT) return state->axes[AXIS_LEFT_TRIGGER] > 0.5;
    if (key == KEY_PAD_RT) return state->axes[AXIS_RIGHT_TRIGGER] > 0.5;
    return state->buttons[key - KEY_PAD_A];
}

void input_queue_pad(InputQueue *queue, int pad, const PadState *state) {
    PadState *old = &queue->pads[pad];
    if (state->connected && !old->connected)
        input_queue_add(queue, (WindowEvent){.type = WINDOW_PAD_ADDED, .pad = pad});

    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (state->axes[axis] == old->axes[axis]) continue;
        input_queue_add(
            queue, (WindowEvent){
                       .type = WINDOW_AXIS, .pad = pad, .axis = axis, .value = state->axes[axis]});
    }

    for (Key key = KEY_PAD_A; key <= KEY_PAD_RT; key++) {
        bool down = pad_button(state, key);
        if (down == pad_button(old, key)) continue;
        WindowEventType type = down ? WINDOW_KEY_DOWN : WINDOW_KEY_UP;
        input_queue_add(queue, (WindowEvent){.type = type, .key = key, .pad = pad});
    }

    if (old->connected && !state->connected)
        input_queue_add(queue, (WindowEvent){.type = WINDOW_PAD_REMOVED, .pad = pad});
    *old = *state;
}
