// Walls as a scene sees them.
#pragma once

#include "sim/entities/parts.h"

#define WALL_COLOR ((Color){122, 134, 168, 255})

typedef struct WallObject {
    Part part;
    WallId id;
    WallDef def;          // the physics has moved it on since, while it is alive
    Vec2 size, to_corner; // of a box, from its pivot; zero for a chain
    bool is_of_map;       // a compound, whose parts a map looks after
} WallObject;

extern const ObjectType WALL_TYPE;

// The wall at `index`, with its `def` brought up to date.
WallObject *walls_read(lua_State *lua, int index);
// The live wall with that serial, or a null handle.
WallId walls_find(const World *world, uint64_t serial);
// Does nothing to one that is already removed.
void walls_remove(lua_State *lua, int index);
