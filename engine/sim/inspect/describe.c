#include "sim/inspect/describe.h"

#include "script/inspect.h"
#include "sim/entities/entity.h"

#include <string.h>

void inspect_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text) {
    static const char *const MAIN_FIELDS[] = {"pos", "vel", "radius", "a", "b", "length"};
    const ObjectType *type = object_type(lua, index);
    script_describe(lua, index, depth, size, text);
    if (!type || !type->fields) return;
    entity_push_all(lua, index);
    for (const Field *field = type->fields; field->name; field++) {
        bool is_main = false;
        for (size_t i = 0; i < COUNT_OF(MAIN_FIELDS); i++)
            is_main |= strcmp(field->name, MAIN_FIELDS[i]) == 0;
        if (is_main) continue;
        lua_pushnil(lua);
        lua_setfield(lua, -2, field->name);
    }
    buffer_append_text(text, " ");
    script_describe(lua, -1, depth, size, text);
    lua_pop(lua, 1);
}
