#include "sim/game/slot.h"

void slot_reset(lua_State *lua, RegistrySlot slot) {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, -1 - (lua_Integer)slot);
}

int slot_get(lua_State *lua, RegistrySlot slot, const char *name) {
    slot_push(lua, slot);
    int type = lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    return type;
}

void slot_set(lua_State *lua, RegistrySlot slot, const char *name) {
    slot_push(lua, slot);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void slot_get_at(lua_State *lua, RegistrySlot slot, uint32_t index) {
    slot_push(lua, slot);
    lua_rawgeti(lua, -1, (lua_Integer)index + 1);
    lua_replace(lua, -2);
}

void slot_set_at(lua_State *lua, RegistrySlot slot, uint32_t index) {
    slot_push(lua, slot);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, (lua_Integer)index + 1);
    lua_pop(lua, 1);
}
