#include "sim/entities/made.h"

void made_note(lua_State *lua, int index) {
    const LayoutState *layout = &game_of(lua)->layout;
    if (!layout->is_noting) return;

    index = lua_absindex(lua, index);
    slot_push(lua, SLOT_MADE);
    lua_Integer position = (lua_Integer)lua_rawlen(lua, -1) + 1;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, position);

    Provenance *provenance = lua_newuserdatauv(lua, sizeof *provenance, 0);
    provenance->key = layout->key;
    game_callers(lua, provenance->callers, SIM_CALLER_LIMIT);
    lua_rawseti(lua, -2, -position);
    lua_pop(lua, 1);
}

uint64_t made_set_key(Game *game, uint64_t key) {
    uint64_t outer = game->layout.key;
    game->layout.key = key;
    return outer;
}

lua_Integer made_shown_id(lua_State *lua, uint64_t serial) {
    Sim *sim = sim_of(lua);
    uint64_t hidden = sim->game->layout.hidden;
    if (hidden == 0 || serial <= hidden) return (lua_Integer)serial;

    ShownIds *shown = &sim->shown_ids;
    shown->were_read = true;
    uint64_t ordinal = serial - hidden - 1;
    bool is_known = ordinal < shown->ids.count && shown->ids.items[ordinal];
    return (lua_Integer)(is_known ? shown->ids.items[ordinal] : serial);
}
