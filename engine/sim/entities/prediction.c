#include "sim/entities/prediction.h"

#include "sim/bind/check.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/body_spawn.h"
#include "sim/entities/layers.h"

// The copy's heap is sized by the game's, since the web pays for all that is reserved. Contacts may
// grow well beyond what there is now.
enum { ROOM_FACTOR = 4, LEAST_ROOM = 8 << 20 };

// A game that is frozen for aiming wants to know what happens once it thaws.
static double tick_length(const Game *game) {
    double real_dt = 1.0 / game->settings.config.tick_rate;
    return game->settings.time_scale > 0 ? real_dt * game->settings.time_scale : real_dt;
}

// A tick that has begun keeps its length, whatever its scripts have done to the time scale.
static double first_tick_length(const Sim *sim) {
    bool stays_frozen = sim->step_dt == 0 && sim->game->settings.time_scale == 0;
    return sim->phase == SIM_PHASE_SCRIPT && !stays_frozen ? sim->step_dt : tick_length(sim->game);
}

double prediction_count_ticks(const Sim *sim, double seconds) {
    double dt = tick_length(sim->game);
    double ticks = ceil((seconds + (dt - first_tick_length(sim))) / dt - 1e-6);
    return seconds > 0 ? fmax(ticks, 1) : 0;
}

double prediction_tick_start(const Prediction *prediction, int tick) {
    return tick == 1 ? 0 : (tick - 1) * prediction->dt + (prediction->first_dt - prediction->dt);
}

static World *copy_world(lua_State *lua) {
    Sim *sim = sim_of(lua);
    PredictionRoom *room = &sim->prediction;
    size_t limit = heap_limit(sim->heap);
    size_t used = heap_used(sim->heap);
    size_t wanted = used < limit / ROOM_FACTOR ? ROOM_FACTOR * used + LEAST_ROOM : limit;

    if (!room->workspace) room->workspace = physics_workspace_create(sim->jobs);
    if (!room->heap || heap_limit(room->heap) < wanted) {
        heap_destroy(room->heap);
        room->heap = heap_create(wanted + wanted / 4);
        if (!room->heap) script_stop_for_memory(lua);
    }

    heap_reset(room->heap);
    World *copy = physics_copy(sim->game->world, room->heap, room->workspace);
    if (!copy) script_stop_for_memory(lua);
    return copy;
}

// As bodies_expire, for all but the predicted body.
static void expire_others(const Game *game, Prediction *prediction) {
    if (!lifetime_is_over(prediction->next_expiry, prediction->clock.now)) return;

    prediction->next_expiry = INFINITY;
    for (uint32_t i = 0; game->bodies.with_extras > 0 && i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!body->extras || !body_is_alive(body)) continue;
        if (prediction->body.generation && body->id.index == prediction->body.index) continue;

        double expires_at = body->extras->record.style.expires_at;
        if (lifetime_is_over(expires_at, prediction->clock.now))
            body_remove(prediction->world, body->id);
        else
            prediction->next_expiry = fmin(prediction->next_expiry, expires_at);
    }
}

static void begin_tick(const Game *game, Prediction *prediction) {
    clock_advance(&prediction->clock, prediction->dt);
    expire_others(game, prediction);
    prediction->is_in_tick = true;
}

// The assignments go to a stand-in for the body's object, which takes what they do to that.
static void assign_fields(lua_State *lua, int index, int fields, Prediction *prediction) {
    int api = body_api_of_values(lua, fields, 0);
    if (entity_api(lua, index) > api) api = entity_api(lua, index);
    const BodyObject *body = lua_touserdata(lua, index);
    BodyObject *stand_in = object_new(lua, &BODY_TYPE);
    *stand_in = *body;
    stand_in->extras = NULL;

    int object = lua_gettop(lua);
    for (int field = 0; field < FIELD_COUNT; field++) {
        const Field *row = &BODY_FIELDS[field];
        if (row->since > api || !check_option(lua, fields, row->name)) continue;

        if (is_physical(field) || field == FIELD_IGNORES) {
            body_set_field(lua, object, field, object + 1);
        } else {
            BodyRecord record = body_default_record();
            body_parse_field(lua, field, object + 1, &record);
            if (field == FIELD_LIFETIME) prediction->expires_at = record.style.expires_at;
        }
        lua_settop(lua, object);
    }
}

// Called with the prediction, `what` and the fields, while the copy stands in for the game's world.
static int place_body(lua_State *lua) {
    enum { PREDICTION = 1, WHAT, FIELDS };
    Prediction *prediction = lua_touserdata(lua, PREDICTION);
    int fields = lua_istable(lua, FIELDS) ? FIELDS : 0;

    if (!prediction->body.generation)
        prediction->body = body_spawn_bare(lua, fields, WHAT, &prediction->expires_at);
    else if (fields)
        assign_fields(lua, WHAT, fields, prediction);
    return 0;
}

// The code that spawns and assigns works on the game, so the game is lent the copy and its time.
static void place_in_copy(lua_State *lua, int what, int fields, Prediction *prediction) {
    lua_pushlightuserdata(lua, prediction);
    lua_pushvalue(lua, what);
    if (fields) lua_pushvalue(lua, fields);

    Game *game = game_of(lua);
    World *world = game->world;
    Clock time = game->time;
    int layer_count = game->bodies.layer_count;
    game->world = prediction->world;
    game->time = prediction->clock;
    const char *problem = check_attempt(lua, place_body, fields ? 3 : 2);
    game_apply_settings(game);

    game->world = world;
    game->time = time;
    layer_forget_after(lua, layer_count);
    if (problem) script_raise(lua, "%s", problem);
}

Prediction prediction_begin(lua_State *lua, int what, int fields) {
    const Sim *sim = sim_of(lua);
    const BodyObject *body = object_test(lua, what, &BODY_TYPE);
    Prediction prediction = {
        .world = copy_world(lua),
        .body = body ? body->id : (BodyId){0},
        .expires_at = body && body->extras ? body->extras->record.style.expires_at : INFINITY,
        .first_dt = first_tick_length(sim),
        .dt = tick_length(sim->game),
        .clock = sim->game->time,
        .is_in_tick = sim->phase == SIM_PHASE_SCRIPT,
        .next_expiry = -INFINITY,
    };

    // What drawing asks about is done by the next tick's update. Anything else could do it at once.
    if (sim->phase == SIM_PHASE_DRAW) begin_tick(sim->game, &prediction);
    place_in_copy(lua, what, fields, &prediction);
    physics_drop_bystanders(prediction.world, prediction.body);
    physics_follow_touches(prediction.world, prediction.body);
    return prediction;
}

bool prediction_step(lua_State *lua, Prediction *prediction) {
    double dt = prediction->is_in_tick ? prediction->first_dt : prediction->dt;
    if (!prediction->is_in_tick) begin_tick(game_of(lua), prediction);
    prediction->is_in_tick = false;
    if (lifetime_is_over(prediction->expires_at, prediction->clock.now)) return false;

    Failure failure;
    if (!physics_step(prediction->world, fmin(dt, PHYSICS_MAX_STEP), &failure))
        script_raise(lua, "%s", failure.message);
    script_poll(lua);
    return true;
}
