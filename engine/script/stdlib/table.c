// `table` with a stable sort, and with loops that the time limit can stop: a length may be 2^62.
#include "script/stdlib/sandbox.h"
#include "script/vm/state.h"

#include <string.h>

enum { POLL_MASK = 255, SORT_LIMIT = 1 << 28, SORT_ON_STACK = 256 };

static void check_list(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA) luaL_checktype(lua, index, LUA_TTABLE);
}

static lua_Integer check_length(lua_State *lua) {
    check_list(lua, 1);
    return luaL_len(lua, 1);
}

// Copies `count` items of the list at index 1, in an order that is safe if the ranges overlap.
static void move_items(lua_State *lua, lua_Integer from, lua_Integer count, int target,
                       lua_Integer to) {
    bool backwards = to > from && to <= from + (count - 1) && lua_rawequal(lua, 1, target);
    for (lua_Integer done = 0; done < count; done++) {
        if ((done & POLL_MASK) == POLL_MASK) script_poll(lua);
        lua_Integer offset = backwards ? count - 1 - done : done;
        lua_geti(lua, 1, from + offset);
        lua_seti(lua, target, to + offset);
    }
}

static int table_move(lua_State *lua) {
    lua_Integer first = luaL_checkinteger(lua, 2);
    lua_Integer last = luaL_checkinteger(lua, 3);
    lua_Integer to = luaL_checkinteger(lua, 4);
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    check_list(lua, 1);
    check_list(lua, target);

    if (last >= first) {
        luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3,
                      "too many elements to move");
        lua_Integer count = last - first + 1;
        luaL_argcheck(lua, to <= LUA_MAXINTEGER - count + 1, 4, "destination wrap around");
        move_items(lua, first, count, target, to);
    }
    lua_pushvalue(lua, target);
    return 1;
}

static int table_insert(lua_State *lua) {
    lua_Integer length = check_length(lua);
    luaL_argcheck(lua, length < LUA_MAXINTEGER, 1, "list too long");

    lua_Integer position = length + 1;
    if (lua_gettop(lua) == 3) {
        position = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, position >= 1 && position - 1 <= length, 2, "position out of bounds");
        move_items(lua, position, length - position + 1, 1, position + 1);
    } else if (lua_gettop(lua) != 2) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    lua_seti(lua, 1, position);
    return 0;
}

static int table_remove(lua_State *lua) {
    lua_Integer length = check_length(lua);
    lua_Integer position = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, position == length || (position >= 1 && position - 1 <= length), 2,
                  "position out of bounds");

    lua_geti(lua, 1, position);
    if (position < length) move_items(lua, position + 1, length - position, 1, position);
    lua_pushnil(lua);
    lua_seti(lua, 1, position < length ? length : position);
    return 1;
}

static int table_concat(lua_State *lua) {
    lua_Integer length = check_length(lua);
    size_t separator_size;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_size);
    lua_Integer first = luaL_optinteger(lua, 3, 1);
    lua_Integer last = luaL_optinteger(lua, 4, length);
    lua_settop(lua, 4);

    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (lua_Integer i = first; i <= last; i++) {
        if ((i & POLL_MASK) == 0) script_poll(lua);
        lua_geti(lua, 1, i);
        size_t size;
        const char *text = lua_tolstring(lua, -1, &size);
        if (!text)
            return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(lua, -1), i);

        lua_replace(lua, 4); // the buffer needs the top of the stack to itself
        sandbox_append(&result, text, size);
        if (i == last) break;
        sandbox_append(&result, separator, separator_size);
    }
    luaL_pushresult(&result);
    return 1;
}

// sort's stack: list, comparator or nil, a copy of the items
enum { COMPARATOR = 2, ITEMS };

static bool comes_before(lua_State *lua, bool has_comparator, int32_t a, int32_t b) {
    if (has_comparator) lua_pushvalue(lua, COMPARATOR);
    lua_rawgeti(lua, ITEMS, a);
    lua_rawgeti(lua, ITEMS, b);
    if (!has_comparator) {
        bool is_less = lua_compare(lua, -2, -1, LUA_OPLT);
        lua_pop(lua, 2);
        return is_less;
    }

    lua_call(lua, 2, 1);
    bool result = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return result;
}

// A merge sort of positions in ITEMS. `spare` has room for half of them.
static void sort_positions(lua_State *lua, bool has_comparator, int32_t *positions, size_t count,
                           int32_t *spare) {
    if (count < 2) return;
    size_t half = count / 2;
    sort_positions(lua, has_comparator, positions, half, spare);
    sort_positions(lua, has_comparator, positions + half, count - half, spare);

    // Long halves that are already in order cost one comparison.
    if (count > 8) {
        script_poll(lua);
        if (!comes_before(lua, has_comparator, positions[half], positions[half - 1])) return;
    }

    // A tie takes from the left, which makes the sort stable.
    memcpy(spare, positions, half * sizeof *positions);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right =
            right < count && comes_before(lua, has_comparator, positions[right], spare[left]);
        positions[out] = take_right ? positions[right++] : spare[left++];
    }
}

static int table_sort(lua_State *lua) {
    lua_Integer count = check_length(lua);
    bool has_comparator = !lua_isnoneornil(lua, COMPARATOR);
    if (has_comparator) luaL_checktype(lua, COMPARATOR, LUA_TFUNCTION);
    luaL_argcheck(lua, count < SORT_LIMIT, 1, "array too big");
    if (count < 2) return 0;

    // The positions and the spare half go on the C stack if they fit, and else in a userdata.
    lua_settop(lua, COMPARATOR);
    lua_createtable(lua, (int)count, 0);
    int32_t few[SORT_ON_STACK];
    size_t room = (size_t)(count + count / 2);
    int32_t *positions =
        room <= SORT_ON_STACK ? few : lua_newuserdatauv(lua, room * sizeof *few, 0);

    for (int32_t i = 1; i <= count; i++) {
        if ((i & POLL_MASK) == 0) script_poll(lua);
        positions[i - 1] = i;
        lua_geti(lua, 1, i);
        lua_rawseti(lua, ITEMS, i);
    }

    sort_positions(lua, has_comparator, positions, (size_t)count, positions + count);
    for (int32_t i = 1; i <= count; i++) {
        lua_rawgeti(lua, ITEMS, positions[i - 1]);
        lua_seti(lua, 1, i);
    }
    return 0;
}

void sandbox_patch_table(lua_State *lua) {
    static const luaL_Reg replacements[] = {{"concat", table_concat}, {"insert", table_insert},
                                            {"move", table_move},     {"remove", table_remove},
                                            {"sort", table_sort},     {0}};
    luaL_setfuncs(lua, replacements, 0);
}
