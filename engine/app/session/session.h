// One run of a scene or a recording, as the command line asked for it, in a window or headless:
// its files and their watcher, its timeline, what it prints, and what it leaves behind at exit.
#pragma once

#include "app/cli/location.h"
#include "app/cli/options.h"
#include "app/session/capture.h"
#include "app/session/stats.h"
#include "assets/watch.h"
#include "timeline/timeline.h"

// A debugger that runs the session. What would go to stdout and stderr goes to its listener, which
// also decides when a game that quits is over. The listener's context is that of the rest too.
typedef struct Supervisor {
    TimelineListener listener;
    void (*starting)(void *context); // a new timeline is about to be made
    void (*ticked)(void *context);   // a tick has run, or failed
} Supervisor;

// It must stay where it is while open. Read its fields freely.
typedef struct Session {
    Options options;
    Location location;
    Files *files;
    Watch *watch;
    Timeline *timeline;
    TimelineListener observer; // hears all that goes to stdout and stderr
    Capture capture;
    Stats stats;
    bool has_quit;
    int quit_status;
} Session;

// Starts `scene` (see location_find), or else the recording or the exported game at that path, as
// the options say. Returns a STATUS_, having said why unless it is STATUS_FINE. A scene that fails
// to start is still open: its timeline is stopped.
int session_open(Session *session, const Options *options, const char *scene,
                 const TimelineListener *observer);
// Writes the pictures, the recording, the figures and the hash that the options ask for, and
// returns the exit status.
int session_finish(Session *session);
void session_close(Session *session);

// Replaces the files and the timeline of a scene with new ones. A run sees save data as it first
// found it, so starting the same run again would lose what it had saved.
void session_new_run(Session *session);

// Reloads the files that have been saved.
void session_reload(Session *session);
// The same, without waiting to see that the saving is over.
void session_reload_now(Session *session);
// Makes a replay the user's own run, which follows the files in `folder` from here on.
void session_adopt_replay(Session *session, const char *folder);
// Sleeps for so long, and reloads what is saved meanwhile.
void session_sleep(Session *session, double seconds);
// As timeline_tick.
bool session_tick(Session *session);
// Whether the game has quit, the ticks asked for have run, or nothing more can happen.
bool session_is_over(const Session *session);
// Tells the user, on stderr and through the observer.
void session_note(Session *session, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
