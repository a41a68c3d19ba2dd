// What playground/stage calls. It drives the engine a frame at a time, and an instance plays one
// run.
#pragma once

#include <stdbool.h>

// This and the next say on stderr why they fail. `keys` is for tools_set_host.
bool playground_start(const char *scene, const char *keys);
// Goes to a tick of a recording, over the next frames, and carries on with the files in `folder`.
bool playground_continue(const char *recording, double tick, const char *folder, const char *keys);

// Returns the status.
const char *playground_frame(void);
// Call it once the folder's files have been changed.
void playground_reload(void);
// As tools_command. It also ends the way to a shared moment.
void playground_command(const char *name, bool is_down);

// Saves a recording. Returns why not, or NULL.
const char *playground_record(const char *path);
// As --hash prints it, or empty if there is no game.
const char *playground_hash(void);
// The key under which assets/sound_web.c looks for a sound's length.
const char *playground_hash_file(const char *path);

// The tools' own, which the page keeps in step with the system's.
const char *playground_clipboard(void);
void playground_set_clipboard(const char *text);

// `orrery export SCENE --web -o OUTPUT`, with the web runtime in a folder.
bool playground_export(const char *scene, const char *runtime, const char *output);
