// audio.synth, and the values that it makes. They cannot be changed, and compare by their settings.
#pragma once

#include "assets/synth.h"
#include "sim/bind/object.h"

extern const ObjectType SYNTH_TYPE;

// A synth, or the name of a preset.
Synth synth_check(lua_State *lua, int index);
// audio.synth itself.
int synth_make(lua_State *lua);
// Once for each state.
void synth_register(lua_State *lua);
