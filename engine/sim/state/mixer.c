#include "sim/state/mixer.h"

#include <math.h>
#include <string.h>

// In seconds. A sound that is shorter stays listed this long, so that a slow frame cannot miss it.
#define SHORTEST_LISTING 0.1
#define INHERITED_MUSIC_FADE 0.1

static bool has_ended(const MixerVoice *voice) {
    return !voice->playback.loop && voice->position >= voice->length;
}

// Keeps the others in order of age.
static void drop(Mixer *mixer, MixerVoice *voice) {
    const MixerVoice *last = &mixer->voices[mixer->count - 1];
    memmove(voice, voice + 1, (size_t)(last - voice) * sizeof *voice);
    mixer->count--;
}

typedef enum VoicePriority {
    PRIORITY_ENDING,
    PRIORITY_ONE_SHOT,
    PRIORITY_LASTING,
    PRIORITY_MUSIC,
} VoicePriority;

static VoicePriority priority_of(const Mixer *mixer, const MixerVoice *voice) {
    if (has_ended(voice) || voice->fade_rate < 0) return PRIORITY_ENDING;
    if (voice->id == mixer->music) return PRIORITY_MUSIC;
    if (voice->playback.loop || voice->playback.paused) return PRIORITY_LASTING;
    return PRIORITY_ONE_SHOT;
}

MixerVoice *mixer_start(Mixer *mixer, const MixerVoice *voice) {
    // Voice stealing: the oldest of those with the lowest priority makes way.
    if (mixer->count == VOICE_LIMIT) {
        MixerVoice *least = mixer->voices;
        for (MixerVoice *other = least; other < mixer->voices + VOICE_LIMIT; other++)
            if (priority_of(mixer, other) < priority_of(mixer, least)) least = other;
        drop(mixer, least);
    }

    MixerVoice *started = &mixer->voices[mixer->count++];
    *started = *voice;

    // The ids wrap round, past 0, which stands for none.
    mixer->last_id = mixer->last_id % UINT32_MAX + 1;
    started->id = mixer->last_id;
    return started;
}

MixerVoice *mixer_find(Mixer *mixer, uint32_t id) {
    for (MixerVoice *voice = mixer->voices; voice < mixer->voices + mixer->count; voice++)
        if (voice->id == id && !has_ended(voice)) return voice;
    return NULL;
}

void mixer_stop(Mixer *mixer, uint32_t id, double seconds) {
    MixerVoice *voice = mixer_find(mixer, id);
    if (!voice) return;
    if (id == mixer->music) mixer->music = 0;

    // A fade that is under way is never slowed, so stopping on every tick does stop.
    if (seconds > 0 && voice->fade > 0 && !voice->playback.paused)
        voice->fade_rate = fmin(voice->fade_rate, -voice->fade / seconds);
    else
        drop(mixer, voice);
}

void mixer_stop_all(Mixer *mixer, double seconds) {
    for (int i = mixer->count - 1; i >= 0; i--) mixer_stop(mixer, mixer->voices[i].id, seconds);
}

void mixer_advance(Mixer *mixer, double seconds) {
    // The last scene's music stops if this scene has not asked for it by its first tick.
    if (mixer->music_is_inherited) mixer_stop(mixer, mixer->music, INHERITED_MUSIC_FADE);
    mixer->music_is_inherited = false;

    for (int i = mixer->count - 1; i >= 0; i--) {
        MixerVoice *voice = &mixer->voices[i];
        if (voice->playback.paused) continue;
        voice->position += seconds * voice->playback.pitch;
        voice->fade = fmin(1, voice->fade + seconds * voice->fade_rate);

        bool was_listed = voice->position >= SHORTEST_LISTING * voice->playback.pitch;
        bool has_faded = voice->fade_rate < 0 && voice->fade < 1e-9;
        if (has_faded || (has_ended(voice) && was_listed)) drop(mixer, voice);
    }
}

void mixer_hand_over(Mixer *mixer) {
    for (int i = mixer->count - 1; i >= 0; i--) {
        MixerVoice *voice = &mixer->voices[i];
        bool goes_on = voice->playback.loop && voice->fade_rate >= 0 && voice->id != mixer->music;
        if (goes_on || voice->playback.paused) drop(mixer, voice);
    }
    mixer->music_is_inherited = true;
}

void mixer_follow_files(Mixer *mixer, Files *files, uint32_t revision, Media *media) {
    for (MixerVoice *voice = mixer->voices; voice < mixer->voices + mixer->count; voice++) {
        if (!voice->file || has_ended(voice)) continue;

        Failure failure;
        const char *path = files_blob(files, voice->file)->path;
        const Blob *blob = files_read(files, path, revision, &failure);
        if (!blob || blob->id == voice->file) continue;

        // A version that cannot be decoded has no length, and the old one plays on.
        double length = media_sound(media, blob, &failure);
        if (length == 0) continue;

        voice->position = fmod(voice->position, voice->length);
        voice->file = blob->id;
        voice->length = length;
    }
}

size_t mixer_voices(const Mixer *mixer, const Files *files, double volume, Voice out[VOICE_LIMIT]) {
    size_t count = 0;
    for (const MixerVoice *voice = mixer->voices; voice < mixer->voices + mixer->count; voice++) {
        const Playback *playback = &voice->playback;
        if (playback->paused) continue;
        out[count++] = (Voice){
            .id = voice->id,
            .file = voice->file ? files_blob(files, voice->file) : NULL,
            .synth = voice->synth,
            .length = voice->length,
            .position = voice->position,
            .volume = fmin(playback->volume * voice->fade * volume, VOICE_LOUDEST),
            .pitch = playback->pitch,
            .pan = playback->pan,
            .loop = playback->loop,
        };
    }
    return count;
}
