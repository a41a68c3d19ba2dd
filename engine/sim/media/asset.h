// The files that a scene uses as images, fonts, sounds, shaders and data.
//
// The heap remembers which version of each the scene has. A reload moves each on to the new
// version if that is sound, and otherwise leaves the old one in place, with a note.
#pragma once

#include "sim/game/game.h"

// Whether a file is fit for one use. It must give the same answer every time, and must not raise.
typedef bool AssetTest(Sim *sim, const Blob *blob, Failure *failure);

// The scene's version of the file whose path is at `index`. Raises, naming the file, if there has
// never been a sound one. Quick enough to call for every draw.
const Blob *asset_check(lua_State *lua, int index, AssetTest *test);
// The same, but pushes a userdata in which the returned blob id follows the file through reloads.
const uint32_t *asset_push(lua_State *lua, int index, AssetTest *test);
// For a reload, once the game's revision is the new one.
void assets_update(lua_State *lua);
