// What the author of a scene sees over the game: errors, timeline, console, inspector, sliders,
// profiler and capture. They are written in Lua (scripts/tools), in a state of their own.
//
//     Tools *tools = tools_create(window, renderer, &gif_film_maker);
//     tools_attach(tools, timeline, false);
//     for (each frame) {
//         for (each event) if (!tools_event(tools, &event)) ... give it to the game
//         ... run the ticks that are due at tools_speed(tools)
//         ToolsOutput output = tools_frame(tools, &timings);
//         ... render timeline_frame(timeline), with output.overlay
//         tools_work(tools, spare_seconds);
//     }
//
// tools_event, tools_frame and tools_work may change the timeline, so ask for its frames after
// them. An error in a tool is reported on stderr and in the window, and never ends the run.
#pragma once

#include "platform/window.h"
#include "render/render.h"
#include "timeline/timeline.h"
#include "tools/film_maker.h"

typedef struct Tools Tools;

// Borrows all three. With NULL for `film_maker`, a request for a GIF is refused.
Tools *tools_create(Window *window, Renderer *renderer, const FilmMaker *film_maker);
// Detaches first.
void tools_destroy(Tools *tools);

// For a host that has buttons and keys of its own for the tools, as the playground has. Call it
// before tools_attach. `keys` is borrowed, and names the host's key for each command, as in
// "pause=Alt+K loop=Alt+O".
void tools_set_host(Tools *tools, const char *keys);
// Presses or releases a command of scripts/tools/commands.lua, as its key would.
void tools_command(Tools *tools, const char *name, bool is_down);
// Appends the name of each command that is switched on, and a space.
void tools_list_active(Tools *tools, Buffer *names);

// With `from_gallery`, the tools offer a way back to it.
void tools_attach(Tools *tools, Timeline *timeline, bool from_gallery);
// Call before destroying the timeline. A capture in progress is finished first.
void tools_detach(Tools *tools);

// Offer every event but WINDOW_CLOSE and F11. True if the tools took it, and the game must not see
// it. They take a release only if they took the press.
bool tools_event(Tools *tools, const WindowEvent *event);

// For the TimelineListener, and for the app's own remarks. These only queue, so they may be called
// at any time: before tools_attach, and from inside another function here.
void tools_print(Tools *tools, const char *text, size_t size);
void tools_note(Tools *tools, NoteKind kind, const char *text);
void tools_error(Tools *tools, const ScriptError *error);
// Call after each timeline_tick that returns true, for the profiler and the plots.
void tools_ticked(Tools *tools);

// Game seconds for each real second: 1, or less in slow motion. Pausing is the timeline's mode.
double tools_speed(const Tools *tools);

typedef struct ToolsTimings {
    double frame;  // seconds from the start of the last frame to the start of this one
    double ticks;  // seconds spent in this frame's ticks
    double render; // seconds that the last frame spent rendering, without waiting for the display
    double alpha;  // the RenderFrame's, so that overlays lie on the bodies
} ToolsTimings;

typedef enum ToolsRequest { TOOLS_NOTHING, TOOLS_OPEN, TOOLS_GALLERY, TOOLS_NEW_RUN } ToolsRequest;

// Valid until the next tools_frame.
typedef struct ToolsOutput {
    const DrawList *overlay; // NULL when there is nothing to show
    Inset inset;             // the room that their panels take from the scene
    bool has_pointer;        // whether `cursor` replaces the scene's
    Cursor cursor;
    ToolsRequest request;
    const char *path; // for TOOLS_OPEN: what was dropped on the window
} ToolsOutput;

ToolsOutput tools_frame(Tools *tools, const ToolsTimings *timings);
// Spends about `seconds` on a capture in progress, and otherwise on timeline_work. Call it every
// frame, even with no time to spare.
void tools_work(Tools *tools, double seconds);
