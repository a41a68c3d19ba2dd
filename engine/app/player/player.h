// A run in a window, a frame at a time.
//
//     int status = player_open(&player, &options, scene, overlay_for_authors);
//     while (player_frame(&player)) clock_sleep(player_rest(&player));
//     status = player_close(&player);
#pragma once

#include "app/player/backlog.h"
#include "app/player/controls.h"
#include "app/player/overlay.h"
#include "app/session/session.h"
#include "audio/audio.h"
#include "platform/pacer.h"

// It must stay where it is while open.
typedef struct Player {
    Session *session;
    Window *window;
    Renderer *renderer;
    Overlay overlay;
    Backlog backlog;
    Controls controls;
    DrawList touch_controls;
    Pacer pacer;
    ToolsTimings timings;
    double frame_start;
    SimConfig shown; // what the window has been told
    Cursor cursor;
    Inset inset; // of the frame on the screen
    Audio *audio;
    bool has_tried_audio;
    Failure audio_failure;  // not yet told, since the game has made no sound
    bool has_lost_graphics; // the game waits until they are back
    bool is_closing;
} Player;

// Returns a STATUS_, as session_open does. Unless it is STATUS_FINE, nothing is left open.
int player_open(Player *player, const Options *options, const char *scene, OverlayMaker *overlay);
// Takes input, runs the ticks that are due, and draws. False when the run is over.
bool player_frame(Player *player);
// Seconds to sleep before the next frame.
double player_rest(const Player *player);
// Returns the exit status.
int player_close(Player *player);
