// A ring of the latest vecs, so that those which are already dead can be used again at once.
//
// Most vecs are the steps of an expression, and never leave the stack. Left to the collector they
// would each cost an allocation and a sweep, and make it mark the whole heap again sooner. Lua
// flags a userdata when it is stored anywhere else (cmake/lua/6-escapes.patch), and at the end of
// each lap we flag those that are still on the stack. One that has no flag a lap later is
// unreachable.
//
// They are all ordinary objects: the collector frees whichever the ring forgets.
#include "script/direct.h"
#include "script/vm/serial.h"
#include "script/vm/state.h"

#include <assert.h>

// Searching a deeper stack would cost more than a lap saves.
enum { SEARCHED_STACK_LIMIT = 16 * NURSERY_SIZE };

static void forget_all(lua_State *lua, Nursery *nursery) {
    G(lua)->nurseryowner = lua;
    nursery->count = nursery->next = 0;
}

static void start_lap(lua_State *lua, Nursery *nursery) {
    nursery->next = 0;
    if (lua->top - lua->stack > SEARCHED_STACK_LIMIT) {
        forget_all(lua, nursery);
        return;
    }
    for (StkId slot = lua->stack; slot < lua->top; slot++) markescaped(s2v(slot));
}

// The new object has the serial that an allocation would have given it.
static Udata *reuse(Vm *vm, Udata *object, size_t size) {
    assert(object->len == size);
    *serial_of_block(object) = vm->next_serial++;
    return object;
}

static Udata *allocate(lua_State *lua, size_t size) {
    luaC_checkGC(lua);
    return luaS_newudata(lua, size, 0);
}

Udata *nursery_take(lua_State *lua, size_t size) {
    // The tools and the tests have plain Lua states.
    if (G(lua)->frealloc != serial_allocate) return allocate(lua, size);

    Vm *vm = G(lua)->ud;
    Nursery *nursery = &vm->nursery;
    if (G(lua)->nurseryowner != lua) forget_all(lua, nursery);
    if (nursery->next == NURSERY_SIZE) start_lap(lua, nursery);

    unsigned place = nursery->next;
    bool is_dead = place < nursery->count && !testbit(nursery->ring[place]->marked, ESCAPEDBIT);
    Udata *object = is_dead ? reuse(vm, nursery->ring[place], size) : allocate(lua, size);

    nursery->ring[place] = object;
    nursery->next = place + 1;
    if (nursery->count == place) nursery->count++;
    return object;
}
