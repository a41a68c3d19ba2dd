// The running scene: its errors, its values and its costs.
#include "script/inspect.h"
#include "sim/inspect.h"
#include "sim/value.h"
#include "tools/editor/bridge.h"

enum { QUERY_LIMIT = 256, COST_LIMIT = 32 };

static void push_place(lua_State *lua, const char *file, int line, const char *name) {
    lua_newtable(lua);
    table_set_text(lua, "file", file);
    table_set_integer(lua, "line", line);
    table_set_text(lua, "name", name);
}

static void push_locals(lua_State *lua, const ScriptError *error, bool are_outer) {
    lua_newtable(lua);
    for (int i = 0; i < error->local_count; i++) {
        if (error->locals[i].is_outer != are_outer) continue;
        lua_newtable(lua);
        table_set_text(lua, "name", error->locals[i].name);
        table_set_text(lua, "value", error->locals[i].value);
        table_append(lua, -2);
    }
}

static void push_error(lua_State *lua, const ScriptError *error) {
    push_place(lua, error->file, error->line, NULL);
    table_set_text(lua, "message", error->message);

    Buffer *report = &tools_of(lua)->scratch;
    buffer_clear(report);
    script_error_format(error, report);
    table_set_text(lua, "report", buffer_text(report));

    lua_newtable(lua);
    for (int i = 0; i < error->frame_count; i++) {
        const ScriptFrame *frame = &error->frames[i];
        push_place(lua, frame->file, frame->line, frame->function);
        table_set_integer(lua, "skipped", frame->skipped_before);
        table_append(lua, -2);
    }
    lua_setfield(lua, -2, "frames");

    push_locals(lua, error, false);
    lua_setfield(lua, -2, "locals");
    push_locals(lua, error, true);
    lua_setfield(lua, -2, "outer_locals");
}

static int current_error(lua_State *lua) {
    const ScriptError *error = timeline_error(tools_of(lua)->timeline);
    if (error) push_error(lua, error);
    return error != NULL;
}

static int about(lua_State *lua) {
    const Sim *sim = bridge_sim(lua);
    const SimOptions *options = sim_options(sim);

    lua_newtable(lua);
    table_set_integer(lua, "seed", options->seed);
    table_set_text(lua, "first_file", options->main);
    table_set_text(lua, "folder_name", options->name);
    table_set_flag(lua, "is_on_disk", files_folder(options->files) != NULL);
    if (tools_of(lua)->host_keys) table_set_text(lua, "host_keys", tools_of(lua)->host_keys);
    return 1;
}

static int eval(lua_State *lua) {
    Timeline *timeline = tools_of(lua)->timeline;
    timeline_apply(timeline, &(Event){.type = EVENT_EVAL, .text = luaL_checkstring(lua, 1)});

    const EvalResult *result = timeline_eval_result(timeline);
    if (result->error) {
        lua_pushnil(lua);
        push_error(lua, result->error);
        return 2;
    }

    lua_pushlstring(lua, buffer_text(&result->text), result->text.size);
    return 1;
}

static int inspect(lua_State *lua) {
    InspectQuery queries[QUERY_LIMIT];
    size_t count = 0;
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);

    // The stack: 1 the list, 2 a query, then its 3 path, 4 limit and 5 with_methods.
    while (count < QUERY_LIMIT && lua_rawgeti(lua, 1, (lua_Integer)count + 1) == LUA_TTABLE) {
        lua_getfield(lua, 2, "path");
        lua_getfield(lua, 2, "limit");
        lua_getfield(lua, 2, "with_methods");
        luaL_checktype(lua, 3, LUA_TSTRING);
        queries[count++] = (InspectQuery){
            .path = lua_tostring(lua, 3),
            .limit = (int)lua_tointeger(lua, 4),
            .with_methods = lua_toboolean(lua, 5),
        };
        lua_settop(lua, 1);
    }

    Buffer *answers = &tools_of(lua)->answers;
    if (bridge_has_game(lua) && sim_inspect(bridge_sim(lua), queries, count, answers)) {
        const char *data = answers->data;
        if (value_decode(lua, &data, data + answers->size)) return 1;
    }

    lua_newtable(lua);
    return 1;
}

static int want_ticks(lua_State *lua) {
    tools_of(lua)->wants_ticks = lua_toboolean(lua, 1);
    return 0;
}

static int measurements(lua_State *lua) {
    const Tools *tools = tools_of(lua);
    SimStats stats = sim_stats(bridge_sim(lua));

    // What the ticks took beyond the sim's own phases went on keeping history.
    double history = tools->timings.ticks;
    lua_createtable(lua, 0, 12);
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++) {
        table_set_number(lua, sim_phase_name(phase), tools->phases[phase]);
        history -= tools->phases[phase];
    }
    table_set_number(lua, "history", fmax(0, history));

    table_set_number(lua, "render", tools->timings.render);
    table_set_number(lua, "frame", tools->timings.frame);
    table_set_integer(lua, "ticks", tools->ticks);
    table_set_integer(lua, "bodies", (lua_Integer)stats.bodies);
    table_set_integer(lua, "memory", (lua_Integer)stats.memory);
    table_set_integer(lua, "history_memory", (lua_Integer)timeline_status(tools->timeline).memory);
    return 1;
}

static int profile(lua_State *lua) {
    script_profile(sim_script(bridge_sim(lua)), lua_toboolean(lua, 1));
    return 0;
}

static int costs(lua_State *lua) {
    size_t count = 0;
    const ScriptCost *all = script_costs(sim_script(bridge_sim(lua)), &count);

    lua_newtable(lua);
    for (size_t i = 0; i < count && i < COST_LIMIT; i++) {
        push_place(lua, all[i].file, all[i].line, all[i].function);
        table_set_number(lua, "seconds", all[i].seconds);
        table_append(lua, -2);
    }
    return 1;
}

void bridge_open_scene(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"error", current_error}, {"about", about},           {"eval", eval},
        {"inspect", inspect},     {"want_ticks", want_ticks}, {"measurements", measurements},
        {"profile", profile},     {"costs", costs},           {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
