// camera: following, shaking, and conversions. frame/camera_motion.c does the moving.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/game/module.h"
#include "sim/game/run.h"

#define DEFAULT_LAG 0.15

static int camera_follow(lua_State *lua) {
    static const char *const OPTIONS[] = {"lag", NULL};
    Game *game = game_of(lua);
    game_require_play(lua, "follow a body");

    lua_settop(lua, 2);
    const BodyObject *body =
        lua_toboolean(lua, 1) ? object_check(lua, 1, &BODY_TYPE, "what it follows") : NULL;
    check_options(lua, 2, OPTIONS);

    game->camera.follow_lag = check_option_range(lua, 2, "lag", 0, CHECK_LIMIT, DEFAULT_LAG);
    lua_pushvalue(lua, 1);
    slot_set(lua, SLOT_SCENE, "followed");

    // A scene opens on its hero rather than gliding over to it.
    if (body && body_is_alive(body) && game->tick == 0)
        game->settings.camera.pos = body_position(game->world, body->id);
    return 0;
}

static int camera_shake(lua_State *lua) {
    CameraMotion *motion = &game_of(lua)->camera;
    game_require_play(lua, "shake the camera");
    motion->shake = fmax(motion->shake, check_range(lua, 1, "the amount", 0, 1e6));
    return 0;
}

static int convert(lua_State *lua, Vec2 (*conversion)(Camera, Vec2, Vec2)) {
    const Game *game = game_of(lua);
    int index = 1;
    vec_push(lua, conversion(game->settings.camera, game_screen(game),
                             vec_check_position(lua, &index, "the point")));
    return 1;
}

static int convert_to_world(lua_State *lua) {
    return convert(lua, camera_to_world);
}

static int convert_to_screen(lua_State *lua) {
    return convert(lua, camera_to_screen);
}

void bind_camera(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"follow", camera_follow},
        {"shake", camera_shake},
        {"to_world", convert_to_world},
        {"to_screen", convert_to_screen},
        {0},
    };
    static const Module MODULE = {
        .name = "camera",
        .functions = FUNCTIONS,
        .settings = CAMERA_FIELDS,
    };

    module_push(lua, &MODULE);
}
