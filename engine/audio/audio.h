// Makes the sound device follow the game's voices.
//
//     Audio *audio = audio_open(&failure);       // NULL: warn once, and carry on
//     each frame: audio_update(audio, voices, count, paused ? 0 : speed);
//
// Nothing flows back into the game. Every function accepts a NULL `audio`, and then does nothing.
#pragma once

#include "assets/voice.h"
#include "base/failure.h"

typedef struct Audio Audio;

// Opens the system's default output.
Audio *audio_open(Failure *failure);
void audio_close(Audio *audio);

// Starts, changes, moves and stops sounds so that exactly `voices` are heard; there are at most
// VOICE_LIMIT. `speed` is game seconds per real second, and 0 silences everything. Long files are
// streamed, so call this on every frame, also while the window is hidden.
void audio_update(Audio *audio, const Voice *voices, size_t count, double speed);

// Stops everything and forgets what was decoded. Call it before the blobs of a run are freed.
void audio_reset(Audio *audio);
