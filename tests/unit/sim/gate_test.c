// The API gate, on a type of entity and a module that have one of each sort of gated row.
#include "script/program.h"
#include "sim/entities/entity.h"
#include "sim/game/game.h"
#include "sim/game/module.h"
#include "sim/game/run.h"
#include "unit.h"

#include <string.h>

typedef struct Probe {
    const ObjectType *type;
    uint8_t own_api;
    double grip;
    bool fancy;
} Probe;

static int api_of_fancy(lua_State *lua, int value) {
    return lua_isboolean(lua, value) ? 2 : 1;
}

static const Field PROBE_FIELDS[] = {
    {"grip", FIELD_NUMBER, offsetof(Probe, grip), 0, 1, .since = 2},
    {"fancy", FIELD_BOOLEAN, offsetof(Probe, fancy), .since = 2, .api_of_value = api_of_fancy},
    {0},
};

static void get_field(lua_State *lua, int index, int field) {
    field_push(lua, &PROBE_FIELDS[field], lua_touserdata(lua, index));
}

static void set_field(lua_State *lua, int index, int field, int value) {
    field_store(lua, &PROBE_FIELDS[field], lua_touserdata(lua, index), value);
}

static const ObjectType PROBE_TYPE = {
    .name = "probe",
    .size = sizeof(Probe),
    .user_values = 1,
    .fields = PROBE_FIELDS,
    .get = get_field,
    .set = set_field,
    .own_api = offsetof(Probe, own_api),
};

static int make_probe(lua_State *lua) {
    object_new(lua, &PROBE_TYPE);
    entity_assign_all(lua, -1, 1);
    return 1;
}

// The engine's value, whatever the gate shows.
static int real_grip(lua_State *lua) {
    lua_pushnumber(lua, ((const Probe *)lua_touserdata(lua, 1))->grip);
    return 1;
}

// set_api(level, probe)
static int set_api(lua_State *lua) {
    Settings *settings = &game_of(lua)->settings;
    int old_api = settings->api;
    settings->api = (int)lua_tointeger(lua, 1);
    if (lua_isuserdata(lua, 2)) entity_follow_scene_api(lua, 2, old_api);
    return 0;
}

static int lend(lua_State *lua) {
    static const Method METHODS[] = {{"peek", real_grip, .since = 2}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"probe", make_probe}, {"real_grip", real_grip}, {"set_api", set_api}, {0}};
    static const Field SETTINGS[] = {
        {"loudness", FIELD_NUMBER, offsetof(Settings, volume), 0, 1, .since = 2}, {0}};
    static const char *const CALLBACKS[] = {"update", NULL};
    static const Module STRICT = {"strict", FUNCTIONS, SETTINGS};
    static const Module OPEN = {"open", FUNCTIONS, SETTINGS, .callbacks = CALLBACKS};
    entity_register(lua, &PROBE_TYPE, METHODS);

    script_push_globals(lua);
    luaL_setfuncs(lua, FUNCTIONS, 0);
    module_push(lua, &STRICT);
    lua_setfield(lua, -2, "strict");
    module_push(lua, &OPEN);
    lua_setfield(lua, -2, "open");
    return 0;
}

// Runs a line in a new scene, and compares its results as the console shows them.
static void check(const char *line, const char *expected) {
    Failure failure;
    Files *files = files_create((FileSource){.folder = TEST_FOLDER});
    SimOptions options = {.files = files, .main = "empty.lua", .threads = 1};
    Sim *sim = sim_create(&options, &failure);
    assert_true(sim_start(sim, 0));
    assert_true(game_run(sim, lend, NULL, 0));

    if (!sim_apply(sim, &(Event){EVENT_EVAL, .text = line}))
        fail_msg("%s", sim_error(sim)->message);
    assert_string_equal(buffer_text(&sim_output(sim)->results_text), expected);
    sim_destroy(sim);
    files_destroy(files);
}

static void a_gated_field_is_the_scenes_own_below_its_level(void **state) {
    (void)state;
    check("local p = probe { grip = 7, fancy = 'no' } p.grip = p.grip + 1 "
          "return p.grip, p.fancy, p.peek, real_grip(p)",
          "8, \"no\", nil, 0.0");
    check("set_api(2) local p = probe { grip = 0.5 } return p:peek(), p.fancy", "0.5, false");
}

static void a_new_value_raises_the_level_of_its_entity_alone(void **state) {
    (void)state;
    check("return probe { grip = 0.5, fancy = true }:peek(), probe {}.peek", "0.5, nil");
    check("local p = probe { grip = 0.25, fancy = 'no' } p.fancy = true return p:peek(), p.fancy",
          "0.25, true");
}

static void a_rising_level_takes_the_values_that_suit(void **state) {
    (void)state;
    check("local p = probe { grip = 0.5 } set_api(2, p) return p:peek()", "0.5");
    check("local p = probe { grip = 7 } set_api(2, p) local new = p.grip "
          "set_api(1, p) return new, p.grip",
          "0.0, 7");
}

static void an_entity_keeps_the_level_of_a_field_that_it_was_given(void **state) {
    (void)state;
    check("set_api(2) local p, q = probe { grip = 0.5 }, probe {} set_api(1, p) "
          "return p:peek(), q.grip",
          "0.5, nil");
}

static void a_new_setting_gives_way_to_what_a_scene_could_have_put_there(void **state) {
    (void)state;
    check("strict.loudness = 0.5 return audio.volume", "0.5");
    check("function strict.loudness() return 3 end return strict.loudness()", "3");
    check("local before = open.loudness open.loudness = 0.5 "
          "return before, open.loudness, audio.volume",
          "nil, 0.5, 1.0");
    check("set_api(2) open.loudness = 0.5 return audio.volume", "0.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gated_field_is_the_scenes_own_below_its_level),
        cmocka_unit_test(a_new_value_raises_the_level_of_its_entity_alone),
        cmocka_unit_test(a_rising_level_takes_the_values_that_suit),
        cmocka_unit_test(an_entity_keeps_the_level_of_a_field_that_it_was_given),
        cmocka_unit_test(a_new_setting_gives_way_to_what_a_scene_could_have_put_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
