#include "sim/entities/foreign_words.h"

#include "script/program.h"
#include "sim/bind/check.h"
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
    {"rotation ", "did you mean 'angle'?"},
    {"bullet isbullet ccd ", "every body has continuous collision already"},
    {"shadow castshadow castshadows ", "did you mean 'shadows'?"},
    {"light ", "call draw.light in its draw, or in scene.draw"},
    {"width ", "give it shape = geom.box(width, height)"},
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
    {"limit enablelimit lower upper lowerangle upperangle lowertranslation uppertranslation "
     "min max minangle maxangle ",
     "use limits = { low, high }"},
    {"breakforce breakingforce breakat breaks breakable maxload ", "did you mean 'strength'?"},
    {"onbreak onbroken broken ", "did you mean 'broke'?"},
    {"friction ", "for friction, set motor = 0 and a small 'torque' or 'force'"},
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
    {"tilemap loadmap level ", "did you mean world.map?"},
    {"findpath pathfind astar navigate ", "did you mean world.path?"},
    {"lineofsight cansee ray ", "did you mean world.raycast?"},
    {"simulate trajectory ", "did you mean world.predict?"},
    {"pause resume ", "set world.paused"},
    {0},
};

static const Advice GEOM_FUNCTION_ADVICE[] = {
    {"rect rectangle square ", "did you mean geom.box?"},
    {"triangle poly ", "did you mean geom.polygon?"},
    {"segment line edge chain ", "use geom.capsule, or world.wall for scenery"},
    {0},
};

static const Advice SCENE_FUNCTION_ADVICE[] = {
    {"pause resume ", "set world.paused"},
    {0},
};

static const Advice DRAW_FUNCTION_ADVICE[] = {
    {"spotlight cone pointlight ", "use draw.light, with { angle, spread } for a beam"},
    {"triangle ", "did you mean draw.polygon?"},
    {"capsule ", "use draw.line with a width, or draw.shape"},
    {"map tilemap ", "a map draws itself"},
    {0},
};

static const Advice ASSETS_FUNCTION_ADVICE[] = {
    {"map tilemap tiled ldtk ", "did you mean world.map?"},
    {0},
};

static const Advice NOISE_ADVICE[] = {
    {"noise perlin simplex ", "did you mean random.noise?"},
    {0},
};

static const Advice UI_FUNCTION_ADVICE[] = {
    {"checkbox switch ", "did you mean ui.toggle?"},
    {"text ", "did you mean ui.label?"},
    {"input textinput textbox textfield ", "did you mean ui.field?"},
    {"window frame dialog ", "did you mean ui.panel?"},
    {0},
};

static const Advice JOINT_MEMBER_ADVICE[] = {
    {"stress tension reactionforce getreactionforce ", "did you mean 'load'?"},
    {"setmotorspeed enablemotor ", "set 'motor' to a speed, or to nil to run free"},
    {"setlimits ", "set limits = { low, high }"},
    {"getjointangle ", "did you mean 'angle'?"},
    {"translation getjointtranslation ", "did you mean 'travel'?"},
    {0},
};

static const Advice MAP_MEMBER_ADVICE[] = {
    {"draw update ", "a map draws and animates itself"},
    {"tilesize tilewidth tileheight gridsize ", "did you mean 'cell_size'?"},
    {"find getobject ", "did you mean :object(name)?"},
    {"gettile ", "did you mean :get(layer, column, row)?"},
    {"settile ", "did you mean :set(layer, column, row, tile)?"},
    {"path findpath ", "did you mean world.path?"},
    {0},
};

static const Advice MAP_OBJECT_ADVICE[] = {
    {"x y ", "a map's object has 'pos', its centre"},
    {"width height w h ", "a map's object has 'size', a vec"},
    {"type ", "did you mean 'class'?"},
    {"polygon polyline ", "did you mean 'points'?"},
    {"rotation ", "did you mean 'angle'?"},
    {"props fields ", "did you mean 'properties'?"},
    {0},
};

static const Advice BODY_METHOD_ADVICE[] = {
    {"applyimpulse applylinearimpulse ", "did you mean :impulse(v, at)?"},
    {"applyforce ", "did you mean :force(v, at)?"},
    {"applytorque ", "did you mean :torque(t)?"},
    {"moveandslide ", "give it response = \"slide\", and set its vel"},
    {"isonfloor isonground isgrounded ", "read 'ground', with response = \"slide\""},
    {"isonwall ", "read 'wall_side', with response = \"slide\""},
    {"getworldpoint localtoworld toglobal ", "did you mean :to_world(point)?"},
    {"getlocalpoint worldtolocal ", "did you mean :to_local(point)?"},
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
    script_push_required(lua, name);
    bool is_same = lua_rawequal(lua, index, -1) || lua_rawequal(lua, index, -2);
    lua_pop(lua, 2);
    return is_same;
}

// These are plain tables, so they are known by their fields.
static bool is_map_object(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    bool has_all = check_option(lua, index, "class") && check_option(lua, index, "size") &&
                   check_option(lua, index, "properties");
    lua_settop(lua, top);
    return has_all;
}

const char *foreign_function_advice(lua_State *lua, int owner, const char *name) {
    static const struct {
        const char *owner;
        const Advice *advice;
    } OBJECTS[] = {{"body", BODY_METHOD_ADVICE},
                   {"joint", JOINT_MEMBER_ADVICE},
                   {"map", MAP_MEMBER_ADVICE}},
      MODULES[] = {{"world", WORLD_FUNCTION_ADVICE},
                   {"geom", GEOM_FUNCTION_ADVICE},
                   {"scene", SCENE_FUNCTION_ADVICE},
                   {"draw", DRAW_FUNCTION_ADVICE},
                   {"assets", ASSETS_FUNCTION_ADVICE},
                   {"random", NOISE_ADVICE},
                   {"math", NOISE_ADVICE},
                   {"orrery.ui", UI_FUNCTION_ADVICE}};

    owner = lua_absindex(lua, owner);
    const ObjectType *type = object_type(lua, owner);
    for (size_t i = 0; type && i < COUNT_OF(OBJECTS); i++)
        if (strcmp(type->name, OBJECTS[i].owner) == 0) return look_up(OBJECTS[i].advice, name);
    for (size_t i = 0; lua_istable(lua, owner) && i < COUNT_OF(MODULES); i++)
        if (is_module(lua, owner, MODULES[i].owner)) return look_up(MODULES[i].advice, name);
    return is_map_object(lua, owner) ? look_up(MAP_OBJECT_ADVICE, name) : NULL;
}
