// `pairs` and `next` in a fixed order. `pairs` sorts the keys into its iterator; `next` has no
// state of its own, so it keeps them in a cache. Either way the table is at index 1 and the last
// key at 2.
#include "script/vm/order.h"

#include "script/vm/serial.h"
#include "script/vm/state.h"

#include <string.h>

enum { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_BUILTIN, RANK_OBJECT };
enum { INSERTION_SORT_LIMIT = 12 };

// Bits that sort as unsigned in the order of the numbers. A double is a sign and a magnitude:
// setting the sign bit lifts the positive ones above the negative, and inverting those reverses
// their order.
static uint64_t number_code(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

OrderKey order_key(lua_State *lua, int index) {
    OrderKey key = {0};
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER: {
        // Huge integers share a code. The only float key among them is 2^63, above them all.
        double number = lua_tonumber(lua, index) + 0.0; // turns -0 into 0
        int is_integer;
        key.code = number_code(number);
        key.integer = lua_tointegerx(lua, index, &is_integer);
        key.size = !is_integer;
        return key;
    }
    case LUA_TSTRING:
        key.rank = RANK_STRING;
        key.text = lua_tolstring(lua, index, &key.size);

        // The first eight bytes, big-endian, so that most comparisons need only the code.
        for (size_t i = 0; i < key.size && i < sizeof key.code; i++)
            key.code |= (uint64_t)(unsigned char)key.text[i] << (56 - 8 * i);
        return key;
    case LUA_TBOOLEAN:
        return (OrderKey){.rank = RANK_BOOLEAN, .code = (uint64_t)lua_toboolean(lua, index)};
    default: {
        // Built-in functions have no serial, but one build always lays them out in one order.
        uintptr_t address = (uintptr_t)lua_topointer(lua, index);
        key.code = serial_of(lua, index);
        key.rank = key.code ? RANK_OBJECT : RANK_BUILTIN;
        key.size = address;
        return key;
    }
    }
}

int order_compare(const OrderKey *a, const OrderKey *b) {
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->code != b->code) return a->code < b->code ? -1 : 1;

    if (a->rank == RANK_STRING) {
        int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
        if (order != 0) return order;
    }
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    return a->rank == RANK_NUMBER ? (a->integer > b->integer) - (a->integer < b->integer) : 0;
}

// A merge sort; `spare` has room for half the keys.
static void sort_keys(OrderKey *keys, size_t count, OrderKey *spare) {
    if (count <= INSERTION_SORT_LIMIT) {
        for (size_t i = 1; i < count; i++) {
            OrderKey key = keys[i];
            size_t at = i;
            for (; at > 0 && order_compare(&key, &keys[at - 1]) < 0; at--) keys[at] = keys[at - 1];
            keys[at] = key;
        }
        return;
    }

    size_t half = count / 2;
    sort_keys(keys, half, spare);
    sort_keys(keys + half, count - half, spare);
    if (order_compare(&keys[half - 1], &keys[half]) < 0) return;

    // Merge from a copy of the left half. What is left of the right half is already in place.
    memcpy(spare, keys, half * sizeof *keys);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && order_compare(&keys[right], &spare[left]) < 0;
        keys[out] = take_right ? keys[right++] : spare[left++];
    }
}

// Counts the keys, and finds whether they are exactly 1 to that number.
static lua_Integer count_keys(lua_State *lua, int table, bool *is_sequence) {
    lua_Integer count = 0;
    lua_Integer largest = 0;
    *is_sequence = true;
    for (lua_pushnil(lua); lua_next(lua, table); count++) {
        lua_pop(lua, 1);
        if (!*is_sequence) continue;
        lua_Integer key = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
        if (key < 1) *is_sequence = false;
        if (key > largest) largest = key;
    }

    if (largest != count) *is_sequence = false;
    return count;
}

// Moves each item of the list on top to where its key was sorted to, one cycle at a time.
static void permute(lua_State *lua, OrderKey *keys, uint32_t count) {
    for (uint32_t start = 0; start < count; start++) {
        if (keys[start].position == start) continue;
        lua_rawgeti(lua, -1, (lua_Integer)start + 1);
        uint32_t to = start;
        while (keys[to].position != start) {
            uint32_t from = keys[to].position;
            lua_rawgeti(lua, -2, (lua_Integer)from + 1);
            lua_rawseti(lua, -3, (lua_Integer)to + 1);
            keys[to].position = to;
            to = from;
        }
        lua_rawseti(lua, -2, (lua_Integer)to + 1);
        keys[to].position = to;
    }
}

static lua_Integer push_sorted_keys(lua_State *lua, int table, lua_Integer expected) {
    Script *script = script_of(lua);
    uint64_t mark = script_serial_mark(lua);
    lua_createtable(lua, (int)expected, 0);
    script_serial_rewind(lua, mark);

    // Room for the keys, and for the sort's spare half.
    ARRAY_RESERVE(script->keys, (size_t)(expected + expected / 2 + 1));
    OrderKey *keys = script->keys.items;

    // Making the list may have collected some of a weak table.
    uint32_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); count++) {
        keys[count] = order_key(lua, -2);
        keys[count].position = count;
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, (lua_Integer)count + 1); // list, key
    }

    sort_keys(keys, count, keys + count);
    permute(lua, keys, count);
    return count;
}

lua_Integer script_push_keys(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 5, NULL);
    bool is_sequence;
    return push_sorted_keys(lua, table, count_keys(lua, table, &is_sequence));
}

// Pushes the first key of `keys` after *position that is still in the table at index 1, and its
// value. Returns the number of results for an iterator.
static int push_next_present(lua_State *lua, int keys, lua_Integer *position) {
    while (lua_rawgeti(lua, keys, ++*position) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, 1) != LUA_TNIL) return 2;
        lua_pop(lua, 2);
    }
    return 1;
}

static bool key_is_at(lua_State *lua, int keys, lua_Integer position) {
    lua_rawgeti(lua, keys, position);
    bool is_there = lua_rawequal(lua, -1, 2);
    lua_pop(lua, 1);
    return is_there;
}

// How many of the sorted keys come no later than the value at index 2.
static lua_Integer search(lua_State *lua, int keys) {
    OrderKey wanted = order_key(lua, 2);
    lua_Integer low = 0;
    lua_Integer high = (lua_Integer)lua_rawlen(lua, keys);
    while (low < high) {
        lua_Integer middle = low + (high - low + 1) / 2;
        lua_rawgeti(lua, keys, middle);
        OrderKey key = order_key(lua, -1);
        lua_pop(lua, 1);
        if (order_compare(&key, &wanted) <= 0)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// The first step of `next`, which needs no sorting: `next(t) == nil` is a common test.
static int push_smallest(lua_State *lua) {
    OrderKey smallest = {.rank = UINT32_MAX};

    // Stack: table, smallest key, its value, key, value
    lua_settop(lua, 2);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        OrderKey key = order_key(lua, 4);
        if (order_compare(&key, &smallest) >= 0) continue;
        smallest = key;
        lua_copy(lua, 4, 2);
        lua_copy(lua, 5, 3);
    }

    if (!lua_isnil(lua, 2)) return 2;
    lua_pop(lua, 1);
    return 1;
}

// Sets the cached keys of the table at index 1 to the value at `keys`, which may be nil.
static void cache_keys(lua_State *lua, int cache, int keys) {
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, keys);
    lua_rawset(lua, cache);
}

// A traversal sorts the keys at its second step, and keeps them until it ends or another starts.
static int ordered_next(lua_State *lua) {
    // Stack: table, key, cache, sorted keys. keys[0] is the position reached.
    enum { CACHE = 3, KEYS };
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    slot_push(lua, SLOT_NEXT_CACHE);
    lua_pushvalue(lua, 1);
    bool is_cached = lua_rawget(lua, CACHE) != LUA_TNIL;
    if (lua_isnil(lua, 2)) {
        if (is_cached) cache_keys(lua, CACHE, 2);
        return push_smallest(lua);
    }

    // Usually the key is where the last step left off. If it is not in the list at all, sort again.
    lua_Integer position = 0;
    if (is_cached) {
        lua_rawgeti(lua, KEYS, 0);
        position = lua_tointeger(lua, -1);
        if (!key_is_at(lua, KEYS, position)) position = search(lua, KEYS);
    }
    if (position == 0 || !key_is_at(lua, KEYS, position)) {
        lua_settop(lua, CACHE);
        script_push_keys(lua, 1);
        cache_keys(lua, CACHE, KEYS);
        position = search(lua, KEYS);
    }

    int results = push_next_present(lua, KEYS, &position);
    lua_pushinteger(lua, position);
    lua_rawseti(lua, KEYS, 0);
    if (results == 1) cache_keys(lua, CACHE, lua_gettop(lua));
    return results;
}

// The upvalues are the table, its sorted keys, and the position reached.
static int iterate_sorted(lua_State *lua) {
    lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3));
    if (!lua_rawequal(lua, 1, lua_upvalueindex(1)) ||
        !key_is_at(lua, lua_upvalueindex(2), position))
        return ordered_next(lua);

    int results = push_next_present(lua, lua_upvalueindex(2), &position);
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    return results;
}

// The upvalues are the table and its length.
static int iterate_sequence(lua_State *lua) {
    if (!lua_rawequal(lua, 1, lua_upvalueindex(1))) return ordered_next(lua);
    lua_Integer length = lua_tointeger(lua, lua_upvalueindex(2));
    for (lua_Integer key = lua_tointeger(lua, 2); key >= 0 && key < length;) {
        lua_pushinteger(lua, ++key);
        if (lua_rawgeti(lua, 1, key) != LUA_TNIL) return 2;
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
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
    bool is_sequence;
    lua_Integer count = count_keys(lua, 1, &is_sequence);
    lua_pushvalue(lua, 1);
    if (is_sequence) {
        lua_pushinteger(lua, count);
        lua_pushcclosure(lua, iterate_sequence, 2);
    } else {
        push_sorted_keys(lua, 1, count);
        lua_pushinteger(lua, 0);
        lua_pushcclosure(lua, iterate_sorted, 3);
    }

    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

void order_forget(lua_State *lua) {
    slot_push(lua, SLOT_NEXT_CACHE);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 1);
}

void order_open(lua_State *lua) {
    // The cache has weak keys, so a traversal that is abandoned does not keep its table.
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    slot_set(lua, SLOT_NEXT_CACHE);

    static const luaL_Reg functions[] = {{"pairs", ordered_pairs}, {"next", ordered_next}, {0}};
    luaL_setfuncs(lua, functions, 0);
}
