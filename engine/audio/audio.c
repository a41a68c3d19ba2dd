// Each frame, compares the game's voices with what the device's channels were last told.
#include "audio/device.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// In seconds of play. A frame may span several ticks, so a voice is first seen a little after its
// start, and last seen a little before its end. Within this much, the whole sound is played.
static const double GRACE = 0.12;
// In seconds of play. A voice that moves on by more than this in one frame has been sought.
static const double LEAP = 0.5;

// Looking for a device holds up the frame, so it is done only once in this many.
enum { FRAMES_BETWEEN_SEARCHES = 120 };

// What a channel of the device was last told.
typedef struct Channel {
    uint32_t voice; // 0 when free
    uint64_t sound;
    double position;
    bool is_ending;
} Channel;

struct Audio {
    Device *device; // NULL from its loss until another opens
    int frames_to_search;
    Channel channels[DEVICE_CHANNELS];
    int last_taken;
};

Audio *audio_create(Device *device) {
    if (!device) return NULL;
    Audio *audio = memory_zeroed(sizeof *audio);
    audio->device = device;
    return audio;
}

Audio *audio_open(Failure *failure) {
    return audio_create(device_open(failure));
}

void audio_close(Audio *audio) {
    audio_reset(audio);
    if (audio && audio->device) device_close(audio->device);
    free(audio);
}

static void silence(Audio *audio) {
    for (int i = 0; i < DEVICE_CHANNELS; i++) {
        device_stop(audio->device, i);
        audio->channels[i] = (Channel){0};
    }
}

void audio_reset(Audio *audio) {
    if (!audio || !audio->device) return;
    silence(audio);
    device_forget(audio->device);
}

// A new device has every channel free, so the voices are taken up where they have got to.
static bool replace_if_lost(Audio *audio) {
    if (audio->device && device_is_lost(audio->device)) {
        audio_reset(audio);
        device_close(audio->device);
        audio->device = NULL;
    }

    if (audio->frames_to_search > 0) {
        audio->frames_to_search--;
    } else if (!audio->device) {
        audio->device = device_open(&(Failure){0});
        audio->frames_to_search = FRAMES_BETWEEN_SEARCHES;
    }
    return audio->device != NULL;
}

static bool has_voice(const Voice *voices, size_t count, uint32_t id) {
    for (size_t i = 0; i < count; i++)
        if (voices[i].id == id) return true;
    return false;
}

// Frees the channels whose voices have gone. One that was about to end is left to ring out.
static void release_absent(Audio *audio, const Voice *voices, size_t count) {
    for (int i = 0; i < DEVICE_CHANNELS; i++) {
        Channel *channel = &audio->channels[i];
        if (channel->voice == 0 || has_voice(voices, count, channel->voice)) continue;

        if (!channel->is_ending) device_stop(audio->device, i);
        *channel = (Channel){0};
    }
}

// Free channels are taken in turn, so the one that was freed last has the longest to ring out.
static int channel_for(Audio *audio, uint32_t voice) {
    for (int i = 0; i < DEVICE_CHANNELS; i++)
        if (audio->channels[i].voice == voice) return i;

    do {
        audio->last_taken = (audio->last_taken + 1) % DEVICE_CHANNELS;
    } while (audio->channels[audio->last_taken].voice != 0);
    return audio->last_taken;
}

// The device keeps its own time between jumps: correcting a slow game's drift would stutter.
static void follow(Audio *audio, const Voice *voice) {
    int index = channel_for(audio, voice->id);
    Channel *channel = &audio->channels[index];
    uint64_t sound = device_sound_key(voice);
    double moved = (voice->position - channel->position) / voice->pitch;
    bool is_same_sound = channel->voice == voice->id && channel->sound == sound;

    if (is_same_sound && moved >= 0 && moved <= LEAP) {
        device_adjust(audio->device, index, voice);
    } else {
        bool is_fresh = voice->position / voice->pitch <= GRACE;
        double offset = is_fresh ? 0 : fmod(voice->position, voice->length);
        device_start(audio->device, index, voice, offset);
    }

    bool is_ending = !voice->loop && (voice->length - voice->position) / voice->pitch <= GRACE;
    *channel = (Channel){
        .voice = voice->id,
        .sound = sound,
        .position = voice->position,
        .is_ending = is_ending,
    };
}

void audio_update(Audio *audio, const Voice *voices, size_t count, double speed) {
    if (!audio || !replace_if_lost(audio)) return;
    assert(count <= VOICE_LIMIT);
    if (speed <= 0) {
        silence(audio);
        return;
    }

    release_absent(audio, voices, count);
    for (size_t i = 0; i < count; i++) {
        Voice heard = voices[i];
        heard.pitch *= speed;
        follow(audio, &heard);
    }
}
