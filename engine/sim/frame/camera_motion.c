#include "sim/frame/camera_motion.h"

#include "sim/entities/bodies.h"

#define ZOOM_PER_NOTCH 1.15
#define CONTROLS_MIN_ZOOM 1e-4
#define CONTROLS_MAX_ZOOM 1e4
#define SHAKE_HALF_LIFE 0.07 // in seconds
#define SHAKE_UNSEEN 0.05    // in pixels; a smaller shake ends

// Moves the camera so that a point of the world lies under the mouse.
static void put_under_mouse(Game *game, Vec2 point) {
    Camera *camera = &game->settings.camera;
    Vec2 shift = vec2_sub(point, game_mouse_in_world(game));
    camera->pos = game_clamp_point(vec2_add(camera->pos, shift));
}

void camera_take_controls(Game *game) {
    Camera *camera = &game->settings.camera;
    if (!game->settings.camera_controls) return;

    // A right-drag pans, so that the point that was under the mouse stays under it.
    Vec2 last_mouse = vec2_sub(game->input.mouse, game->input.mouse_delta);
    Button button = game->input.buttons[0][KEY_MOUSE2];
    if (button.held && button.presses == 0)
        put_under_mouse(game, camera_to_world(*camera, game_screen(game), last_mouse));

    // The wheel zooms about the mouse.
    if (game->input.wheel != 0) {
        Vec2 point = game_mouse_in_world(game);
        double zoom = camera->zoom * maths_pow(ZOOM_PER_NOTCH, game->input.wheel);
        camera->zoom = maths_clamp(zoom, CONTROLS_MIN_ZOOM, CONTROLS_MAX_ZOOM);
        put_under_mouse(game, point);
    }
}

const BodyObject *camera_followed(lua_State *lua) {
    slot_get(lua, SLOT_SCENE, "followed");
    const BodyObject *body = object_test(lua, -1, &BODY_TYPE);
    lua_pop(lua, 1);
    return body;
}

static void follow(lua_State *lua, double dt) {
    Game *game = game_of(lua);
    const BodyObject *body = camera_followed(lua);
    if (!body || !body_is_alive(body)) return;

    // The gap shrinks as exp(-t / lag), whatever the tick rate.
    double lag = game->camera.follow_lag;
    double closed = lag > 0 ? 1 - maths_exp(-dt / lag) : 1;
    Camera *camera = &game->settings.camera;
    camera->pos = vec2_lerp(camera->pos, body_position(game->world, body->id), closed);
}

// A view that is wider than its room is centred on it.
static double confine(double center, double half_view, double low, double room) {
    if (2 * half_view >= room) return low + room / 2;
    return maths_clamp(center, low + half_view, low + room - half_view);
}

void camera_keep_in_bounds(Game *game) {
    const Area *bounds = &game->settings.camera_bounds;
    if (bounds->width == 0) return;

    // Half the size of the box that holds the turned view.
    Camera *camera = &game->settings.camera;
    Vec2 half = vec2_scale(game_screen(game), 0.5 / camera->zoom);
    Vec2 turn = maths_direction(camera->angle);
    Vec2 reach = {fabs(turn.x) * half.x + fabs(turn.y) * half.y,
                  fabs(turn.y) * half.x + fabs(turn.x) * half.y};
    camera->pos =
        game_clamp_point((Vec2){confine(camera->pos.x, reach.x, bounds->x, bounds->width),
                                confine(camera->pos.y, reach.y, bounds->y, bounds->height)});
}

void camera_move(lua_State *lua, double dt) {
    Game *game = game_of(lua);
    CameraMotion *motion = &game->camera;
    if (motion->shake < SHAKE_UNSEEN)
        motion->shake = 0;
    else
        motion->shake *= maths_pow(0.5, dt / SHAKE_HALF_LIFE);

    follow(lua, dt);
    camera_keep_in_bounds(game);
    motion->step = vec2_sub(game->settings.camera.pos, motion->last_pos);
    motion->last_pos = game->settings.camera.pos;
}

// The shake has its own random numbers, so that adding one does not change the game.
Camera camera_shown(const Game *game) {
    Camera camera = game->settings.camera;
    if (game->camera.shake == 0) return camera;

    Rng rng = rng_seeded(game->ticks);
    Vec2 direction = maths_direction(rng_range(&rng, 0, MATHS_TAU));
    camera.pos = vec2_add_scaled(camera.pos, direction, game->camera.shake / camera.zoom);
    return camera;
}
