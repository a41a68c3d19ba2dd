// What is shown over the game in a window: an author gets the tools, and the player of an exported
// game only a notice if it stops. The functions work as their namesakes in tools/editor/tools.h.
#pragma once

#include "tools/editor/tools.h"

typedef struct Overlay {
    TimelineListener listener; // its context is the first argument of the rest
    void (*destroy)(void *self);
    // A NULL timeline detaches.
    void (*attach)(void *self, Timeline *timeline, bool from_gallery);
    bool (*event)(void *self, const WindowEvent *event);
    ToolsOutput (*frame)(void *self, const ToolsTimings *timings);
    // These may be NULL.
    double (*speed)(void *self);
    void (*ticked)(void *self);
    void (*work)(void *self, double seconds);
} Overlay;

// Shift+F1, as in the tools.
static inline bool overlay_is_gallery_key(const WindowEvent *event) {
    return event->type == WINDOW_KEY_DOWN && !event->repeat && event->key == KEY_F1 &&
           (event->modifiers & MODIFIER_SHIFT);
}

typedef Overlay OverlayMaker(Window *window, Renderer *renderer);

OverlayMaker overlay_for_authors, overlay_for_players;
