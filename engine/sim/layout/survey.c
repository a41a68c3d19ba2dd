#include "sim/layout/survey.h"

#include "sim/game/game.h"

Surveyor survey_begin(ScriptRerun *rerun) {
    lua_State *lua = rerun->lua;
    slot_push(lua, SLOT_MADE);
    int made = lua_gettop(lua);
    size_t count = lua_rawlen(lua, made);
    for (size_t i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, made, (lua_Integer)i);
        script_rerun_identify(rerun, made + 1, 0);
    }
    lua_pop(lua, 1);

    Survey *survey = lua_newuserdatauv(lua, survey_size(count), 0);
    *survey = (Survey){0};
    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    return (Surveyor){.rerun = rerun, .survey = survey, .things = made + 1, .fields = made + 2};
}

void survey_add(const Surveyor *surveyor, Sort sort) {
    lua_State *lua = surveyor->rerun->lua;
    Survey *survey = surveyor->survey;
    uint32_t count = survey->starts[sort];
    slot_push(lua, SLOT_MADE);
    int made = lua_gettop(lua);
    int thing = made + 1;

    for (lua_Integer i = 1; lua_rawgeti(lua, made, i) != LUA_TNIL; i++, lua_settop(lua, made)) {
        if (thing_sort(lua, thing) != sort || !thing_is_alive(lua, thing)) continue;
        script_poll(lua);
        lua_rawgeti(lua, made, -i);
        const Provenance *provenance = lua_touserdata(lua, -1);
        survey->items[count++] =
            thing_sign(surveyor->rerun, thing, provenance ? *provenance : (Provenance){0});
        lua_rawseti(lua, surveyor->fields, count);
        lua_pushvalue(lua, thing);
        lua_rawseti(lua, surveyor->things, count);
    }
    lua_settop(lua, made - 1);
    survey->starts[sort + 1] = count;
}

void survey_keep(lua_State *lua) {
    game_of(lua)->layout.survey = lua_touserdata(lua, -2);
    slot_set(lua, SLOT_LAYOUT, "things");
    slot_set(lua, SLOT_LAYOUT, "survey");
}

void survey_record(ScriptRerun *rerun) {
    lua_State *lua = rerun->lua;
    Surveyor surveyor = survey_begin(rerun);
    const uint32_t *starts = surveyor.survey->starts;
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        survey_add(&surveyor, sort);
        for (uint32_t i = starts[sort]; i < starts[sort + 1]; i++, lua_pop(lua, 1)) {
            lua_rawgeti(lua, surveyor.things, i + 1);
            script_rerun_identify(rerun, lua_gettop(lua), lua_gettop(lua));
        }
    }
    lua_pop(lua, 1);
    survey_keep(lua);
}
