// A table has an array part, and a hash part of nodes. A slot of either may be empty.
#include "script/reload/direct.h"

enum { LEAF_SLOT_LIMIT = 32 };

// NULL unless the value is a small table without a metatable.
static const Table *small_table(lua_State *lua, int index) {
    const TValue *value = value_at(lua, index);
    if (!ttistable(value)) return NULL;
    const Table *table = hvalue(value);
    bool is_small = array_part_size(table) + (size_t)sizenode(table) <= LEAF_SLOT_LIMIT;
    return is_small && !table->metatable ? table : NULL;
}

static bool holds_objects(const Table *table) {
    for (size_t i = 0, size = array_part_size(table); i < size; i++)
        if (ttype(&table->array[i]) >= LUA_TTABLE) return true;

    for (int i = 0; i < sizenode(table); i++) {
        const Node *node = gnode(table, i);
        if (isempty(gval(node))) continue;
        if (ttype(gval(node)) >= LUA_TTABLE || novariant(keytt(node)) >= LUA_TTABLE) return true;
    }
    return false;
}

bool direct_is_leaf(lua_State *lua, int index) {
    const Table *table = small_table(lua, index);
    return table && !holds_objects(table);
}

static inline bool are_identical(const TValue *a, const TValue *b) {
    if (isempty(a)) return isempty(b);
    if (rawtt(a) != rawtt(b)) return false;
    if (ttisinteger(a)) return ivalue(a) == ivalue(b);
    if (ttisshrstring(a)) return tsvalue(a) == tsvalue(b);
    return luaV_rawequalobj(a, b);
}

static bool nodes_are_identical(const Node *a, const Node *b) {
    if (!are_identical(gval(a), gval(b))) return false;
    const TValue key_a = {.value_ = keyval(a), .tt_ = keytt(a)};
    const TValue key_b = {.value_ = keyval(b), .tt_ = keytt(b)};
    return isempty(gval(a)) || are_identical(&key_a, &key_b);
}

bool direct_are_twins(lua_State *lua, int a, int b) {
    const Table *first = small_table(lua, a);
    const Table *second = small_table(lua, b);
    if (!first || !second || holds_objects(first)) return false;
    size_t size = array_part_size(first);
    if (size != array_part_size(second) || sizenode(first) != sizenode(second)) return false;

    for (size_t i = 0; i < size; i++)
        if (!are_identical(&first->array[i], &second->array[i])) return false;
    for (int i = 0; i < sizenode(first); i++)
        if (!nodes_are_identical(gnode(first, i), gnode(second, i))) return false;
    return true;
}
