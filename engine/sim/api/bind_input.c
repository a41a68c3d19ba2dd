// input: keys, buttons, sticks and actions. Each function has a pad's number as its upvalue, or
// ANY_PAD, which also reads the keyboard, the mouse and the on-screen controls.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/game/module.h"
#include "sim/game/touch_screen.h"

#include <stdio.h>
#include <string.h>

enum { ANY_PAD = -1 };

// Names that stand for more than one key.
static const Action ALIASES[] = {
    {"shift", {KEY_LEFT_SHIFT, KEY_RIGHT_SHIFT}},
    {"ctrl", {KEY_LEFT_CONTROL, KEY_RIGHT_CONTROL}},
    {"alt", {KEY_LEFT_ALT, KEY_RIGHT_ALT}},
};

static int pad_of(lua_State *lua) {
    return (int)lua_tointeger(lua, lua_upvalueindex(1));
}

static _Noreturn void refuse_name(lua_State *lua, const char *name, bool with_actions) {
    // What the key types, or what other engines call it.
    static const char *const MEANT[][2] = {{" ", "space"},           {"-", "minus"},
                                           {"=", "equal"},           {"[", "left_bracket"},
                                           {"]", "right_bracket"},   {"\\", "backslash"},
                                           {";", "semicolon"},       {"'", "apostrophe"},
                                           {"`", "grave"},           {",", "comma"},
                                           {".", "period"},          {"/", "slash"},
                                           {"return", "enter"},      {"control", "ctrl"},
                                           {"lshift", "left_shift"}, {"rshift", "right_shift"},
                                           {"lctrl", "left_ctrl"},   {"rctrl", "right_ctrl"},
                                           {"lalt", "left_alt"},     {"ralt", "right_alt"},
                                           {"click", "mouse1"}};

    const Settings *settings = &game_of(lua)->settings;
    Suggestion suggestion = suggest_begin(name);
    for (int key = 0; key < KEY_LIMIT; key++)
        if (key_name((Key)key)) suggest_offer(&suggestion, key_name((Key)key));
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) suggest_offer(&suggestion, ALIASES[i].name);
    for (int i = 0; with_actions && i < ACTION_LIMIT; i++)
        if (settings->actions[i].name[0]) suggest_offer(&suggestion, settings->actions[i].name);

    for (size_t i = 0; i < COUNT_OF(MEANT); i++)
        if (strcmp(MEANT[i][0], name) == 0) suggestion.best = MEANT[i][1];
    check_fail_unknown(lua, with_actions ? "key or action" : "key", &suggestion);
}

// The keys that a name stands for. An action may take a key's name, and then comes first.
static Action check_keys(lua_State *lua, int index, bool with_actions) {
    const char *name = check_string(lua, index, "the name");
    const Action *action =
        with_actions && name[0] ? settings_action(&game_of(lua)->settings, name) : NULL;
    if (action) return *action;

    slot_get(lua, SLOT_KEYS, name);
    Action single = {.keys = {(uint8_t)lua_tointeger(lua, -1)}};
    lua_pop(lua, 1);
    if (single.keys[0] == KEY_TAB) sim_of(lua)->reads_tab = true;
    if (single.keys[0] != KEY_NONE) return single;

    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (strcmp(ALIASES[i].name, name) == 0) return ALIASES[i];

    // A touch button's action need have no keys.
    TouchRole control = settings_touch_control(&game_of(lua)->settings, name);
    if (with_actions && control >= TOUCH_FIRST_BUTTON && control != TOUCH_FREE) {
        snprintf(single.name, sizeof single.name, "%s", name);
        return single;
    }
    refuse_name(lua, name, with_actions);
}

// A tap that began and ended between two ticks is still down for one.
static bool is_down(Button button) {
    return button.held || button.presses > 0;
}

static bool is_pressed(Button button) {
    return button.presses > 0;
}

static bool is_released(Button button) {
    return button.releases > 0;
}

static bool is_kept_down(Button button) {
    return button.held && button.releases == 0;
}

// `wanted` is a pad's number or ANY_PAD.
static bool includes_pad(int wanted, int pad) {
    return wanted == ANY_PAD || wanted == pad;
}

static bool key_is(const InputState *input, int pad, Key key, bool (*test)(Button)) {
    if (key < KEY_BEFORE_PAD) return pad == ANY_PAD && test(input->buttons[0][key]);

    for (int each = 0; each < PAD_COUNT; each++)
        if (includes_pad(pad, each) && test(input->buttons[1 + each][key])) return true;
    return false;
}

static bool touch_is(const Game *game, const Action *action, bool (*test)(Button)) {
    for (TouchRole each = TOUCH_PAUSE; each < TOUCH_CONTROL_LIMIT; each++) {
        const TouchControl *control = &game->settings.touch[each];
        if (!test(game->input.touch_buttons[each]) || !control->name[0]) continue;
        if (strcmp(control->name, action->name) == 0) return true;
        if (control->key && memchr(action->keys, control->key, sizeof action->keys)) return true;
    }
    return false;
}

static bool any_is(lua_State *lua, const Action *action, bool (*test)(Button)) {
    const InputState *input = &game_of(lua)->input;
    int pad = pad_of(lua);
    for (int i = 0; i < ACTION_KEY_LIMIT && action->keys[i]; i++)
        if (key_is(input, pad, action->keys[i], test)) return true;
    return pad == ANY_PAD && touch_is(game_of(lua), action, test);
}

static int input_down(lua_State *lua) {
    Action action = check_keys(lua, 1, true);
    lua_pushboolean(lua, any_is(lua, &action, is_down));
    return 1;
}

static int input_pressed(lua_State *lua) {
    Action action = check_keys(lua, 1, true);
    lua_pushboolean(lua, any_is(lua, &action, is_pressed));
    return 1;
}

static int input_released(lua_State *lua) {
    Action action = check_keys(lua, 1, true);
    lua_pushboolean(lua, any_is(lua, &action, is_released) && !any_is(lua, &action, is_kept_down));
    return 1;
}

// The dead zone is round, and what is outside it is stretched to start from zero. Of several pads,
// the one pushed furthest counts. A trigger is a stick with one axis.
static Vec2 read_stick(const Game *game, int pad, Axis first) {
    Vec2 furthest = {0, 0};
    if (pad == ANY_PAD && first < AXIS_LEFT_TRIGGER)
        furthest = game->input.touch_sticks[first == AXIS_LEFT_X ? TOUCH_STICK : TOUCH_AIM];
    for (int each = 0; each < PAD_COUNT; each++) {
        const double *axes = game->input.axes[each];
        Vec2 stick = {axes[first], first < AXIS_LEFT_TRIGGER ? axes[first + 1] : 0};
        if (includes_pad(pad, each) && vec2_length2(stick) > vec2_length2(furthest))
            furthest = stick;
    }

    double dead_zone = game->settings.dead_zone;
    double push = maths_clamp((vec2_length(furthest) - dead_zone) / (1 - dead_zone), 0, 1);
    return vec2_scale(vec2_normalized(furthest), push);
}

static int input_move(lua_State *lua) {
    static const Action RIGHT = {.keys = {KEY_D, KEY_RIGHT, KEY_PAD_RIGHT}};
    static const Action LEFT = {.keys = {KEY_A, KEY_LEFT, KEY_PAD_LEFT}};
    static const Action DOWN = {.keys = {KEY_S, KEY_DOWN, KEY_PAD_DOWN}};
    static const Action UP = {.keys = {KEY_W, KEY_UP, KEY_PAD_UP}};

    int x = any_is(lua, &RIGHT, is_down) - any_is(lua, &LEFT, is_down);
    int y = any_is(lua, &DOWN, is_down) - any_is(lua, &UP, is_down);

    // Keys take precedence over the stick.
    if (x != 0 || y != 0)
        vec_push(lua, vec2_normalized((Vec2){x, y}));
    else
        vec_push(lua, read_stick(game_of(lua), pad_of(lua), AXIS_LEFT_X));
    return 1;
}

static int input_aim(lua_State *lua) {
    vec_push(lua, read_stick(game_of(lua), pad_of(lua), AXIS_RIGHT_X));
    return 1;
}

static int input_axis(lua_State *lua) {
    const char *names[AXIS_COUNT + 1] = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++) names[axis] = axis_name((Axis)axis);
    Axis axis = (Axis)check_choice(lua, 1, "axis", names);

    // The dead zone is round, so even one axis needs the whole stick.
    bool is_vertical = axis == AXIS_LEFT_Y || axis == AXIS_RIGHT_Y;
    Vec2 stick = read_stick(game_of(lua), pad_of(lua), is_vertical ? axis - 1 : axis);
    lua_pushnumber(lua, is_vertical ? stick.y : stick.x);
    return 1;
}

static int input_connected(lua_State *lua) {
    bool connected = false;
    for (int pad = 0; pad < PAD_COUNT; pad++)
        if (includes_pad(pad_of(lua), pad) && game_of(lua)->input.connected[pad]) connected = true;
    lua_pushboolean(lua, connected);
    return 1;
}

static int input_bind(lua_State *lua) {
    const char *name = check_string(lua, 1, "the action's name");
    if (!name[0] || strlen(name) >= ACTION_NAME_SIZE)
        script_raise(lua, "an action's name must be from 1 to %d bytes long", ACTION_NAME_SIZE - 1);

    Action action = {0};
    snprintf(action.name, sizeof action.name, "%s", name);
    int count = 0;
    for (int index = 2; index <= lua_gettop(lua); index++) {
        Action named = check_keys(lua, index, false);
        for (int i = 0; named.keys[i]; i++) {
            if (count == ACTION_KEY_LIMIT)
                script_raise(lua, "an action is limited to %d keys", ACTION_KEY_LIMIT);
            action.keys[count++] = named.keys[i];
        }
    }

    Settings *settings = &game_of(lua)->settings;
    Action *entry = settings_action(settings, name);
    if (!entry) entry = settings_action(settings, "");
    if (!entry) script_raise(lua, "a scene is limited to %d actions", ACTION_LIMIT);
    *entry = action;
    return 0;
}

// Its upvalue is the list of pads.
static int input_pad(lua_State *lua) {
    lua_rawgeti(lua, lua_upvalueindex(1), check_integer(lua, 1, "the pad's number", 1, PAD_COUNT));
    return 1;
}

static void push_mouse(lua_State *lua) {
    vec_push(lua, game_mouse_in_world(game_of(lua)));
}

static void note_mouse(lua_State *lua) {
    stamps_note_mouse(lua);
    stamps_note_screen_size(lua);
    stamps_note_setting(lua, offsetof(Settings, camera), sizeof(Camera));
}

static void push_mouse_screen(lua_State *lua) {
    vec_push(lua, game_of(lua)->input.mouse);
}

static void push_mouse_delta(lua_State *lua) {
    vec_push(lua, game_of(lua)->input.mouse_delta);
}

static void push_wheel(lua_State *lua) {
    lua_pushnumber(lua, game_of(lua)->input.wheel);
}

static void push_text(lua_State *lua) {
    lua_pushstring(lua, game_of(lua)->input.text);
}

// The top level sees no touch screen, or a reload would take what it makes of one for an edit.
static bool sees_touch_screen(lua_State *lua) {
    return sim_of(lua)->top_level_depth == 0 && touch_has_screen(game_of(lua));
}

static void push_touch_screen(lua_State *lua) {
    lua_pushboolean(lua, sees_touch_screen(lua));
}

static void push_finger_size(lua_State *lua) {
    lua_pushnumber(lua, sees_touch_screen(lua) ? TOUCH_FINGER_SIZE * touch_scale(game_of(lua)) : 0);
}

static void add_functions(lua_State *lua, int pad) {
    static const luaL_Reg FUNCTIONS[] = {
        {"down", input_down},
        {"pressed", input_pressed},
        {"released", input_released},
        {"move", input_move},
        {"aim", input_aim},
        {"axis", input_axis},
        {"connected", input_connected},
        {0},
    };
    lua_pushinteger(lua, pad);
    luaL_setfuncs(lua, FUNCTIONS, 1);
}

void bind_input(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"bind", input_bind}, {"touches", bind_touch_list}, {0}};
    static const Reading READINGS[] = {
        {"mouse", push_mouse, .note = note_mouse},
        {"mouse_screen", push_mouse_screen, .note = stamps_note_mouse},
        {"mouse_delta", push_mouse_delta},
        {"wheel", push_wheel},
        {"text", push_text},
        {"touch_screen", push_touch_screen, .since = 2},
        {"finger_size", push_finger_size, .since = 2},
        {0},
    };
    static const Module MODULE = {
        .name = "input",
        .functions = FUNCTIONS,
        .settings = INPUT_FIELDS,
        .readings = READINGS,
    };

    // SLOT_KEYS maps each key's name to its number, for check_keys.
    for (int key = 0; key < KEY_LIMIT; key++) {
        if (!key_name((Key)key)) continue;
        lua_pushinteger(lua, key);
        slot_set(lua, SLOT_KEYS, key_name((Key)key));
    }

    module_push(lua, &MODULE);
    add_functions(lua, ANY_PAD);

    // Each pad is a table of the same functions, with its own number as their upvalue.
    lua_newtable(lua);
    for (int pad = 0; pad < PAD_COUNT; pad++) {
        lua_newtable(lua);
        add_functions(lua, pad);
        lua_rawseti(lua, -2, pad + 1);
    }
    lua_pushcclosure(lua, input_pad, 1);
    lua_setfield(lua, -2, "pad");
}
