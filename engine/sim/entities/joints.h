// Joints as a scene sees them.
#pragma once

#include "sim/entities/parts.h"

typedef struct JointObject {
    Part part;
    JointId id;
    JointDef def;
    // Each end in its body's frame, since the physics forgets a joint as it breaks.
    Vec2 anchors[2];
    double breaking_load; // 0 unless it has broken
} JointObject;

extern const ObjectType JOINT_TYPE;

// "hinge", "rod" and so on.
const char *joints_type_name(JointType type);

// Makes the physics joint for the new object at `index`, whose fields have been assigned.
void joints_add(lua_State *lua, int index);
// Does nothing to one that is already removed.
void joints_remove(lua_State *lua, int index);
void joints_remove_of_body(lua_State *lua, BodyId body);
// Removes the joints that the last step broke, and then calls the `broke` of each.
void joints_deliver_breaks(lua_State *lua);
