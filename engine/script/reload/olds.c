// The baseline is two lists, so each reload makes its own index to them.
#include "script/reload/olds.h"

#include "script/program/baseline.h"
#include "script/vm/serial.h"

#include <assert.h>

// Pops the object, and returns its place.
static uint32_t index_object(Reload *reload) {
    uint32_t place = numbering_add(&reload->place_of, direct_address(reload->lua, -1));
    assert(place == reload->old_objects.count);
    *ARRAY_PUSH(reload->old_objects) = (OldObject){0};
    direct_pop(reload->lua, 1);
    return place;
}

void reload_push_olds(Reload *reload) {
    lua_State *lua = reload->lua;
    reload->olds = lua_gettop(lua) + 1;
    reload->baselines = reload->olds + 1;
    slot_push(lua, SLOT_BASELINE);
    lua_getfield(lua, -1, "objects");
    lua_getfield(lua, -2, "copies");
    lua_remove(lua, -3);

    *ARRAY_PUSH(reload->old_objects) = (OldObject){0};
    for (lua_Integer place = 1; direct_geti(lua, reload->olds, place) != LUA_TNIL; place++)
        index_object(reload);
    direct_pop(lua, 1);
}

uint32_t reload_add_old(Reload *reload, int old) {
    lua_State *lua = reload->lua;
    lua_pushvalue(lua, old);
    uint32_t place = index_object(reload);
    lua_rawseti(lua, reload->baselines, place);
    lua_pushvalue(lua, old);
    lua_rawseti(lua, reload->olds, place);
    return place;
}

uint32_t reload_find_old(Reload *reload, int old) {
    lua_State *lua = reload->lua;
    uint32_t place = reload_place_of(reload, old);
    if (place || !reload->is_rehearsal) return place;

    // The baseline may lack what a module made when it was first required during play.
    if (serial_of(lua, old) < vm_of(lua)->first_scene_serial) return 0;
    baseline_push_copy(lua, old);
    return reload_add_old(reload, old);
}

uint32_t reload_find_or_add_old(Reload *reload, int old) {
    uint32_t place = reload_find_old(reload, old);
    if (place) return place;
    lua_newtable(reload->lua);
    return reload_add_old(reload, old);
}

// It is read late, when the copy is about to be compared and so has to be fetched anyway.
uint32_t reload_old_birth(Reload *reload, uint32_t place) {
    OldObject *old = reload_old(reload, place);
    if (old->birth) return old->birth;

    direct_geti(reload->lua, reload->baselines, place);
    old->birth = (uint32_t)direct_serial(reload->lua, -1);
    direct_pop(reload->lua, 1);
    return old->birth;
}

void reload_push_baseline(Reload *reload, int old) {
    lua_State *lua = reload->lua;
    lua_rawgeti(lua, reload->baselines, reload_find_or_add_old(reload, lua_absindex(lua, old)));
}
