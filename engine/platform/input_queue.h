// Turns what a window system reports into a tidy stream of events: every release has a press
// before it, and nothing stays held when focus or a pad goes. Zero is an empty queue.
#pragma once

#include "base/buffer.h"
#include "platform/event.h"

enum { PAD_PLAIN_BUTTON_COUNT = KEY_PAD_LT - KEY_PAD_A };

// Zero is a pad that is not there.
typedef struct PadState {
    bool connected;
    bool buttons[PAD_PLAIN_BUTTON_COUNT]; // from KEY_PAD_A on
    double axes[AXIS_COUNT];
} PadState;

typedef struct InputQueue {
    ARRAY(WindowEvent) events;
    size_t taken;
    ARRAY(char *) paths;
    bool held[KEY_BEFORE_PAD];
    PadState pads[PAD_COUNT];
    Vec2 mouse;
} InputQueue;

void input_queue_free(InputQueue *queue);
bool input_queue_take(InputQueue *queue, WindowEvent *event);
// Forgets the events taken so far, and their paths.
void input_queue_recycle(InputQueue *queue);

void input_queue_add(InputQueue *queue, WindowEvent event);
// A key or a mouse button. KEY_NONE is dropped, and a second press is a repeat. Returns the
// event, until the next is added, or NULL.
WindowEvent *input_queue_key(InputQueue *queue, Key key, bool down, unsigned modifiers);
void input_queue_mouse(InputQueue *queue, Vec2 pos);
void input_queue_focus_lost(InputQueue *queue);
// An event with a copy of this text.
void input_queue_text(InputQueue *queue, WindowEventType type, const char *text);
// Adds what differs from the pad's last state.
void input_queue_pad(InputQueue *queue, int pad, const PadState *state);
