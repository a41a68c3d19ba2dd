// The sounds that a game is playing. It is plain data in the heap and advances by tick, so it
// rewinds and replays with the rest. sim_voices turns it into what the sound device should play.
#pragma once

#include "assets/files.h"
#include "assets/media.h"
#include "assets/voice.h"

// What a scene can change while a sound plays.
typedef struct Playback {
    double volume, pitch, pan;
    bool loop, paused;
} Playback;

typedef struct MixerVoice {
    uint32_t id;
    uint32_t file; // a blob's id, or 0 to play `synth`
    Synth synth;
    Playback playback;
    double length, position; // as a Voice's
    double fade, fade_rate;  // a factor on the volume, from 0 to 1, and its change in a second
} MixerVoice;

typedef struct Mixer {
    MixerVoice voices[VOICE_LIMIT]; // oldest first
    int count;
    uint32_t last_id;
    uint32_t music;          // the id of a voice, which may have ended
    bool music_is_inherited; // from the scene before, and this one has yet to ask for it
} Mixer;

// Copies `voice`, and gives it an id. A full mixer drops the voice that will be missed least.
MixerVoice *mixer_start(Mixer *mixer, const MixerVoice *voice);
// NULL once that voice has ended. Valid until the mixer next changes.
MixerVoice *mixer_find(Mixer *mixer, uint32_t id);
// Fades a voice out, if it is still there; in zero seconds, it goes at once.
void mixer_stop(Mixer *mixer, uint32_t id, double seconds);
void mixer_stop_all(Mixer *mixer, double seconds);
// Call it as a tick begins.
void mixer_advance(Mixer *mixer, double seconds);

// For the next scene: sounds ring out, loops stop, and the music waits to be asked for again.
void mixer_hand_over(Mixer *mixer);
// Moves voices on to the versions of their files at this revision, where those can be decoded.
void mixer_follow_files(Mixer *mixer, Files *files, uint32_t revision, Media *media);

size_t mixer_voices(const Mixer *mixer, const Files *files, double volume, Voice out[VOICE_LIMIT]);
