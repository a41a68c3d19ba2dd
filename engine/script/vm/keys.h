// A table's keys in order, and the cache that saves sorting them again.
//
// A key list is a Lua table that never changes its keys, so an iterator can go on using one that
// the cache has replaced. Its values are weak: the collector leaves a gap where nothing else holds
// a key.
#pragma once

#include "script/internals.h"

#include <stdbool.h>

// Up to this many keys are quicker to sort than to cache.
enum { KEYS_FEW = 8 };

typedef struct Keys {
    TValue *items;
    size_t count;
} Keys;

// The first item of a list is the cache's own.
static inline Keys keys_of_list(const Table *list) {
    size_t size = array_part_size(list);
    return size > 0 ? (Keys){.items = list->array + 1, .count = size - 1} : (Keys){0};
}

// Counts a table's keys, and finds whether they are exactly 1 to that number.
size_t keys_count(const Table *table, bool *is_sequence);
// Writes them in order. `sorted` has room for them all.
void keys_sort(lua_State *lua, Table *table, TValue *sorted);
// Pushes the list of a table that has `count` keys.
Table *keys_push_list(lua_State *lua, Table *table, size_t count);
// Finds a table's first key, and returns its value; NULL if it has none.
const TValue *keys_first(lua_State *lua, Table *table, TValue *key);
// How many of the keys come no later than `key`.
size_t keys_search(Keys keys, const TValue *key);
