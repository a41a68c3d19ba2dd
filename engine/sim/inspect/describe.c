#include "sim/inspect/describe.h"

#include "script/inspect.h"
#include "sim/entities/entity.h"

#include <string.h>

static bool is_main_field(const char *name) {
    static const char *const MAIN_FIELDS[] = {"pos", "vel", "radius", "shape", "a", "b", "length"};
    for (size_t i = 0; i < COUNT_OF(MAIN_FIELDS); i++)
        if (strcmp(name, MAIN_FIELDS[i]) == 0) return true;
    return false;
}

void inspect_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text) {
    index = lua_absindex(lua, index);
    const ObjectType *type = object_type(lua, index);
    script_describe(lua, index, depth, size, text);
    if (!type || !type->fields) return;

    // All the scene's own fields are shown, but only the main ones of the engine's.
    int api = entity_api(lua, index);
    entity_push_all(lua, index);
    for (const Field *field = type->fields; field->name; field++) {
        if (field->since > api || is_main_field(field->name)) continue;
        lua_pushnil(lua);
        lua_setfield(lua, -2, field->name);
    }

    buffer_append_text(text, " ");
    script_describe(lua, -1, depth, size, text);
    lua_pop(lua, 1);
}
