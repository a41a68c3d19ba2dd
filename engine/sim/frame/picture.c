#include "sim/frame/picture.h"

#include "sim/bind/check.h"
#include "sim/frame/camera_motion.h"
#include "sim/frame/particles.h"
#include "sim/game/run.h"
#include "sim/media/paintings.h"

void picture_begin(Sim *sim) {
    const SimConfig *config = &sim->game->settings.config;
    draw_begin(sim->list, config->width, config->height);
    draw_plane(sim->list, DRAW_PLANE_FRONT);
    paintings_collect(sim->paintings, sim->lists, COUNT_OF(sim->lists));
    sim->game->in_frame = true;
}

static void draw_scene_plane(lua_State *lua, DrawPlane plane, const char *callback) {
    draw_plane(sim_of(lua)->list, plane);
    game_call_scene(lua, callback, 0);
}

const Part *picture_begin_part(lua_State *lua, RegistrySlot slot, uint32_t index) {
    slot_get_at(lua, slot, index);
    const Part *part = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (!part || !part->visible) return NULL;

    DrawList *list = sim_of(lua)->list;
    draw_plane(list, DRAW_PLANE_BODIES);
    list->pen.z = part->z;
    return part;
}

void picture_draw(lua_State *lua, bool with_scene) {
    Sim *sim = sim_of(lua);
    if (with_scene) draw_scene_plane(lua, DRAW_PLANE_BACKDROP, "backdrop");

    // What the engine draws by itself is left out if the list is full, rather than raised.
    sim->list->optional = true;
    if (sim->drawing) picture_draw_walls(lua);
    bool has_pins = sim->drawing && picture_draw_links(lua);
    picture_draw_bodies(lua, with_scene, sim->drawing);
    if (has_pins) picture_draw_pins(lua);
    sim->list->optional = false;

    if (with_scene) {
        draw_scene_plane(lua, DRAW_PLANE_FRONT, "draw");
        draw_scene_plane(lua, DRAW_PLANE_HUD, "hud");
    }

    particles_end_tick(lua);
    sim->list->optional = true;
    if (sim->drawing) particles_draw(lua);
    // Maps draw only what is in view, so they wait until the scene can no longer move the camera.
    if (sim->drawing) picture_draw_maps(lua);
    if (sim->drawing) picture_draw_casters(lua);
    sim->list->optional = false;
    draw_plane(sim->list, DRAW_PLANE_FRONT);
}

void picture_finish(Sim *sim) {
    Game *game = sim->game;
    game->in_frame = false;
    if (!sim->drawing) return;

    DrawList *list = sim->list;
    list->background = game->settings.background;
    list->pixel_art = game->settings.config.pixel_art;
    list->time = game->time.now;
    list->camera = camera_shown(game);
    list->camera_step = game->camera.step;
    list->is_frozen = game->is_frozen;

    // Three lists take turns: the oldest frame is the next to be drawn.
    Frames *frames = &sim->frames;
    sim->list = frames->previous;
    *frames = (Frames){
        .last = list,
        .previous = frames->last,
        .has_last = true,
        .has_previous = frames->has_last && frames->ticks + 1 == game->ticks && game->tick > 1,
        .ticks = game->ticks,
    };
}

bool picture_is_open(const Sim *sim) {
    return sim->paint_depth > 0 || (sim->game->in_frame && sim->top_level_depth == 0);
}

DrawList *picture_list(lua_State *lua) {
    Sim *sim = sim_of(lua);
    if (!picture_is_open(sim))
        script_raise(
            lua,
            "drawing lasts for one frame, so do it in scene.draw, scene.hud or scene.backdrop");

    lua_Debug caller;
    if (sim->drawing && lua_getstack(lua, 1, &caller) && lua_getinfo(lua, "l", &caller))
        sim->list->site = (uint32_t)caller.currentline;
    return sim->list;
}

DrawList *picture_frame(lua_State *lua) {
    if (sim_of(lua)->paint_depth > 0)
        script_raise(lua, "this applies to a whole frame, so it cannot be painted on a canvas");
    return picture_list(lua);
}

int picture_added(lua_State *lua, bool added) {
    if (added) return 0;
    script_stop(lua,
                "too much drawing: a frame is limited to %d commands, %d points, %d uniforms and "
                "%d MB of text",
                DRAW_MAX_COMMANDS, DRAW_MAX_POINTS, DRAW_MAX_UNIFORMS, DRAW_MAX_TEXT >> 20);
}

DrawPlane picture_check_plane(lua_State *lua, int index) {
    static const char *const PLANES[] = {"sky", "backdrop", "bodies", "front", "hud", NULL};
    return (DrawPlane)check_choice(lua, index, "plane", PLANES);
}

DrawBlend picture_check_blend(lua_State *lua, int index) {
    static const char *const BLENDS[] = {"alpha", "add", "multiply", "erase", NULL};
    return (DrawBlend)check_choice(lua, index, "blend mode", BLENDS);
}
