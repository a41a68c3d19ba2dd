// world.predict: where a body will go, and what it will hit.
#include "script/table.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/prediction.h"
#include "sim/entities/touches.h"
#include "sim/game/run.h"

enum { TICK_LIMIT = 100000 };
// The arguments, the results, and the vecs' metatable.
enum { WHAT = 1, SECONDS, FIELDS, OPTIONS, PATH, HITS, VEC_METATABLE };

static int check_ticks(lua_State *lua) {
    double seconds = check_size(lua, SECONDS, "the seconds");
    double ticks = prediction_count_ticks(sim_of(lua), seconds);
    if (ticks > TICK_LIMIT)
        script_raise(lua, "a prediction is limited to %d ticks, and %g seconds is more", TICK_LIMIT,
                     seconds);
    return (int)ticks;
}

static lua_Integer check_hit_limit(lua_State *lua) {
    static const char *const NAMES[] = {"hits", NULL};
    if (!check_options(lua, OPTIONS, NAMES) || !check_option(lua, OPTIONS, "hits"))
        return LUA_MAXINTEGER;
    return check_integer(lua, -1, "hits", 1, INT32_MAX);
}

static bool is_body(Collider collider, BodyId body) {
    return collider.body.generation == body.generation && collider.body.index == body.index;
}

// Takes the touches of the tick that has just run. The first tick is 1.
static void add_hits(lua_State *lua, const Prediction *prediction, int tick) {
    for (Touch touch; physics_next_touch(prediction->world, &touch);) {
        bool is_first = is_body(touch.a, prediction->body);
        if (!touch.begins || !(is_first || is_body(touch.b, prediction->body))) continue;

        Vec2 normal = is_first ? touch.normal : vec2_sub((Vec2){0, 0}, touch.normal);
        touches_push_contact(lua, touch.point, normal, "speed", touch.speed);
        table_set_number(lua, "impulse", touch.impulse);
        table_set_number(lua, "time", prediction_tick_start(prediction, tick) + touch.time);
        table_set_integer(lua, "tick", tick);
        touches_push_collider(lua, is_first ? touch.b : touch.a);
        lua_setfield(lua, -2, "other");
        table_append(lua, HITS);
    }
}

static int world_predict(lua_State *lua) {
    game_require_play(lua, "predict");
    const BodyObject *body = object_test(lua, WHAT, &BODY_TYPE);
    if (body ? !body_is_alive(body) : !kind_test(lua, WHAT))
        check_fail_value(lua, WHAT, "what is predicted", "a live body or a kind");
    int ticks = check_ticks(lua);
    bool has_fields = !lua_isnoneornil(lua, FIELDS);
    if (has_fields) check_table(lua, FIELDS, "the body's fields");
    lua_Integer hit_limit = check_hit_limit(lua);

    lua_settop(lua, OPTIONS);
    lua_createtable(lua, ticks, 0);
    lua_newtable(lua);
    object_push_metatable(lua, &VEC_TYPE);

    Prediction prediction = prediction_begin(lua, WHAT, has_fields ? FIELDS : 0);
    for (int tick = 1; tick <= ticks && prediction_step(lua, &prediction); tick++) {
        vec_push_with(lua, body_position(prediction.world, prediction.body), VEC_METATABLE);
        lua_rawseti(lua, PATH, tick);
        add_hits(lua, &prediction, tick);
        if ((lua_Integer)lua_rawlen(lua, HITS) >= hit_limit) break;
    }

    lua_settop(lua, HITS);
    return 2;
}

void bind_predict(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"predict", world_predict}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
