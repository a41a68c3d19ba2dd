// Sorts keys, reading Lua's tables directly. A table's slots are numbered through its array part
// and then its hash part.
#include "script/vm/keys.h"

#include "script/vm/state.h"

#include <string.h>

enum { INSERTION_SORT_LIMIT = 12 };

// In a list's first item: the table has gained keys since the list was made. Otherwise that item
// is how many keys at the start are known to have left the table.
enum { OUTDATED = -1 };

static size_t slot_count(const Table *table) {
    return array_part_size(table) + (size_t)allocsizenode(table);
}

// Returns the slot's value, which may be empty.
static inline const TValue *read_slot(const Table *table, size_t slot, TValue *key) {
    size_t array_size = array_part_size(table);
    if (slot < array_size) {
        setivalue(key, (lua_Integer)slot + 1);
        return &table->array[slot];
    }

    const Node *node = gnode(table, slot - array_size);
    key->value_ = keyval(node);
    key->tt_ = keytt(node);
    return gval(node);
}

static size_t slot_of(const Table *table, const TValue *value) {
    size_t array_size = array_part_size(table);
    size_t in_array = ((uintptr_t)value - (uintptr_t)table->array) / sizeof *value;
    return in_array < array_size ? in_array
                                 : array_size + (size_t)((const Node *)value - table->node);
}

size_t keys_count(const Table *table, bool *is_sequence) {
    size_t count = 0;
    size_t filled = array_part_size(table);
    while (filled > 0 && isempty(&table->array[filled - 1])) filled--;
    for (size_t i = 0; i < filled; i++) count += !isempty(&table->array[i]);

    // As unsigned, a key below 1 is larger than any count, and so is what stands for other types.
    lua_Unsigned last_index = filled > 0 ? filled - 1 : 0;
    for (const Node *node = table->node, *end = node + allocsizenode(table); node < end; node++) {
        if (isempty(gval(node))) continue;
        lua_Unsigned index = keyisinteger(node) ? l_castS2U(keyival(node)) - 1 : ~(lua_Unsigned)0;
        if (index > last_index) last_index = index;
        count++;
    }

    *is_sequence = count == 0 || last_index == count - 1;
    return count;
}

static inline bool precedes(const OrderKey *a, const OrderKey *b) {
    if (a->rank == b->rank && a->code != b->code) return a->code < b->code;
    return order_compare(a, b) < 0;
}

// A merge sort; `spare` has room for half the keys.
static void merge_sort(OrderKey *keys, size_t count, OrderKey *spare) {
    if (count <= INSERTION_SORT_LIMIT) {
        for (size_t i = 1; i < count; i++) {
            OrderKey key = keys[i];
            size_t at = i;
            for (; at > 0 && precedes(&key, &keys[at - 1]); at--) keys[at] = keys[at - 1];
            keys[at] = key;
        }
        return;
    }

    size_t half = count / 2;
    merge_sort(keys, half, spare);
    merge_sort(keys + half, count - half, spare);
    if (precedes(&keys[half - 1], &keys[half])) return;

    // Merge from a copy of the left half. What is left of the right half is already in place.
    memcpy(spare, keys, half * sizeof *keys);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && precedes(&keys[right], &spare[left]);
        keys[out] = take_right ? keys[right++] : spare[left++];
    }
}

// Sorts the keys into Script.keys, each with its slot as its position, and returns their number.
// `skipped` is NULL, or has a flag for each slot.
static size_t sort_slots(Script *script, const Table *table, const bool *skipped) {
    script->keys.count = 0;
    for (size_t slot = 0, slots = slot_count(table); slot < slots; slot++) {
        TValue key;
        if (isempty(read_slot(table, slot, &key)) || (skipped && skipped[slot])) continue;
        ARRAY_RESERVE(script->keys, script->keys.count + 1);
        OrderKey *added = &script->keys.items[script->keys.count++];
        order_read_key(&key, added);
        added->position = (uint32_t)slot;
    }

    size_t count = script->keys.count;
    ARRAY_RESERVE(script->keys, count + count / 2 + 1);
    merge_sort(script->keys.items, count, script->keys.items + count);
    return count;
}

void keys_sort(lua_State *lua, Table *table, TValue *sorted) {
    Script *script = script_of(lua);
    size_t count = sort_slots(script, table, NULL);
    for (size_t i = 0; i < count; i++) read_slot(table, script->keys.items[i].position, &sorted[i]);
}

static size_t search(Keys keys, const OrderKey *wanted) {
    size_t low = 0;
    size_t high = keys.count;
    while (low < high) {
        // Probe the last key before any gap at the middle.
        size_t middle = low + (high - low + 1) / 2;
        size_t probe = middle;
        while (probe > low && isempty(&keys.items[probe - 1])) probe--;

        OrderKey key;
        if (probe > low) order_read_key(&keys.items[probe - 1], &key);
        if (probe > low && precedes(wanted, &key))
            high = probe - 1;
        else
            low = middle;
    }

    while (low > 0 && isempty(&keys.items[low - 1])) low--;
    return low;
}

size_t keys_search(Keys keys, const TValue *key) {
    OrderKey wanted;
    order_read_key(key, &wanted);
    return search(keys, &wanted);
}

// Like keys_sort, but sorts only the keys that `old` lacks.
static void sort_again(Script *script, Table *table, Keys old, TValue *sorted) {
    ARRAY_RESERVE(script->kept_slots, slot_count(table) + 1);
    bool *is_kept = script->kept_slots.items;
    memset(is_kept, 0, slot_count(table));

    size_t kept = 0;
    for (size_t i = 0; i < old.count; i++) {
        const TValue *value = table_peek(table, &old.items[i]);
        if (isempty(value)) continue;
        is_kept[slot_of(table, value)] = true;
        sorted[kept++] = old.items[i];
    }

    // From the last new key to the first, move up the kept keys that come after it.
    for (size_t left = sort_slots(script, table, is_kept); left > 0; left--) {
        const OrderKey *added = &script->keys.items[left - 1];
        size_t before = search((Keys){.items = sorted, .count = kept}, added);
        memmove(sorted + before + left, sorted + before, (kept - before) * sizeof *sorted);
        read_slot(table, added->position, &sorted[before + left - 1]);
        kept = before;
    }
}

// Pushes a table of `size` nils, which takes no serial. It stays white until the collector's next
// step, so filling it needs no barrier. Making it may collect some of a weak table.
static Table *push_array(lua_State *lua, size_t size) {
    luaC_checkGC(lua);
    Table *array = luaH_new(lua);
    vm_of(lua)->next_serial--;
    sethvalue2s(lua, lua->top, array);
    lua->top++;
    luaH_resize(lua, array, (unsigned)size, 0);
    return array;
}

lua_Integer script_push_keys(lua_State *lua, int index) {
    luaL_checkstack(lua, 5, NULL);
    Table *table = hvalue(value_at(lua, index));
    bool is_sequence;
    size_t count = keys_count(table, &is_sequence);
    Table *list = push_array(lua, count);
    keys_sort(lua, table, list->array);

    while (count > 0 && isempty(&list->array[count - 1])) count--;
    return (lua_Integer)count;
}

// The table's last list, or NULL. It also starts the watch for new keys.
static Table *cached_list(lua_State *lua, Table *table) {
    TValue key;
    sethvalue(lua, &key, table);
    const TValue *entry = luaH_get(vm_of(lua)->key_lists, &key);
    Table *list = isempty(entry) ? NULL : hvalue(entry);

    if (list && !(table->flags & BITNONEWKEY)) setivalue(&list->array[0], OUTDATED);
    table->flags |= BITNONEWKEY;
    return list;
}

static bool has_every_key(const Table *list) {
    return list && ivalue(&list->array[0]) != OUTDATED;
}

Table *keys_push_list(lua_State *lua, Table *table, size_t count) {
    Table *old = cached_list(lua, table);
    if (has_every_key(old) && keys_of_list(old).count == count) {
        sethvalue2s(lua, lua->top, old);
        lua->top++;
        return old;
    }

    // The cache holds `old` for as long as the table lives.
    Table *cache = vm_of(lua)->key_lists;
    Table *list = push_array(lua, count + 1);
    list->metatable = vm_of(lua)->weak_values;
    setivalue(&list->array[0], 0);
    sort_again(script_of(lua), table, old ? keys_of_list(old) : (Keys){0}, list->array + 1);

    TValue key;
    sethvalue(lua, &key, table);
    luaH_set(lua, cache, &key, value_at(lua, -1));
    luaC_barrierback(lua, obj2gco(cache), value_at(lua, -1));
    return list;
}

static const TValue *scan_for_first(const Table *table, TValue *first_key) {
    const TValue *first_value = NULL;
    OrderKey first = {0};
    size_t array_size = array_part_size(table);
    for (size_t slot = 0, slots = slot_count(table); slot < slots; slot++) {
        TValue key;
        const TValue *value = read_slot(table, slot, &key);
        if (isempty(value)) continue;

        OrderKey order;
        order_read_key(&key, &order);
        if (!first_value || precedes(&order, &first)) {
            first = order;
            *first_key = key;
            first_value = value;
        }

        // The rest of the array part comes later.
        if (slot < array_size) slot = array_size - 1;
    }
    return first_value;
}

const TValue *keys_first(lua_State *lua, Table *table, TValue *key) {
    bool starts_a_list = allocsizenode(table) <= KEYS_FEW && array_part_size(table) > 0 &&
                         !isempty(&table->array[0]);
    if (starts_a_list || slot_count(table) <= KEYS_FEW) return scan_for_first(table, key);

    // Sorting pays only for a table that is asked twice without gaining a key.
    bool is_asked_again = table->flags & BITNONEWKEY;
    Table *list = cached_list(lua, table);
    if (!is_asked_again) return scan_for_first(table, key);
    if (!has_every_key(list)) {
        bool is_sequence;
        list = keys_push_list(lua, table, keys_count(table, &is_sequence));
        lua->top--;
    }

    Keys keys = keys_of_list(list);
    for (lua_Integer *gone = &val_(&list->array[0]).i; (size_t)*gone < keys.count; ++*gone) {
        *key = keys.items[*gone];
        const TValue *value = table_peek(table, key);
        if (!isempty(value)) return value;
    }
    return NULL;
}
