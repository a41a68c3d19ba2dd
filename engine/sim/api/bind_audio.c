// audio.play, audio.music and audio.stop, and the voices that they return.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/entities/entity.h"
#include "sim/game/module.h"
#include "sim/game/run.h"
#include "sim/media/asset.h"
#include "sim/media/synth.h"

#include <string.h>

#define LOWEST_PITCH 0.01
#define HIGHEST_PITCH 16

// A scene's handle to a MixerVoice. It keeps the settings too, so that they outlast the sound.
typedef struct VoiceObject {
    const ObjectType *type;
    uint32_t id;
    Playback playback;
    double length;
} VoiceObject;

enum { VOICE_VOLUME, VOICE_PITCH, VOICE_PAN, VOICE_LOOP, VOICE_PAUSED, VOICE_TIME, VOICE_DURATION };

#define AT(member) offsetof(Playback, member)
static const Field VOICE_FIELDS[] = {
    [VOICE_VOLUME] = {"volume", FIELD_NUMBER, AT(volume), 0, CHECK_LIMIT},
    [VOICE_PITCH] = {"pitch", FIELD_NUMBER, AT(pitch), 0, CHECK_LIMIT},
    [VOICE_PAN] = {"pan", FIELD_NUMBER, AT(pan), SIGNED(CHECK_LIMIT)},
    [VOICE_LOOP] = {"loop", FIELD_BOOLEAN, AT(loop)},
    [VOICE_PAUSED] = {"paused", FIELD_BOOLEAN, AT(paused)},
    [VOICE_TIME] = {"time"},
    [VOICE_DURATION] = {"duration", .read_only = true},
    {"playing", .read_only = true},
    {0},
};

// These are often worked out from a speed or a position, so a stray value is no reason to stop.
static Playback within_limits(Playback playback) {
    playback.volume = fmin(playback.volume, VOICE_LOUDEST);
    playback.pitch = maths_clamp(playback.pitch, LOWEST_PITCH, HIGHEST_PITCH);
    playback.pan = maths_clamp(playback.pan, -1, 1);
    return playback;
}

static void get_field(lua_State *lua, int index, int field) {
    const VoiceObject *handle = lua_touserdata(lua, index);
    const MixerVoice *voice = mixer_find(&game_of(lua)->mixer, handle->id);
    if (field < VOICE_TIME)
        field_push(lua, &VOICE_FIELDS[field], voice ? &voice->playback : &handle->playback);
    else if (field == VOICE_TIME)
        lua_pushnumber(lua, voice ? fmod(voice->position, voice->length) : handle->length);
    else if (field == VOICE_DURATION)
        lua_pushnumber(lua, voice ? voice->length : handle->length);
    else
        lua_pushboolean(lua, voice != NULL);
}

static void set_playback(MixerVoice *voice, Playback playback) {
    // A loop that is let go finishes its present round.
    if (!playback.loop) voice->position = fmod(voice->position, voice->length);
    voice->playback = playback;
}

static void set_field(lua_State *lua, int index, int field, int value) {
    VoiceObject *handle = lua_touserdata(lua, index);
    MixerVoice *voice = mixer_find(&game_of(lua)->mixer, handle->id);
    if (field == VOICE_TIME) {
        double time = check_size(lua, value, "time");
        if (voice) voice->position = time;
        return;
    }

    Playback playback = voice ? voice->playback : handle->playback;
    field_store(lua, &VOICE_FIELDS[field], &playback, value);
    handle->playback = within_limits(playback);
    if (voice) set_playback(voice, handle->playback);
}

static void describe(const void *object, Buffer *text) {
    buffer_printf(text, "voice #%u", (unsigned)((const VoiceObject *)object)->id);
}

static void hash(const void *object, Hasher *hasher) {
    const Playback *playback = &((const VoiceObject *)object)->playback;
    const double values[] = {playback->volume, playback->pitch, playback->pan, playback->loop,
                             playback->paused};
    for (size_t i = 0; i < COUNT_OF(values); i++) hash_number(hasher, values[i]);
}

static const ObjectType VOICE_TYPE = {
    .name = "voice",
    .size = sizeof(VoiceObject),
    .user_values = 1,
    .describe = describe,
    .hash = hash,
    .fields = VOICE_FIELDS,
    .get = get_field,
    .set = set_field,
    .push_all = entity_push_all,
};

static int return_voice(lua_State *lua, const MixerVoice *voice) {
    VoiceObject *handle = object_new(lua, &VOICE_TYPE);
    *handle = (VoiceObject){
        .type = &VOICE_TYPE,
        .id = voice->id,
        .playback = voice->playback,
        .length = voice->length,
    };
    return 1;
}

static bool is_sound(Sim *sim, const Blob *blob, Failure *failure) {
    return media_sound(sim->media, blob, failure) > 0;
}

// The sound at 1, where a name without a dot or a slash is a preset's.
static void check_sound(lua_State *lua, MixerVoice *voice) {
    bool is_name = lua_type(lua, 1) == LUA_TSTRING;
    if (is_name && strpbrk(lua_tostring(lua, 1), "./\\")) {
        Failure failure;
        const Blob *blob = asset_check(lua, 1, is_sound);
        voice->file = blob->id;
        voice->length = media_sound(sim_of(lua)->media, blob, &failure);
    } else if (is_name || object_test(lua, 1, &SYNTH_TYPE)) {
        voice->synth = synth_check(lua, 1);
        voice->length = synth_length(&voice->synth);
    } else {
        check_fail_value(lua, 1, "the sound", "a file's name, a preset's name or a synth");
    }
}

// The options at 2, over `playback`. Returns the seconds of fading.
static double check_playback(lua_State *lua, Playback *playback) {
    static const char *const OPTIONS[] = {"volume", "pitch", "pan", "loop", "fade", NULL};

    check_options(lua, 2, OPTIONS);
    for (const Field *field = VOICE_FIELDS; field <= &VOICE_FIELDS[VOICE_LOOP]; field++)
        if (check_option(lua, 2, field->name)) field_store(lua, field, playback, lua_gettop(lua));
    *playback = within_limits(*playback);
    return check_option_range(lua, 2, "fade", 0, CHECK_LIMIT, 0);
}

static MixerVoice *start(Mixer *mixer, MixerVoice *voice, double fade) {
    voice->fade = fade > 0 ? 0 : 1;
    voice->fade_rate = fade > 0 ? 1 / fade : 0;
    return mixer_start(mixer, voice);
}

static int audio_play(lua_State *lua) {
    game_require_play(lua, "play a sound");
    lua_settop(lua, 2);
    MixerVoice voice = {.playback = {.volume = 1, .pitch = 1}};
    check_sound(lua, &voice);
    double fade = check_playback(lua, &voice.playback);
    return return_voice(lua, start(&game_of(lua)->mixer, &voice, fade));
}

static bool have_one_sound(const Files *files, const MixerVoice *a, const MixerVoice *b) {
    if (a->file && b->file)
        return strcmp(files_blob(files, a->file)->path, files_blob(files, b->file)->path) == 0;
    return a->file == b->file && synth_hash(&a->synth) == synth_hash(&b->synth);
}

static int audio_music(lua_State *lua) {
    game_require_play(lua, "play music");
    lua_settop(lua, 2);

    Mixer *mixer = &game_of(lua)->mixer;
    MixerVoice wanted = {.playback = {.volume = 1, .pitch = 1, .loop = true}};
    bool is_silence = !lua_toboolean(lua, 1);
    if (!is_silence) check_sound(lua, &wanted);
    double fade = check_playback(lua, &wanted.playback);

    mixer->music_is_inherited = false;
    MixerVoice *voice = mixer_find(mixer, mixer->music);
    if (voice && !is_silence && have_one_sound(sim_of(lua)->options.files, voice, &wanted)) {
        set_playback(voice, wanted.playback);
    } else {
        mixer_stop(mixer, mixer->music, fade);
        if (is_silence) return 0;
        voice = start(mixer, &wanted, fade);
        mixer->music = voice->id;
    }
    return return_voice(lua, voice);
}

static int audio_stop(lua_State *lua) {
    game_require_play(lua, "stop sounds");
    mixer_stop_all(&game_of(lua)->mixer, check_optional(lua, 1, "the fade", 0, CHECK_LIMIT, 0));
    return 0;
}

static int method_stop(lua_State *lua) {
    const VoiceObject *handle = object_self(lua, &VOICE_TYPE);
    mixer_stop(&game_of(lua)->mixer, handle->id,
               check_optional(lua, 2, "the fade", 0, CHECK_LIMIT, 0));
    return 0;
}

void bind_audio(lua_State *lua) {
    static const Method METHODS[] = {{"stop", method_stop}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"play", audio_play},
        {"music", audio_music},
        {"stop", audio_stop},
        {"synth", synth_make},
        {0},
    };
    static const Module MODULE = {
        .name = "audio",
        .functions = FUNCTIONS,
        .settings = AUDIO_FIELDS,
    };

    entity_register(lua, &VOICE_TYPE, METHODS);
    synth_register(lua);
    module_push(lua, &MODULE);
}
