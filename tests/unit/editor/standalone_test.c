// This program links the editor alone: no test driver, no capture, and no giflib.
#include "tools/editor/bridge.h"
#include "unit.h"

static void a_gif_is_refused_without_a_film_maker(void **state) {
    (void)state;
    Tools *tools = tools_create(NULL, NULL, NULL);
    lua_State *lua = luaL_newstate();
    *(Tools **)lua_getextraspace(lua) = tools;
    lua_pushglobaltable(lua);
    bridge_open_system(lua);
    lua_settop(lua, 0);

    assert_int_equal(luaL_dostring(lua, "return gif_progress(), start_gif('a.gif', 0, 9)"), LUA_OK);
    assert_int_equal(lua_tointeger(lua, 1), 1);
    assert_false(lua_toboolean(lua, 2));
    assert_string_equal(lua_tostring(lua, 3), "this build of Orrery cannot make GIFs");

    lua_close(lua);
    tools_destroy(tools);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_gif_is_refused_without_a_film_maker)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
