#include "script/state.h"

void reload_free(Reload *reload) {
    (void)reload;
}

void script_reload(lua_State *lua) {
    script_raise(lua, "reloading is not built yet");
}

const ScriptNote *script_notes(const Script *script, size_t *count) {
    *count = script->notes.count;
    return script->notes.items;
}
