#include "sim/entities/foreign_words.h"

#include "script/program.h"
#include "sim/entities/bodies.h"
#include "sim/entities/joints.h"
#include "sim/entities/walls.h"

#include <ctype.h>
#include <string.h>

typedef struct Advice {
    const char *words; // in lower case, without underscores, each followed by a space
    const char *text;
} Advice;

static const Advice BODY_ADVICE[] = {
    {"dynamic static isstatic kinematic bodytype ", "a body moves freely unless fixed = true"},
    {"density ", "set 'mass', which is its area until then"},
    {"fixedrotation ", "did you mean 'upright'?"},
    {"lineardamping ", "did you mean 'damping'?"},
    {"angulardamping ", "did you mean 'spin_damping'?"},
    {"angularvelocity ", "did you mean 'spin'?"},
    {"rollingresistance rollingfriction ", "did you mean 'rolling'?"},
    {"issensor ", "did you mean 'sensor'?"},
    {"vertices ", "give it shape = geom.polygon(points)"},
    {0},
};

static const Advice WALL_ADVICE[] = {
    {"dynamic density mass shape ",
     "nothing pushes a wall; for a loose box, use world.circle { shape = geom.box(w, h) }"},
    {0},
};

static const Advice JOINT_ADVICE[] = {
    {"stiffness frequency frequencyhz ", "did you mean 'hertz'?"},
    {"dampingratio ", "did you mean 'damping'?"},
    {"restlength ", "did you mean 'length'?"},
    {"motorspeed speed enablemotor ", "set 'motor' to a speed, or to nil to run free"},
    {"maxtorque maxmotortorque motortorque ", "did you mean 'torque'?"},
    {"maxforce maxmotorforce motorforce ", "did you mean 'force'?"},
    {"anchor pivot pos ", "use 'at', or on a spring, rod or rope 'at_a' and 'at_b'"},
    {"anchora anchorb localanchora localanchorb pointa pointb ",
     "use 'at_a' and 'at_b', or 'at', which are points of the world"},
    {"limit enablelimit lower upper lowerangle upperangle lowertranslation uppertranslation ",
     "use limits = { low, high }"},
    {"breakforce breakingforce ", "did you mean 'strength'?"},
    {"onbreak ", "did you mean 'broke'?"},
    {"collideconnected ", "did you mean 'collide'?"},
    {0},
};

static const Advice WORLD_FUNCTION_ADVICE[] = {
    {"polygon ", "use world.circle { shape = geom.polygon(points) }, or world.wall for scenery"},
    {"rect rectangle ", "use world.circle { shape = geom.box(w, h) }, or world.box for scenery"},
    {"capsule ", "use world.circle { shape = geom.capsule(length, radius) }"},
    {"revolute pivot pin ", "did you mean world.hinge?"},
    {"prismatic piston ", "did you mean world.slider?"},
    {"distance ", "did you mean world.rod?"},
    {"fixed ", "did you mean world.weld?"},
    {"motor ", "give a world.hinge, world.slider or world.wheel a 'motor'"},
    {"joint ", "the joints are world.hinge, slider, wheel, weld, spring, rod and rope"},
    {0},
};

static const Advice GEOM_FUNCTION_ADVICE[] = {
    {"rect rectangle square ", "did you mean geom.box?"},
    {"triangle poly ", "did you mean geom.polygon?"},
    {0},
};

static const Advice BODY_METHOD_ADVICE[] = {
    {"applyimpulse applylinearimpulse ", "did you mean :impulse(v, at)?"},
    {"applyforce ", "did you mean :force(v, at)?"},
    {"applytorque ", "did you mean :torque(t)?"},
    {"getworldpoint ", "did you mean :to_world(point)?"},
    {"getlocalpoint ", "did you mean :to_local(point)?"},
    {0},
};

// Whether `name` is the word at `word`, in snake_case or camelCase.
static bool spells(const char *name, const char *word) {
    for (; *name; name++) {
        if (*name == '_') continue;
        if (*word == ' ' || tolower((unsigned char)*name) != *word++) return false;
    }
    return *word == ' ';
}

static const char *look_up(const Advice *list, const char *name) {
    for (; list->words; list++)
        for (const char *word = list->words; *word; word = strchr(word, ' ') + 1)
            if (spells(name, word)) return list->text;
    return NULL;
}

const char *foreign_field_advice(const ObjectType *type, const char *name) {
    // A leading underscore marks a name as private, whatever it spells.
    if (name[0] == '_') return NULL;
    if (type == &BODY_TYPE) return look_up(BODY_ADVICE, name);
    if (type == &WALL_TYPE) return look_up(WALL_ADVICE, name);
    return type == &JOINT_TYPE ? look_up(JOINT_ADVICE, name) : NULL;
}

static bool is_module(lua_State *lua, int index, const char *name) {
    script_push_module(lua, name);
    bool is_same = lua_rawequal(lua, index, -1);
    lua_pop(lua, 1);
    return is_same;
}

const char *foreign_function_advice(lua_State *lua, int owner, const char *name) {
    owner = lua_absindex(lua, owner);
    if (object_type(lua, owner) == &BODY_TYPE) return look_up(BODY_METHOD_ADVICE, name);
    if (is_module(lua, owner, "world")) return look_up(WORLD_FUNCTION_ADVICE, name);
    return is_module(lua, owner, "geom") ? look_up(GEOM_FUNCTION_ADVICE, name) : NULL;
}
