// The games that tests launch, as Lua values. scripts/driver adds the methods that are plain Lua.
#pragma once

#include "platform/headless.h"
#include "render/render.h"
#include "script/script.h"
#include "timeline/timeline.h"
#include "tools/testing/driver.h"

// What all the games of one `orrery test` share.
typedef struct Driver {
    const DriverOptions *options;
    Headless *headless; // these two are NULL until a picture is wanted
    Renderer *renderer;
} Driver;

enum { TEST_FINGER_LIMIT = 10 };

typedef struct TestGame {
    Driver *driver;
    Files *files;       // NULL for a replay
    Timeline *timeline; // NULL once closed
    bool echoes;        // what it prints goes to stdout too
    Buffer printed;
    Buffer notes; // each ended by a NUL
    bool has_quit;
    int quit_status;
    bool has_error, is_error_new; // new until it has been raised
    ScriptError error;
    bool has_touch_screen;
    Vec2 fingers[TEST_FINGER_LIMIT]; // where each was last put
    DrawList touch_controls;
    Bitmap picture;
    bool is_picture_current;
    Buffer text; // scratch that an error can jump over
} TestGame;

#define GAME_TYPE "game"

// driver_launch.c

// Adds `launch` and `replay` to the table on top of the stack.
void driver_open_launch(lua_State *lua, Driver *driver);
void driver_close_game(TestGame *game);

// driver_game.c

// Pushes the table of methods.
void driver_open_game(lua_State *lua);
// The first argument, which must be open.
TestGame *driver_check_game(lua_State *lua);

// driver_why.c

int driver_why(lua_State *lua);

// driver_input.c

extern const luaL_Reg driver_input_methods[];
