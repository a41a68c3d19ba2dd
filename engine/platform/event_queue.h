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

typedef struct EventQueue {
    ARRAY(WindowEvent) events;
    size_t taken;
    ARRAY(char *) paths;
    bool held[KEY_BEFORE_PAD];
    PadState pads[PAD_COUNT];
    Vec2 mouse;
} EventQueue;

void event_queue_free(EventQueue *queue);
bool event_queue_take(EventQueue *queue, WindowEvent *event);
// Forgets the events taken so far, and their paths.
void event_queue_recycle(EventQueue *queue);

void event_queue_add(EventQueue *queue, WindowEvent event);
// A key or a mouse button. KEY_NONE is dropped, and a second press is a repeat.
void event_queue_key(EventQueue *queue, Key key, bool down, unsigned modifiers);
void event_queue_mouse(EventQueue *queue, Vec2 pos);
void event_queue_focus_lost(EventQueue *queue);
void event_queue_drop(EventQueue *queue, const char *path);
// Adds what differs from the pad's last state.
void event_queue_pad(EventQueue *queue, int pad, const PadState *state);
