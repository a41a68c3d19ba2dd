#include "sim/media/synth.h"

#include "sim/bind/check.h"

#include <assert.h>
#include <string.h>

enum { NAME_LIMIT = 32 };

typedef struct SynthObject {
    const ObjectType *type;
    Synth value;
} SynthObject;

static void describe(const void *object, Buffer *text) {
    const Synth *synth = &((const SynthObject *)object)->value;
    for (const SynthPreset *preset = SYNTH_PRESETS; preset->name; preset++) {
        if (synth_hash(&preset->synth) != synth_hash(synth)) continue;
        buffer_printf(text, "synth \"%s\"", preset->name);
        return;
    }
    buffer_printf(text, "synth(%s, %g Hz, %.3g s)", WAVE_NAMES[synth->wave], synth->frequency,
                  synth_length(synth));
}

static void hash(const void *object, Hasher *hasher) {
    hash_integer(hasher, synth_hash(&((const SynthObject *)object)->value));
}

const ObjectType SYNTH_TYPE = {
    .name = "synth",
    .size = sizeof(SynthObject),
    .is_immutable = true,
    .describe = describe,
    .hash = hash,
};

Synth synth_check(lua_State *lua, int index) {
    const SynthObject *object = object_test(lua, index, &SYNTH_TYPE);
    if (object) return object->value;
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, "the sound", "a preset's name or a table of settings");

    const char *names[NAME_LIMIT] = {0};
    for (int i = 0; SYNTH_PRESETS[i].name; i++) {
        assert(i + 1 < NAME_LIMIT);
        names[i] = SYNTH_PRESETS[i].name;
    }
    return SYNTH_PRESETS[check_choice(lua, index, "preset", names)].synth;
}

static void apply_settings(lua_State *lua, int index, Synth *synth) {
    const char *names[NAME_LIMIT] = {"wave"};
    for (int i = 0; SYNTH_FIELDS[i].name; i++) {
        assert(i + 2 < NAME_LIMIT);
        names[i + 1] = SYNTH_FIELDS[i].name;
    }

    check_options(lua, index, names);
    for (const SynthField *field = SYNTH_FIELDS; field->name; field++) {
        double old = synth_get(synth, field);
        double value = check_option_range(lua, index, field->name, field->low, field->high, old);
        synth_set(synth, field, value);
    }
    if (check_option(lua, index, "wave")) synth->wave = check_choice(lua, -1, "wave", WAVE_NAMES);
}

int synth_make(lua_State *lua) {
    lua_settop(lua, 2);
    bool has_base = !lua_istable(lua, 1);
    Synth synth = has_base ? synth_check(lua, 1) : SYNTH_DEFAULT;
    apply_settings(lua, has_base ? 2 : 1, &synth);
    ((SynthObject *)object_new(lua, &SYNTH_TYPE))->value = synth;
    return 1;
}

static int index_synth(lua_State *lua) {
    const Synth *synth = &((const SynthObject *)lua_touserdata(lua, 1))->value;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    const SynthField *field = SYNTH_FIELDS;
    while (field->name && strcmp(field->name, name) != 0) field++;

    if (field->name)
        lua_pushnumber(lua, synth_get(synth, field));
    else if (strcmp(name, "wave") == 0)
        lua_pushstring(lua, WAVE_NAMES[synth->wave]);
    else if (strcmp(name, "duration") == 0)
        lua_pushnumber(lua, synth_length(synth));
    else
        lua_pushnil(lua);
    return 1;
}

static int synths_are_equal(lua_State *lua) {
    const SynthObject *a = object_test(lua, 1, &SYNTH_TYPE);
    const SynthObject *b = object_test(lua, 2, &SYNTH_TYPE);
    lua_pushboolean(lua, a && b && synth_hash(&a->value) == synth_hash(&b->value));
    return 1;
}

void synth_register(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", index_synth}, {"__eq", synths_are_equal}, {0}};
    object_register(lua, &SYNTH_TYPE, METAMETHODS, NULL);
}
