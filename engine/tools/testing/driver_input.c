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

// Two numbers or a vector, as the last arguments.
static Vec2 check_point(lua_State *lua, int index) {
    // A vector is replaced on the stack by its x and y.
    if (lua_istable(lua, index) || lua_isuserdata(lua, index)) {
        lua_settop(lua, index);
        lua_getfield(lua, index, "x");
        lua_getfield(lua, index, "y");
        lua_remove(lua, index);
    }
    return (Vec2){check_finite(lua, index), check_finite(lua, index + 1)};
}

static int game_mouse(lua_State *lua) {
    driver_check_game(lua);
    return send_input(lua, (Event){.type = EVENT_MOUSE, .point = check_point(lua, 2)});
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

static int send_touch_screen(lua_State *lua, Vec2 size) {
    driver_check_game(lua)->has_touch_screen = size.x > 0;
    return send_input(lua, (Event){.type = EVENT_TOUCH_SCREEN, .point = size});
}

static int game_touch_screen(lua_State *lua) {
    driver_check_game(lua);
    if (lua_isnoneornil(lua, 2)) return send_touch_screen(lua, (Vec2){0, 0});

    Vec2 size = check_point(lua, 2);
    if (fmin(size.x, size.y) < 1 || fmax(size.x, size.y) > TOUCH_SCREEN_LARGEST)
        return luaL_error(lua, "a screen's sides are from 1 to %d", TOUCH_SCREEN_LARGEST);
    return send_touch_screen(lua, size);
}

static uint16_t check_finger(lua_State *lua) {
    lua_Integer finger = luaL_checkinteger(lua, 2);
    if (finger < 1 || finger > TEST_FINGER_LIMIT)
        luaL_argerror(lua, 2, lua_pushfstring(lua, "a finger is from 1 to %d", TEST_FINGER_LIMIT));
    return (uint16_t)finger;
}

// A game that is touched has a touch screen, by default of its own size.
static int game_touch(lua_State *lua) {
    TestGame *game = driver_check_game(lua);
    Event event = {.type = EVENT_TOUCH, .finger = check_finger(lua), .down = true};
    event.point = game->fingers[event.finger - 1] = check_point(lua, 3);

    const SimConfig *config = sim_config(timeline_sim(game->timeline));
    if (!game->has_touch_screen) send_touch_screen(lua, (Vec2){config->width, config->height});
    return send_input(lua, event);
}

static int game_lift(lua_State *lua) {
    const TestGame *game = driver_check_game(lua);
    Event event = {.type = EVENT_TOUCH, .finger = check_finger(lua)};
    event.point = game->fingers[event.finger - 1];
    return send_input(lua, event);
}

static int game_control(lua_State *lua) {
    const Timeline *timeline = driver_check_game(lua)->timeline;
    const char *name = luaL_checkstring(lua, 2);
    Vec2 center = {0, 0};
    double radius = 0;
    if (!timeline_status(timeline).has_game ||
        !sim_find_touch_control(timeline_sim(timeline), name, &center, &radius))
        return luaL_error(lua,
                          "no control '%s' is shown: it must be in scene.config's touch, and the "
                          "game must have stepped since game:touch_screen",
                          name);

    lua_getglobal(lua, "vec");
    lua_pushnumber(lua, center.x);
    lua_pushnumber(lua, center.y);
    lua_call(lua, 2, 1);
    lua_pushnumber(lua, radius);
    return 2;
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
    {"touch_screen", game_touch_screen},
    {"touch", game_touch},
    {"lift", game_lift},
    {"control", game_control},
    {0},
};
