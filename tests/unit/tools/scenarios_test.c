// Runs the Lua files in scenarios/, which use the tools as a person would.
#include "fake_window.h"
#include "platform/headless.h"
#include "unit.h"

#include <lauxlib.h>
#include <lualib.h>

static void run_scenarios(void **state) {
    Failure failure;
    void *folder = NULL;
    Headless *headless = headless_open(&failure);
    if (!headless) fail_msg("%s", failure.message);
    assert_int_equal(unit_enter_empty_folder(&folder), 0);
    Renderer *renderer = render_create();
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_int_equal(luaL_loadfile(lua, TEST_FOLDER "/harness.lua"), LUA_OK);
    fake_window_push_opener(lua, renderer);
    lua_pushstring(lua, *state);
    bool has_passed = lua_pcall(lua, 2, 0, 0) == LUA_OK;
    if (!has_passed) print_error("%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    render_destroy(renderer);
    headless_close(headless);
    assert_int_equal(unit_remove_folder(&folder), 0);
    assert_true(has_passed);
}

#define SCENARIOS(name)                                                                            \
    { name, run_scenarios, .initial_state = TEST_FOLDER "/scenarios/" name ".lua" }

// Another file of scenarios may be named instead, by its absolute path.
int main(int count, char **arguments) {
    const struct CMUnitTest named[] = {cmocka_unit_test_prestate(run_scenarios, arguments[1])};
    const struct CMUnitTest all[] = {
        SCENARIOS("errors"),   SCENARIOS("timeline"), SCENARIOS("console"),  SCENARIOS("inspector"),
        SCENARIOS("sliders"),  SCENARIOS("together"), SCENARIOS("shapes"),   SCENARIOS("asking"),
        SCENARIOS("controls"), SCENARIOS("moving"),   SCENARIOS("debugger"),
    };
    return count > 1 ? cmocka_run_group_tests(named, NULL, NULL)
                     : cmocka_run_group_tests(all, NULL, NULL);
}
