// Keeps each object's serial in the word before it, and finds that word again from a Lua value.
#include "script/vm/serial.h"

#include "script/vm/state.h"

#include <string.h>

// The serial comes before the object. Heap blocks are 16-byte aligned, so an address that is not
// belongs to a numbered object.
enum { PREFIX = sizeof(uint64_t) };

static bool is_numbered_type(size_t type) {
    return type >= LUA_TTABLE && type <= LUA_TTHREAD;
}

// A lua_State starts with a few pointers, of which only its stack's can be to a plain block.
static bool is_stack_of(const lua_State *thread, const void *block) {
    const void *words[10];
    memcpy((void *)words, thread, sizeof words);
    for (size_t i = 0; block && i < COUNT_OF(words); i++)
        if (words[i] == block) return true;
    return false;
}

// Lua answers a refusal by collecting and asking again. Refused twice it would raise an error that
// pcall can catch and that names no line, so the run ends here. From 5.4.5 on, Lua asks only once
// to resize a stack, and that stack cannot be read meanwhile, so its refusal is left to Lua.
static void *refuse(Script *script, const void *block, size_t size) {
    lua_State *thread = script->watchdog.thread;
    if (thread && script->refused_size == size && !is_stack_of(thread, block))
        script_stop_for_memory(thread);
    script->refused_size = size;
    return NULL;
}

void *serial_allocate(void *context, void *block, size_t old_size, size_t new_size) {
    Vm *vm = context;
    if (new_size == 0) {
        size_t prefix = (uintptr_t)block & PREFIX;
        if (block) heap_free(vm->heap, (char *)block - prefix, old_size + prefix);
        return NULL;
    }

    // For a new block, Lua passes the type of object in place of the old size.
    bool numbered = !block && is_numbered_type(old_size);
    uint64_t *result = block ? heap_resize(vm->heap, block, old_size, new_size)
                             : heap_alloc(vm->heap, new_size + (numbered ? PREFIX : 0));
    if (!result) return refuse(vm->script, block, new_size);

    // Collecting may shrink a stack or the string table between the two requests.
    if (!block || new_size > old_size) vm->script->refused_size = 0;
    if (!numbered) return result;

    *result = vm->next_serial++;
    vm->newest_object = result + 1;
    return vm->newest_object;
}

void serial_calibrate(lua_State *lua) {
    Vm *vm = vm_of(lua);
    for (size_t values = 0; values < COUNT_OF(vm->userdata_offsets); values++) {
        char *payload = lua_newuserdatauv(lua, 1, (int)values);
        vm->userdata_offsets[values] = (size_t)(payload - (char *)vm->newest_object);
        lua_pop(lua, 1);
    }
}

// A userdata's header grows by a fixed step for each user value after the first.
static void *userdata_object(lua_State *lua, int index) {
    size_t values = 0;
    while (lua_getiuservalue(lua, index, (int)values + 1) != LUA_TNONE) {
        lua_pop(lua, 1);
        values++;
    }
    lua_pop(lua, 1);

    const size_t *offsets = vm_of(lua)->userdata_offsets;
    size_t offset = values ? offsets[1] + (values - 1) * (offsets[2] - offsets[1]) : offsets[0];
    return (char *)lua_touserdata(lua, index) - offset;
}

uint64_t *serial_at(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TFUNCTION:
        // A C function without upvalues is a bare pointer, not an object.
        if (lua_iscfunction(lua, index)) {
            if (!lua_getupvalue(lua, index, 1)) return NULL;
            lua_pop(lua, 1);
        }
        return (uint64_t *)lua_topointer(lua, index) - 1;
    case LUA_TTABLE: return (uint64_t *)lua_topointer(lua, index) - 1;
    case LUA_TUSERDATA: return (uint64_t *)userdata_object(lua, index) - 1;
    case LUA_TTHREAD: return (uint64_t *)lua_getextraspace(lua_tothread(lua, index)) - 1;
    default: return NULL;
    }
}

uint64_t serial_of(lua_State *lua, int index) {
    const uint64_t *serial = serial_at(lua, index);
    return serial ? *serial : 0;
}

uint64_t serial_shown(lua_State *lua, int index) {
    // Where 1.0 began to number a scene's objects. A scene may keep such a number, and so hash it.
    enum { FIRST_SHOWN = 0x114 };
    uint64_t serial = serial_of(lua, index) & ~SERIAL_STAGED;
    uint64_t first = vm_of(lua)->first_scene_serial;
    if (first > 0 && serial >= first) return serial - first + FIRST_SHOWN;

    // Those of the engine's objects that do not fit below it are set apart.
    return first > 0 && serial >= FIRST_SHOWN ? serial | UINT32_C(1) << 31 : serial;
}

uint64_t script_serial_mark(lua_State *lua) {
    return vm_of(lua)->next_serial;
}

void script_serial_rewind(lua_State *lua, uint64_t mark) {
    vm_of(lua)->next_serial = mark;
}
