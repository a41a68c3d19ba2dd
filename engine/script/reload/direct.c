// A table has an array part, and a hash part of nodes. A slot of either may be empty.
#include "script/reload/direct.h"

enum { LEAF_SLOT_LIMIT = 32 };

// NULL unless the value is a small table without a metatable.
static inline const Table *small_table(lua_State *lua, int index) {
    const TValue *value = value_at(lua, index);
    if (!ttistable(value)) return NULL;
    const Table *table = hvalue(value);
    bool is_small = array_part_size(table) + (size_t)sizenode(table) <= LEAF_SLOT_LIMIT;
    return is_small && !table->metatable ? table : NULL;
}

static inline bool is_object_tag(int tag) {
    return novariant(tag) >= LUA_TTABLE;
}

bool direct_is_leaf(lua_State *lua, int index) {
    const Table *table = small_table(lua, index);
    if (!table) return false;

    for (size_t i = 0, size = array_part_size(table); i < size; i++)
        if (is_object_tag(rawtt(&table->array[i]))) return false;

    for (const Node *node = table->node, *end = node + sizenode(table); node < end; node++) {
        if (isempty(gval(node))) continue;
        if (is_object_tag(rawtt(gval(node))) || is_object_tag(keytt(node))) return false;
    }
    return true;
}

// Whether two values or keys, which have this tag, are the same and no object.
static inline bool are_same_plain(int tag, Value a, Value b) {
    if (tag == LUA_VNUMINT) return a.i == b.i;
    if (tag == ctb(LUA_VSHRSTR)) return a.gc == b.gc;
    if (is_object_tag(tag)) return false;
    return luaV_rawequalobj((&(TValue){.value_ = a, .tt_ = (lu_byte)tag}),
                            (&(TValue){.value_ = b, .tt_ = (lu_byte)tag}));
}

static inline bool slots_are_twins(const TValue *a, const TValue *b) {
    if (isempty(a)) return isempty(b);
    return rawtt(a) == rawtt(b) && are_same_plain(rawtt(a), val_(a), val_(b));
}

static inline bool nodes_are_twins(const Node *a, const Node *b) {
    if (!slots_are_twins(gval(a), gval(b))) return false;
    if (isempty(gval(a))) return true;
    return keytt(a) == keytt(b) && are_same_plain(keytt(a), keyval(a), keyval(b));
}

bool direct_are_twins(lua_State *lua, int a, int b) {
    const Table *first = small_table(lua, a);
    const Table *second = small_table(lua, b);
    if (!first || !second) return false;
    size_t size = array_part_size(first);
    if (size != array_part_size(second) || sizenode(first) != sizenode(second)) return false;

    for (size_t i = 0; i < size; i++)
        if (!slots_are_twins(&first->array[i], &second->array[i])) return false;
    for (int i = 0; i < sizenode(first); i++)
        if (!nodes_are_twins(gnode(first, i), gnode(second, i))) return false;
    return true;
}
