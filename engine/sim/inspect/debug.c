// Evaluating a debugger's subjects and conditions, and building its view of a stop.
#include "script/debug.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/bodies.h"
#include "sim/entities/touches.h"
#include "sim/frame/picture.h"
#include "sim/game/run.h"
#include "sim/game/trace.h"
#include "sim/inspect/entry.h"
#include "sim/inspect/inspect_path.h"
#include "sim/inspect/reads.h"
#include "sim/value.h"

#include <string.h>

enum { HASHED_DEPTH = 3, TEXT_SIZE = 100, TOUCHED_LIMIT = 8 };

// A call that is no part of the game.
typedef struct Aside {
    lua_CFunction function;
    const char *code;
    const Look *look;
    Buffer *out;
    Failure *failure; // or NULL
    Hasher hasher;
    Stamp age;
    bool holds, succeeded;
} Aside;

static void call_aside(lua_State *lua, Aside *aside) {
    Game *game = game_of(lua);
    Rng rng = game->rng;
    aside->succeeded = script_call_aside(lua, aside->function, aside, aside->failure);
    game->rng = rng;
}

static int call_between_ticks(lua_State *lua) {
    call_aside(lua, lua_touserdata(lua, 1));
    return 0;
}

static bool is_at_stop(const Sim *sim) {
    return sim->trace && sim->trace->lua;
}

// False if a limit was met between ticks. At a stop, that ends the run instead.
static bool run_aside(Sim *sim, Aside *aside) {
    if (!is_at_stop(sim)) return game_run(sim, call_between_ticks, aside, sim->options.time_limit);
    call_aside(sim->trace->lua, aside);
    return true;
}

int sim_depth(Sim *sim) {
    return is_at_stop(sim) ? script_depth(sim->trace->lua) : 0;
}

static int test_condition(lua_State *lua) {
    Aside *aside = lua_touserdata(lua, 1);
    script_eval_in_frame(lua, 1, lua_pushfstring(lua, "(%s\n)", aside->code));
    aside->holds = lua_toboolean(lua, -1);
    return 0;
}

bool sim_condition_holds(Sim *sim, const char *condition) {
    Aside aside = {.function = test_condition, .code = condition, .holds = true};
    run_aside(sim, &aside);
    return aside.holds;
}

// Leaves the value on top. For a path, the values on the way are below it.
static void push_subject(lua_State *lua, const char *subject) {
    if (subject[0] != SUBJECT_PATH) {
        script_push_expression(lua, subject, game_of(lua)->revision);
        lua_call(lua, 0, 1);
    } else if (!inspect_walk(lua, subject + 1)) {
        lua_pushnil(lua);
    }
}

static int hash_subject(lua_State *lua) {
    Aside *aside = lua_touserdata(lua, 1);
    push_subject(lua, aside->code);
    if (lua_isnil(lua, -1)) return 0;

    // Of a body, a wall or a joint, the question is which it is and whether it has been removed.
    const ObjectType *type = object_type(lua, -1);
    if (type && type->fields) {
        Buffer *text = &sim_of(lua)->scratch;
        buffer_clear(text);
        type->describe(lua_touserdata(lua, -1), text);
        hash_bytes(&aside->hasher, text->data, text->size);
    } else {
        script_fingerprint_with_code(lua, lua_gettop(lua), HASHED_DEPTH, &aside->hasher);
    }
    return 0;
}

bool sim_hash_subject(Sim *sim, const char *subject, uint64_t *hash) {
    Aside aside = {.function = hash_subject, .code = subject};
    bool is_sound = run_aside(sim, &aside);
    *hash = aside.hasher.value;
    return is_sound;
}

static int read_subject(lua_State *lua) {
    Aside *aside = lua_touserdata(lua, 1);
    reads_begin(lua, &READS_HOST);
    if (aside->code[0] == SUBJECT_PATH) {
        push_subject(lua, aside->code);
    } else {
        script_push_expression(lua, aside->code, game_of(lua)->revision);
        reads_call(lua);
    }
    reads_note_contents(lua, -1, HASHED_DEPTH);
    aside->age = reads_end(lua);
    return 0;
}

bool sim_subject_quiet_ticks(Sim *sim, const char *subject, uint64_t *ticks) {
    Aside aside = {.function = read_subject, .code = subject};
    bool is_sound = !sim->options.keeps_stamps || run_aside(sim, &aside);
    *ticks = stamps_ticks_since(sim, aside.age);
    return is_sound;
}

// The user typed the expression, and knows where it is.
static void drop_console_position(Failure *failure) {
    static const char PREFIX[] = "console:";
    char *message = failure->message;
    const char *rest = strstr(message, ": ");
    if (rest && strncmp(message, PREFIX, strlen(PREFIX)) == 0)
        memmove(message, rest + 2, strlen(rest + 2) + 1);
}

bool sim_check_subject(Sim *sim, const char *subject, Failure *failure) {
    Aside aside = {.function = hash_subject, .code = subject, .failure = failure};
    if (!game_try(sim, call_between_ticks, &aside, sim->options.time_limit))
        return failure_set(failure, "%s", script_error(sim->script)->message);

    if (!aside.succeeded) drop_console_position(failure);
    return aside.succeeded;
}

static int copy_subject(lua_State *lua) {
    const Aside *aside = lua_touserdata(lua, 1);
    if (aside->code)
        push_subject(lua, aside->code);
    else
        lua_pushnil(lua);
    int value = lua_gettop(lua);

    Buffer *text = &sim_of(lua)->scratch;
    buffer_clear(text);
    script_describe(lua, value, 2, TEXT_SIZE, text);
    lua_pushstring(lua, buffer_text(text));
    value_encode(lua, value + 1, VALUE_EXACT, aside->out);
    value_encode(lua, value, VALUE_DESCRIBE, aside->out);
    return 0;
}

void sim_copy_subject(Sim *sim, const char *subject, Buffer *out) {
    buffer_clear(out);
    Aside aside = {.function = copy_subject, .code = subject, .out = out};
    if (!run_aside(sim, &aside) || out->size > 0) return;

    aside.code = NULL;
    run_aside(sim, &aside);
}

static int evaluate_subject(lua_State *lua) {
    push_subject(lua, lua_tostring(lua, 1));
    return 1;
}

// The live body whose field a subject is: `ball` for `ball.pos.x`. Null if there is none.
static BodyId find_owner(lua_State *lua, const char *subject) {
    int top = lua_gettop(lua);
    for (size_t size = strlen(subject); size > 0; size--, lua_settop(lua, top)) {
        if (subject[size] && !strchr(".\t", subject[size])) continue;

        // A dot may also be within brackets or a number, which makes no expression of what
        // precedes.
        lua_pushcfunction(lua, evaluate_subject);
        lua_pushlstring(lua, subject, size);
        lua_pcall(lua, 1, 1, 0);

        const BodyObject *body = object_test(lua, -1, &BODY_TYPE);
        if (body && body_is_alive(body)) return body->id;
    }
    return (BodyId){0};
}

// The stack ends with the list, and the set of the objects that are in it.
static void add_touched(lua_State *lua, int list, Collider collider) {
    touches_push_collider(lua, collider);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, list + 1) == LUA_TNIL && lua_rawlen(lua, list) < TOUCHED_LIMIT) {
        inspect_push_named_entry(lua, list + 2);
        table_append(lua, list);
        lua_pushvalue(lua, list + 2);
        lua_pushboolean(lua, true);
        lua_rawset(lua, list + 1);
    }
    lua_settop(lua, list + 1);
}

// Takes the step that the game is about to, with the body reporting its touches.
static void push_touched(lua_State *lua, const char *subject) {
    Game *game = game_of(lua);
    int list = lua_gettop(lua) + 1;
    BodyId body = find_owner(lua, subject);
    lua_settop(lua, list - 1);
    lua_newtable(lua);
    if (!body.generation) return;

    Failure failure;
    body_set_flag(game->world, body, BODY_REPORTS, true);
    script_pause_time_limit(lua);
    physics_step(game->world, sim_of(lua)->trace->step_seconds, &failure);
    script_resume_time_limit(lua);

    lua_newtable(lua);
    for (Touch touch; physics_next_touch(game->world, &touch);) {
        bool is_first = touch.a.body.index == body.index;
        bool is_second = touch.b.body.generation && touch.b.body.index == body.index;
        if (touch.begins && (is_first || is_second))
            add_touched(lua, list, is_first ? touch.b : touch.a);
    }

    size_t count = 0;
    const Contact *contacts = query_contacts(game->world, body, &count);
    Collider others[TOUCHED_LIMIT];
    for (size_t i = 0; i < count && i < TOUCHED_LIMIT; i++) others[i] = contacts[i].other;
    for (size_t i = 0; i < count && i < TOUCHED_LIMIT; i++) add_touched(lua, list, others[i]);
    lua_settop(lua, list);
}

static void push_frames(lua_State *lua) {
    const Sim *sim = sim_of(lua);
    script_push_frames(lua);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) == LUA_TTABLE; i++, lua_pop(lua, 1)) {
        lua_getfield(lua, -1, "file");
        uint32_t version =
            files_find_id(sim->options.files, lua_tostring(lua, -1), sim->game->revision);
        lua_pop(lua, 1);
        if (version) table_set_integer(lua, "version", version);
    }
    lua_pop(lua, 1);
}

static int build_view(lua_State *lua) {
    const Aside *aside = lua_touserdata(lua, 1);
    const Look *look = aside->look;
    const Sim *sim = sim_of(lua);

    lua_newtable(lua);
    int view = lua_gettop(lua);
    table_set_integer(lua, "printed", (lua_Integer)sim->output.printed.size);
    push_frames(lua);
    lua_setfield(lua, view, "frames");
    inspect_push_answers(lua, look->queries, look->count);
    lua_setfield(lua, view, "answers");

    if (look->touching && is_at_stop(sim) && sim->trace->activity == ACTIVITY_PHYSICS) {
        push_touched(lua, look->touching);
        lua_setfield(lua, view, "touched");
    }
    value_encode(lua, view, VALUE_EXACT, aside->out);
    return 0;
}

// Finishes the frame as it stands, and takes it out of the lists that take turns.
static void keep_frame(Sim *sim) {
    sim->has_partial_frame =
        sim->drawing && is_at_stop(sim) && sim->trace->activity == ACTIVITY_DRAW;
    if (!sim->has_partial_frame) return;

    // The line may be within a canvas's painting.
    if (sim->paint_depth > 0) sim->list = sim->interrupted;
    sim->paint_depth = 0;

    picture_finish(sim);
    DrawList *finished = sim->frames.last;
    sim->frames.last = sim->partial_frame;
    sim->partial_frame = finished;
    sim->frames.has_last = sim->frames.has_previous = false;
}

bool sim_look(Sim *sim, const Look *look, Buffer *view, Failure *failure) {
    if (look->keeps_frame) keep_frame(sim);

    buffer_clear(view);
    Aside aside = {.function = build_view, .look = look, .out = view, .failure = failure};
    if (!run_aside(sim, &aside)) return failure_set(failure, "%s", sim->error.message);
    if (!aside.succeeded) drop_console_position(failure);
    return aside.succeeded;
}

const DrawList *sim_partial_frame(const Sim *sim) {
    return sim->has_partial_frame ? sim->partial_frame : NULL;
}
