#include "sim/state/mixer.h"

#include <math.h>
#include <string.h>

// In seconds. A sound that is shorter stays listed this long, so that a slow frame cannot miss it.
#define SHORTEST_LISTING 0.1
#define INHERITED_MUSIC_FADE 0.1

static bool has_ended(const MixerVoice *track) {
    return !track->playback.loop && track->position >= track->length;
}

static void drop(Mixer *mixer, MixerVoice *track) {
    const MixerVoice *end = mixer->tracks + mixer->count--;
    memmove(track, track + 1, (size_t)(end - track - 1) * sizeof *track);
}

static int importance(const Mixer *mixer, const MixerVoice *track) {
    if (has_ended(track) || track->fade_rate < 0) return 0;
    if (track->id == mixer->music) return 3;
    return track->playback.loop || track->playback.paused ? 2 : 1;
}

MixerVoice *mixer_start(Mixer *mixer, const MixerVoice *track) {
    if (mixer->count == VOICE_LIMIT) {
        MixerVoice *least = mixer->tracks;
        for (MixerVoice *other = least; other < mixer->tracks + VOICE_LIMIT; other++)
            if (importance(mixer, other) < importance(mixer, least)) least = other;
        drop(mixer, least);
    }

    MixerVoice *started = &mixer->tracks[mixer->count++];
    *started = *track;
    // The ids wrap round, past 0, which stands for none.
    mixer->last_id = mixer->last_id % UINT32_MAX + 1;
    started->id = mixer->last_id;
    return started;
}

MixerVoice *mixer_find(Mixer *mixer, uint32_t id) {
    for (MixerVoice *track = mixer->tracks; track < mixer->tracks + mixer->count; track++)
        if (track->id == id && !has_ended(track)) return track;
    return NULL;
}

void mixer_stop(Mixer *mixer, uint32_t id, double seconds) {
    MixerVoice *track = mixer_find(mixer, id);
    if (!track) return;
    if (id == mixer->music) mixer->music = 0;

    // A fade that is under way is never slowed, so stopping on every tick does stop.
    if (seconds > 0 && track->fade > 0 && !track->playback.paused)
        track->fade_rate = fmin(track->fade_rate, -track->fade / seconds);
    else
        drop(mixer, track);
}

void mixer_stop_all(Mixer *mixer, double seconds) {
    for (int i = mixer->count - 1; i >= 0; i--) mixer_stop(mixer, mixer->tracks[i].id, seconds);
}

void mixer_advance(Mixer *mixer, double seconds) {
    if (mixer->music_is_inherited) mixer_stop(mixer, mixer->music, INHERITED_MUSIC_FADE);
    mixer->music_is_inherited = false;

    for (int i = mixer->count - 1; i >= 0; i--) {
        MixerVoice *track = &mixer->tracks[i];
        if (track->playback.paused) continue;
        track->position += seconds * track->playback.pitch;
        track->fade = fmin(1, track->fade + seconds * track->fade_rate);

        bool was_listed = track->position >= SHORTEST_LISTING * track->playback.pitch;
        bool has_faded = track->fade_rate < 0 && track->fade < 1e-9;
        if (has_faded || (has_ended(track) && was_listed)) drop(mixer, track);
    }
}

void mixer_hand_over(Mixer *mixer) {
    for (int i = mixer->count - 1; i >= 0; i--) {
        MixerVoice *track = &mixer->tracks[i];
        bool goes_on = track->playback.loop && track->fade_rate >= 0 && track->id != mixer->music;
        if (goes_on || track->playback.paused) drop(mixer, track);
    }
    mixer->music_is_inherited = true;
}

void mixer_follow_files(Mixer *mixer, Files *files, uint32_t revision, Media *media) {
    for (MixerVoice *track = mixer->tracks; track < mixer->tracks + mixer->count; track++) {
        if (!track->file || has_ended(track)) continue;

        Failure failure;
        const Blob *blob =
            files_read(files, files_blob(files, track->file)->path, revision, &failure);
        if (!blob || blob->id == track->file) continue;
        double length = media_sound(media, blob, &failure);
        if (length == 0) continue;

        track->position = fmod(track->position, track->length);
        track->file = blob->id;
        track->length = length;
    }
}

size_t mixer_voices(const Mixer *mixer, const Files *files, double volume, Voice out[VOICE_LIMIT]) {
    size_t count = 0;
    for (const MixerVoice *track = mixer->tracks; track < mixer->tracks + mixer->count; track++) {
        const Playback *playback = &track->playback;
        if (playback->paused) continue;
        out[count++] = (Voice){
            .id = track->id,
            .file = track->file ? files_blob(files, track->file) : NULL,
            .synth = track->synth,
            .length = track->length,
            .position = track->position,
            .volume = fmin(playback->volume * track->fade * volume, VOICE_LOUDEST),
            .pitch = playback->pitch,
            .pan = playback->pan,
            .loop = playback->loop,
        };
    }
    return count;
}
