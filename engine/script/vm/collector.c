// Each reload leaves a copy of the top level's data as garbage. At its usual pace the collector
// would find that during some later reload, and meanwhile the heap would grow into fresh pages, so
// that one save took twice as long as another.
#include "script/vm/collector.h"

#include "script/internals.h"
#include "script/program.h"
#include "script/vm/state.h"

// Of Lua's basic steps. In play that is about 50,000 small tables, or 3 ms.
enum { STEPS_A_TICK = 64 };

void collector_defer(lua_State *lua) {
    // When reloads come on every tick, as from a slider, the usual pace has to keep up with them.
    Vm *vm = vm_of(lua);
    if (vm->deferred_cycles > 0) return;

    // A cycle that has begun has already marked some of what is about to be dropped.
    global_State *state = G(lua);
    vm->deferred_cycles = state->gcstate == GCSpause ? 1 : 2;
    vm->awaits_frame = true;

    size_t most = heap_limit(vm->heap) / 8;
    size_t credit = gettotalbytes(state) < most ? gettotalbytes(state) : most;
    luaE_setdebt(state, state->GCdebt - (l_mem)credit);
}

void script_collect_deferred(lua_State *lua) {
    Vm *vm = vm_of(lua);
    if (vm->deferred_cycles == 0) return;
    if (vm->awaits_frame || !lua_gc(lua, LUA_GCISRUNNING)) {
        vm->awaits_frame = false;
        return;
    }

    for (int step = 0; step < STEPS_A_TICK && vm->deferred_cycles > 0; step++)
        vm->deferred_cycles -= lua_gc(lua, LUA_GCSTEP, 0);
}
