// Keeps each object's serial in the word before it, and finds that word again from a Lua value.
#include "script/vm/serial.h"

#include "script/internals.h"
#include "script/vm/state.h"

// The serial comes before the object. Heap blocks are 16-byte aligned, so an address that is not
// belongs to a numbered object.
enum { PREFIX = sizeof(uint64_t) };

static bool is_numbered_type(size_t type) {
    return type >= LUA_TTABLE && type <= LUA_TTHREAD;
}

// Lua answers a refusal by collecting and asking again. Refused twice it would raise an error that
// pcall can catch and that names no line, so the run ends here.
static void *refuse(Script *script, size_t size) {
    lua_State *thread = script->watchdog.thread;
    if (thread && script->refused_size == size) script_stop_for_memory(thread);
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
    if (!result) return refuse(vm->script, new_size);

    // Collecting may shrink a stack or the string table between the two requests.
    if (!block || new_size > old_size) vm->script->refused_size = 0;
    if (!numbered) return result;

    *result = vm->next_serial++;
    return result + 1;
}

uint64_t *serial_of_value(const TValue *value) {
    if (!iscollectable(value) || ttisstring(value)) return NULL;
    // A coroutine's block starts with its extra space.
    void *block = ttisthread(value) ? lua_getextraspace(thvalue(value)) : gcvalue(value);
    return serial_of_block(block);
}

uint64_t *serial_at(lua_State *lua, int index) {
    bool is_absent = index > 0 && lua->ci->func + index >= lua->top;
    return is_absent ? NULL : serial_of_value(value_at(lua, index));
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
