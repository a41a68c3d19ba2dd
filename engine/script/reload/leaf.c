// The one file of the reloader that knows how Lua lays out a table.
#include "script/reload/leaf.h"

#include <lobject.h>
#include <ltable.h>
#include <lvm.h>

enum { LEAF_SLOT_LIMIT = 32 };

// NULL unless the value is a small table without a metatable.
static Table *small_table(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return NULL;
    Table *table = (Table *)lua_topointer(lua, index);
    bool is_small = luaH_realasize(table) + (unsigned)sizenode(table) <= LEAF_SLOT_LIMIT;
    return is_small && !table->metatable ? table : NULL;
}

// The number of entries, or -1 if any key or value is an object.
static int count_plain_entries(const Table *table) {
    int count = 0;
    for (unsigned i = 0, size = luaH_realasize(table); i < size; i++) {
        if (ttype(&table->array[i]) >= LUA_TTABLE) return -1;
        count += !isempty(&table->array[i]);
    }

    for (int i = 0; i < sizenode(table); i++) {
        const Node *node = gnode(table, i);
        if (isempty(gval(node))) continue;
        if (ttype(gval(node)) >= LUA_TTABLE || novariant(keytt(node)) >= LUA_TTABLE) return -1;
        count++;
    }
    return count;
}

bool leaf_test(lua_State *lua, int index) {
    const Table *table = small_table(lua, index);
    return table && count_plain_entries(table) >= 0;
}

static bool are_identical(const TValue *a, const TValue *b) {
    return rawtt(a) == rawtt(b) && luaV_rawequalobj(a, b);
}

bool leaves_are_equal(lua_State *lua, int a, int b) {
    const Table *first = small_table(lua, a);
    Table *second = small_table(lua, b);
    if (!first || !second) return false;
    int count = count_plain_entries(first);
    if (count < 0 || count != count_plain_entries(second)) return false;

    for (unsigned i = 0, size = luaH_realasize(first); i < size; i++) {
        const TValue *item = &first->array[i];
        if (!isempty(item) && !are_identical(item, luaH_getint(second, i + 1))) return false;
    }

    for (int i = 0; i < sizenode(first); i++) {
        const Node *node = gnode(first, i);
        if (isempty(gval(node))) continue;
        const TValue key = {.value_ = node->u.key_val, .tt_ = keytt(node)};
        if (!are_identical(gval(node), luaH_get(second, &key))) return false;
    }
    return true;
}
