// Runs the files in scenarios/ in a plain Lua state, where `launch` starts scenes on the fake host.
//
//     test("name", function()
//       local game = launch(source or { [path] = source }, { seconds =, megabytes =, traces = })
//     end)
#include "host.h"

#include <lualib.h>
#include <stdlib.h>

static Host *check_host(lua_State *lua) {
    return *(Host **)luaL_checkudata(lua, 1, "game");
}

// A failure is returned as nil and the report.
static int push_outcome(lua_State *lua, Host *host, bool succeeded, const char *text) {
    if (!succeeded) lua_pushnil(lua);
    lua_pushstring(lua, succeeded ? text : host_error(host));
    return succeeded ? 1 : 2;
}

static int game_write(lua_State *lua) {
    size_t size;
    const char *contents = luaL_checklstring(lua, 3, &size);
    host_write(check_host(lua), luaL_checkstring(lua, 2), contents, size);
    return 0;
}

static int game_delete(lua_State *lua) {
    host_delete(check_host(lua), luaL_checkstring(lua, 2));
    return 0;
}

static int game_start(lua_State *lua) {
    Host *host = check_host(lua);
    return push_outcome(lua, host, host_start(host), "");
}

static int game_reload(lua_State *lua) {
    Host *host = check_host(lua);
    bool succeeded = host_reload(host);
    return push_outcome(lua, host, succeeded, host_notes(host));
}

static int game_eval(lua_State *lua) {
    Host *host = check_host(lua);
    bool succeeded = host_eval(host, luaL_checkstring(lua, 2));
    return push_outcome(lua, host, succeeded, buffer_text(&host->result));
}

static int game_hash(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)host_hash(check_host(lua)));
    return 1;
}

static int game_output(lua_State *lua) {
    Host *host = check_host(lua);
    lua_pushstring(lua, buffer_text(&host->output));
    buffer_clear(&host->output);
    return 1;
}

static int game_error(lua_State *lua) {
    static const char *const kinds[] = {"runtime", "syntax", "time", "memory", "limit"};
    const ScriptError *error = script_error(check_host(lua)->script);
    lua_pushstring(lua, kinds[error->kind]);
    for (int i = 0; i < error->local_count; i++) {
        lua_pushfstring(lua, "; %s = %s", error->locals[i].name, error->locals[i].value);
        lua_concat(lua, 2);
    }
    return 1;
}

static int game_close(lua_State *lua) {
    host_destroy(check_host(lua));
    return 0;
}

static int game_new(lua_State *lua) {
    Host *host = host_create((size_t)luaL_optinteger(lua, 1, 64));
    host->seconds = luaL_optnumber(lua, 2, host->seconds);
    host->traces = lua_toboolean(lua, 3);
    *(Host **)lua_newuserdatauv(lua, sizeof(Host *), 0) = host;
    luaL_setmetatable(lua, "game");
    return 1;
}

static void run_scenarios(void **state) {
    static const luaL_Reg methods[] = {{"write", game_write},   {"start", game_start},
                                       {"reload", game_reload}, {"eval", game_eval},
                                       {"hash", game_hash},     {"output", game_output},
                                       {"error", game_error},   {"delete", game_delete},
                                       {"__gc", game_close},    {0}};
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_newmetatable(lua, "game");
    luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");
    int status = luaL_loadfile(lua, TEST_FOLDER "/harness.lua");
    lua_pushcfunction(lua, game_new);
    lua_pushstring(lua, *state);
    if (status != LUA_OK || lua_pcall(lua, 2, 0, 0) != LUA_OK)
        fail_msg("%s", lua_tostring(lua, status == LUA_OK ? -1 : -3));
    lua_close(lua);
}

#define SCENARIOS(name)                                                                            \
    { name, run_scenarios, .initial_state = TEST_FOLDER "/scenarios/" name ".lua" }

// Other files of scenarios may be named on the command line instead.
int main(int count, char **arguments) {
    if (count > 1) {
        const struct CMUnitTest named[] = {cmocka_unit_test_prestate(run_scenarios, arguments[1])};
        return cmocka_run_group_tests(named, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        SCENARIOS("sandbox"),          SCENARIOS("errors"),
        SCENARIOS("limits"),           SCENARIOS("reload_values"),
        SCENARIOS("reload_functions"), SCENARIOS("reload_modules"),
        SCENARIOS("reload_notes"),     SCENARIOS("reload_properties"),
        SCENARIOS("reload_refactors"), SCENARIOS("syntax_hints"),
        SCENARIOS("tables"),           SCENARIOS("libraries"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
