// Joints as a scene sees them.
#pragma once

#include "sim/entities/parts.h"

typedef struct JointObject {
    Part part;
    JointId id;
    JointDef def;
} JointObject;

extern const ObjectType JOINT_TYPE;

// Does nothing to one that is already removed.
void joints_remove(lua_State *lua, int index);
void joints_remove_of_body(lua_State *lua, BodyId body);
