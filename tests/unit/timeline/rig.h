// A timeline on a scene held in memory, with all that it delivers kept for inspection.
#pragma once

#include "script/script.h"
#include "timeline/recording.h"
#include "unit.h"

// A ball under gravity that jumps on space, with Lua state, a coroutine and random numbers.
extern const char RIG_JUMPER[];

typedef struct Rig {
    Files *files;
    Timeline *timeline;
    Buffer printed, notes;
    int errors, quits;
} Rig;

// Fills in the options' files, scene, seed and listener.
void rig_open(Rig *rig, const char *source, TimelineOptions options);
// False, with the failure in `notes`, if the recording is refused.
bool rig_replay(Rig *rig, const Buffer *recording, History history);
void rig_close(Rig *rig);

// Every tick must succeed.
void rig_run(Rig *rig, int ticks);
void rig_play_to_end(Rig *rig);
void rig_finish_work(Rig *rig);
void rig_key(Rig *rig, Key key, bool down);
// Replaces text in main.lua and reloads.
bool rig_edit(Rig *rig, const char *old, const char *replacement);
bool rig_restart(Rig *rig);
double rig_number(Rig *rig, const char *code);
uint64_t rig_hash(const Rig *rig);
TimelineStatus rig_status(const Rig *rig);

// A new folder, and its removal with all that is in it.
void rig_make_folder(Buffer *path);
void rig_remove_folder(Buffer *path);
