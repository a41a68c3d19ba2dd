// Touch: input.touches, and the `touch` option of scene.config.
#include "script/table.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/game/touch_screen.h"

#include <string.h>

static void push_finger(lua_State *lua, const Game *game, const Finger *finger) {
    lua_newtable(lua);
    table_set_integer(lua, "id", finger->id);
    table_set_flag(lua, "pressed", finger->pressed);
    table_set_flag(lua, "released", finger->released);

    vec_set_field(lua, "pos",
                  camera_to_world(game->settings.camera, game_screen(game), finger->pos));
    vec_set_field(lua, "screen_pos", finger->pos);
    if (finger->role < TOUCH_CONTROL_LIMIT)
        table_set_text(lua, "control", game->settings.touch[finger->role].name);
}

int bind_touch_list(lua_State *lua) {
    const Game *game = game_of(lua);
    lua_newtable(lua);
    for (int i = 0; i < game->input.finger_count; i++) {
        push_finger(lua, game, &game->input.fingers[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static void copy_name(lua_State *lua, const char *what, char name[ACTION_NAME_SIZE]) {
    const char *text = check_string(lua, -1, what);
    if (!text[0] || strlen(text) >= ACTION_NAME_SIZE)
        script_raise(lua, "%s must be from 1 to %d bytes long", what, ACTION_NAME_SIZE - 1);
    memset(name, 0, ACTION_NAME_SIZE);
    memcpy(name, text, strlen(text) + 1);
}

// Splits the table at `index` in two, and pushes its named fields as a table of their own.
static int push_named_fields(lua_State *lua, int index, lua_Integer count) {
    lua_newtable(lua);
    int named = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        lua_Integer place = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (place >= 1 && place <= count) continue;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, named);
    }
    return named;
}

// The value on top is a name, or { name, label = , side = }.
static void check_button(lua_State *lua, TouchControl *button) {
    static const char *const OPTIONS[] = {"label", "side", NULL};
    static const char *const SIDES[] = {"right", "left", NULL};
    int entry = lua_gettop(lua);
    bool is_table = lua_istable(lua, entry);

    if (is_table) lua_rawgeti(lua, entry, 1);
    copy_name(lua, "a touch button's action", button->name);
    memcpy(button->label, button->name, sizeof button->label);
    button->key = (uint8_t)key_find(button->name);
    if (!is_table) return;

    int options = push_named_fields(lua, entry, 1);
    check_options(lua, options, OPTIONS);
    if (check_option(lua, options, "label")) copy_name(lua, "a label", button->label);
    if (check_option(lua, options, "side")) button->is_left = check_choice(lua, -1, "side", SIDES);
}

void bind_touch_check_controls(lua_State *lua, int index, Settings *settings) {
    static const char *const OPTIONS[] = {"stick", "aim", "pause", NULL};
    static const TouchControl NAMED[] = {
        [TOUCH_STICK] = {.name = "stick", .is_left = true},
        [TOUCH_AIM] = {.name = "aim"},
        [TOUCH_PAUSE] = {.name = "pause", .key = KEY_PAUSE},
    };

    check_table(lua, index, "touch");
    lua_Integer count = (lua_Integer)lua_rawlen(lua, index);
    if (count > TOUCH_BUTTON_LIMIT)
        script_raise(lua, "touch is limited to %d buttons", TOUCH_BUTTON_LIMIT);

    int options = push_named_fields(lua, index, count);
    check_options(lua, options, OPTIONS);
    memset(settings->touch, 0, sizeof settings->touch);
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (check_option_boolean(lua, options, OPTIONS[i], false)) settings->touch[i] = NAMED[i];

    for (int i = 0; i < count; i++) {
        lua_settop(lua, options);
        lua_rawgeti(lua, index, i + 1);
        check_button(lua, &settings->touch[TOUCH_FIRST_BUTTON + i]);
    }
}
