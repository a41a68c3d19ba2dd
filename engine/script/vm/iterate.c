// A traversal goes through the keys that the table had when it began, and skips those that have
// gone. `pairs` keeps them in its iterator. `next` has no state of its own, so from its second step
// it keeps them in Vm.traversals.
//
// A step writes a key and its value to two slots of the stack, or nil to the first.
#include "script/vm/iterate.h"

#include "script/vm/keys.h"
#include "script/vm/state.h"

// The upvalues of an iterator. A sequence's has only two, with its length in place of a position.
// The others' end with a key list, or with a few keys and a nil.
enum { TABLE, POSITION, LENGTH = POSITION, KEYS };

static inline void give_entry(lua_State *lua, StkId results, const TValue *key,
                              const TValue *value) {
    setobj2s(lua, results, key);
    setobj2s(lua, results + 1, value);
}

// Returns from a C function the step that was written above the top.
static int return_step(lua_State *lua) {
    int count = ttisnil(s2v(lua->top)) ? 1 : 2;
    lua->top += count;
    return count;
}

// Steps to the first of the keys after `position` that is in the table, and returns its position.
static inline size_t step_keys(lua_State *lua, Table *table, Keys keys, size_t position,
                               StkId results) {
    while (position < keys.count) {
        const TValue *key = &keys.items[position++];
        const TValue *value = luaH_get(table, key);
        if (isempty(value)) continue;
        give_entry(lua, results, key, value);
        return position;
    }
    setnilvalue(s2v(results));
    return position;
}

// Position 0 is before the first key, where the key is nil.
static inline bool key_is_at(Keys keys, size_t position, const TValue *key) {
    if (position == 0) return ttisnil(key);
    if (position > keys.count || ttisnil(key)) return false;
    const TValue *there = &keys.items[position - 1];
    if (iscollectable(key) && iscollectable(there) && gcvalue(key) == gcvalue(there)) return true;
    return luaV_rawequalobj(there, key);
}

// The traversal of the table at index 1, as a place to read or to clear.
static TValue *traversal_entry(lua_State *lua) {
    return (TValue *)luaH_get(vm_of(lua)->traversals, value_at(lua, 1));
}

static void end_traversal(lua_State *lua) {
    TValue *entry = traversal_entry(lua);
    if (!isempty(entry)) setempty(entry);
}

static Keys begin_traversal(lua_State *lua, Table *table) {
    bool is_sequence;
    Table *list = keys_push_list(lua, table, keys_count(table, &is_sequence));
    Table *traversals = vm_of(lua)->traversals;
    luaH_set(lua, traversals, value_at(lua, 1), value_at(lua, -1));
    luaC_barrierback(lua, obj2gco(traversals), value_at(lua, -1));
    return keys_of_list(list);
}

static int next_from_start(lua_State *lua, Table *table) {
    end_traversal(lua);
    TValue key;
    const TValue *value = keys_first(lua, table, &key);
    if (value)
        give_entry(lua, lua->top, &key, value);
    else
        setnilvalue(s2v(lua->top));
    return return_step(lua);
}

static int ordered_next(lua_State *lua) {
    ptrdiff_t arguments = lua->top - lua->ci->func - 1;
    if (arguments < 1 || !ttistable(value_at(lua, 1))) luaL_checktype(lua, 1, LUA_TTABLE);
    Table *table = hvalue(value_at(lua, 1));
    if (arguments < 2 || ttisnil(value_at(lua, 2))) return next_from_start(lua, table);

    // Usually the key is where the last step left off. If it is not in the list at all, begin
    // again.
    Vm *vm = vm_of(lua);
    TValue key = *value_at(lua, 2);
    const TValue *entry = traversal_entry(lua);
    Keys keys = isempty(entry) ? (Keys){0} : keys_of_list(hvalue(entry));
    size_t position = vm->traversal_position;
    if (!key_is_at(keys, position, &key)) {
        position = keys_search(keys, &key);
        if (!key_is_at(keys, position, &key)) {
            keys = begin_traversal(lua, table);
            position = key_is_at(keys, 1, &key) ? 1 : keys_search(keys, &key);
        }
    }

    vm->traversal_position = step_keys(lua, table, keys, position, lua->top);
    if (ttisnil(s2v(lua->top))) end_traversal(lua);
    return return_step(lua);
}

static inline void step_sequence(lua_State *lua, Table *table, lua_Integer last, lua_Integer length,
                                 StkId results) {
    while (last >= 0 && last < length) {
        const TValue *value = luaH_getint(table, ++last);
        if (isempty(value)) continue;
        setivalue(s2v(results), last);
        setobj2s(lua, results + 1, value);
        return;
    }
    setnilvalue(s2v(results));
}

// Steps an iterator of `pairs`. False if the arguments, a table and a key, are not those of its own
// traversal.
static inline bool step_pairs(lua_State *lua, CClosure *iterator, StkId arguments, StkId results) {
    TValue *state = iterator->upvalue;
    const TValue *key = s2v(arguments + 1);
    if (!ttistable(s2v(arguments)) || hvalue(s2v(arguments)) != hvalue(&state[TABLE])) return false;
    Table *table = hvalue(&state[TABLE]);

    if (iterator->nupvalues == KEYS) {
        lua_Integer last = ttisinteger(key) ? ivalue(key) : 0;
        if (!ttisinteger(key) && !ttisnil(key)) luaV_tointeger(key, &last, F2Ieq);
        step_sequence(lua, table, last, ivalue(&state[LENGTH]), results);
        return true;
    }

    Keys keys = iterator->nupvalues == KEYS + 1 && ttistable(&state[KEYS])
                    ? keys_of_list(hvalue(&state[KEYS]))
                    : (Keys){.items = &state[KEYS], .count = (size_t)iterator->nupvalues - KEYS};
    size_t position = (size_t)ivalue(&state[POSITION]);
    if (!key_is_at(keys, position, key)) return false;
    setivalue(&state[POSITION], (lua_Integer)step_keys(lua, table, keys, position, results));
    return true;
}

static int call_iterator(lua_State *lua) {
    lua_settop(lua, 2);
    StkId function = lua->ci->func;
    bool has_stepped = step_pairs(lua, clCvalue(s2v(function)), function + 1, lua->top);
    return has_stepped ? return_step(lua) : ordered_next(lua);
}

// False at the end, where __index may have more to say.
static bool step_ipairs(lua_State *lua, StkId arguments, StkId results) {
    if (!ttistable(s2v(arguments)) || !ttisinteger(s2v(arguments + 1))) return false;
    Table *table = hvalue(s2v(arguments));
    lua_Integer index = intop(+, ivalue(s2v(arguments + 1)), 1);
    const TValue *value = luaH_getint(table, index);
    if (isempty(value)) return false;

    setivalue(s2v(results), index);
    setobj2s(lua, results + 1, value);
    return true;
}

// Lua calls this for each step of a `for`, whose slots are the iterator, its two arguments, a value
// to close, and the loop's variables.
static int step_loop(lua_State *lua, StkId loop) {
    const TValue *iterator = s2v(loop);
    if (ttisCclosure(iterator) && clCvalue(iterator)->f == call_iterator)
        return step_pairs(lua, clCvalue(iterator), loop + 1, loop + 4);
    if (ttislcf(iterator) && fvalue(iterator) == vm_of(lua)->ipairs_iterator)
        return step_ipairs(lua, loop + 1, loop + 4);
    return false;
}

// Pushes an iterator for the table at index 1, with room for `keys` more upvalues. They need no
// barrier until the collector's next step.
static TValue *push_iterator(lua_State *lua, size_t position, size_t keys) {
    CClosure *iterator = luaF_newCclosure(lua, (int)(KEYS + keys));
    iterator->f = call_iterator;
    setobj(lua, &iterator->upvalue[TABLE], value_at(lua, 1));
    setivalue(&iterator->upvalue[POSITION], (lua_Integer)position);
    for (size_t i = 0; i < keys; i++) setnilvalue(&iterator->upvalue[KEYS + i]);

    setclCvalue(lua, s2v(lua->top), iterator);
    lua->top++;
    return &iterator->upvalue[KEYS];
}

static int finish_pairs(lua_State *lua, int status, lua_KContext context) {
    (void)lua;
    (void)status;
    (void)context;
    return 3;
}

static int ordered_pairs(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_callk(lua, 1, 3, 0, finish_pairs);
        return 3;
    }

    luaL_checktype(lua, 1, LUA_TTABLE);
    luaC_checkGC(lua);
    Table *table = hvalue(value_at(lua, 1));
    bool is_sequence;
    size_t count = keys_count(table, &is_sequence);
    if (is_sequence) {
        push_iterator(lua, count, 0);
    } else if (count <= KEYS_FEW) {
        keys_sort(lua, table, push_iterator(lua, 0, count + 1));
    } else {
        Table *list = keys_push_list(lua, table, count);
        sethvalue(lua, push_iterator(lua, 0, 1), list);
    }

    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

static void clear(Table *table) {
    for (int i = 0; i < allocsizenode(table); i++) setempty(gval(gnode(table, i)));
}

void order_forget(lua_State *lua) {
    clear(vm_of(lua)->key_lists);
    clear(vm_of(lua)->traversals);
}

// Makes a table that lives as long as the state. `mode` is its own __mode field, or NULL.
static Table *new_root(lua_State *lua, const char *mode, Table *metatable) {
    lua_newtable(lua);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
    Table *table = hvalue(value_at(lua, -1));
    table->metatable = metatable;
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return table;
}

void iterate_open(lua_State *lua) {
    Vm *vm = vm_of(lua);
    Table *weak_keys = new_root(lua, "k", NULL);
    vm->weak_values = new_root(lua, "v", NULL);
    vm->key_lists = new_root(lua, NULL, weak_keys);
    vm->traversals = new_root(lua, NULL, weak_keys);

    // ipairs(0) returns its iterator first.
    lua_getfield(lua, -1, "ipairs");
    lua_pushinteger(lua, 0);
    lua_call(lua, 1, 1);
    vm->ipairs_iterator = lua_tocfunction(lua, -1);
    lua_pop(lua, 1);

    static const luaL_Reg functions[] = {{"pairs", ordered_pairs}, {"next", ordered_next}, {0}};
    luaL_setfuncs(lua, functions, 0);
    G(lua)->iterate = step_loop;
}
