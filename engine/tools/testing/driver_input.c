// The methods of a game that give it input, for its next tick.
#include "base/suggest.h"
#include "tools/testing/driver_game.h"

#include <string.h>

static int send_input(lua_State *lua, Event event) {
    timeline_apply(driver_check_game(lua)->timeline, &event);
    return 0;
}

static double check_finite(lua_State *lua, int index) {
    double value = luaL_checknumber(lua, index);
    luaL_argcheck(lua, isfinite(value), index, "must be finite");
    return value;
}

static int check_pad(lua_State *lua, int index) {
    lua_Integer pad = luaL_optinteger(lua, index, 1);
    if (pad < 1 || pad > PAD_COUNT)
        luaL_argerror(lua, index, lua_pushfstring(lua, "a pad is from 1 to %d", PAD_COUNT));
    return (int)pad - 1;
}

// Using a pad plugs it in.
static int use_pad(lua_State *lua, int index) {
    int pad = check_pad(lua, index);
    send_input(lua, (Event){.type = EVENT_PAD, .pad = pad, .down = true});
    return pad;
}

static const char *name_of_key(int number) {
    return key_name((Key)number);
}
static const char *name_of_axis(int number) {
    return axis_name((Axis)number);
}

// The number, below `limit`, whose name is the second argument.
static int check_name(lua_State *lua, const char *what, const char *(*name_of)(int), int limit) {
    driver_check_game(lua);
    const char *word = luaL_checkstring(lua, 2);
    for (int number = 0; number < limit; number++) {
        const char *name = name_of(number);
        if (name && strcmp(name, word) == 0) return number;
    }

    Suggestion suggestion = suggest_begin(word);
    for (int number = 0; number < limit; number++) {
        if (name_of(number)) suggest_offer(&suggestion, name_of(number));
    }
    if (!suggestion.best) return luaL_error(lua, "unknown %s '%s'", what, word);
    return luaL_error(lua, "unknown %s '%s'; did you mean '%s'?", what, word, suggestion.best);
}

static int send_key(lua_State *lua, bool down) {
    Key key = (Key)check_name(lua, "key", name_of_key, KEY_LIMIT);
    int pad = key > KEY_BEFORE_PAD ? use_pad(lua, 3) : 0;
    return send_input(lua, (Event){.type = EVENT_KEY, .key = key, .pad = pad, .down = down});
}

static int game_press(lua_State *lua) {
    return send_key(lua, true);
}

static int game_release(lua_State *lua) {
    return send_key(lua, false);
}

static int game_tap(lua_State *lua) {
    send_key(lua, true);
    return send_key(lua, false);
}

static int game_mouse(lua_State *lua) {
    driver_check_game(lua);

    // A vector is replaced on the stack by its x and y.
    if (lua_istable(lua, 2) || lua_isuserdata(lua, 2)) {
        lua_settop(lua, 2);
        lua_getfield(lua, 2, "x");
        lua_getfield(lua, 2, "y");
        lua_remove(lua, 2);
    }

    Vec2 point = {check_finite(lua, 2), check_finite(lua, 3)};
    return send_input(lua, (Event){.type = EVENT_MOUSE, .point = point});
}

static int game_click(lua_State *lua) {
    game_mouse(lua);
    send_input(lua, (Event){.type = EVENT_KEY, .key = KEY_MOUSE1, .down = true});
    return send_input(lua, (Event){.type = EVENT_KEY, .key = KEY_MOUSE1});
}

static int game_wheel(lua_State *lua) {
    driver_check_game(lua);
    return send_input(lua, (Event){.type = EVENT_WHEEL, .value = check_finite(lua, 2)});
}

static int game_type(lua_State *lua) {
    driver_check_game(lua);
    return send_input(lua, (Event){.type = EVENT_TEXT, .text = luaL_checkstring(lua, 2)});
}

static int game_axis(lua_State *lua) {
    Axis axis = (Axis)check_name(lua, "axis", name_of_axis, AXIS_COUNT);
    double value = check_finite(lua, 3);
    int pad = use_pad(lua, 4);
    return send_input(lua, (Event){.type = EVENT_AXIS, .pad = pad, .axis = axis, .value = value});
}

static int game_plug(lua_State *lua) {
    driver_check_game(lua);
    use_pad(lua, 2);
    return 0;
}

static int game_unplug(lua_State *lua) {
    driver_check_game(lua);
    return send_input(lua, (Event){.type = EVENT_PAD, .pad = check_pad(lua, 2)});
}

const luaL_Reg driver_input_methods[] = {
    {"press", game_press},
    {"release", game_release},
    {"tap", game_tap},
    {"mouse", game_mouse},
    {"wheel", game_wheel},
    {"type", game_type},
    {"axis", game_axis},
    {"plug", game_plug},
    {"unplug", game_unplug},
    {"click", game_click},
    {0},
};
