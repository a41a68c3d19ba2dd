// Bodies into the draw list. Only a body with a `draw` function or a shader touches Lua.
//
// A look that does not fit in the list is left out rather than raised, because a game must go the
// same way whether or not its frames are wanted.
#include "base/math/maths.h"
#include "sim/entities/bodies.h"
#include "sim/frame/picture.h"
#include "sim/shape_drawing.h"

enum { POSE_BATCH = 256 };

// Poses are read in runs, since bodies made one after another mostly have consecutive indices.
typedef struct Poses {
    uint32_t first, count;
    BodyPose items[POSE_BATCH];
} Poses;

static const BodyPose *pose_of(const Game *game, Poses *poses, uint32_t position, uint32_t most) {
    BodyObject *const *bodies = game->bodies.ordered + position;
    uint32_t index = bodies[0]->id.index;

    // Unsigned, so an index before the run also counts as outside it.
    if (index - poses->first >= poses->count) {
        if (most > game->bodies.count - position) most = game->bodies.count - position;
        poses->first = index;
        poses->count = 1;
        while (poses->count < most && bodies[poses->count]->id.index == index + poses->count)
            poses->count++;
        body_read_poses(game->world, index, poses->count, poses->items);
    }
    return &poses->items[index - poses->first];
}

static uint32_t trail_length(const Game *game, const BodyExtras *extras) {
    return (uint32_t)(extras->record.style.trail * game->settings.config.tick_rate + 0.5);
}

void picture_extend_trails(lua_State *lua) {
    Game *game = game_of(lua);
    for (uint32_t i = 0; game->bodies.with_extras > 0 && i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!body->extras || !body_is_alive(body)) continue;

        Vec2 position = body_center_of_mass(game->world, body->id);
        if (!trail_add(sim_of(lua)->heap, &body->extras->trail, position,
                       trail_length(game, body->extras)))
            script_stop_for_memory(lua);
    }
}

static void draw_trail_of(Sim *sim, const Trail *trail, const DrawBody *look) {
    buffer_resize(&sim->scratch, trail->count * sizeof(Vec2));
    Vec2 *points = (Vec2 *)(void *)sim->scratch.data;
    trail_read(trail, trail->count, points);
    draw_trail(sim->list, look, points, trail->count);
}

static DrawBody look_of(const BodyObject *body, const BodyPose *pose) {
    return (DrawBody){
        .pos = pose->position,
        .previous = pose->previous_position,
        .angle = pose->angle,
        .previous_angle = pose->previous_angle,
        .radius = pose->radius,
        .glow = body->extras ? (float)body->extras->record.style.glow : 0,
        .color = body->color,
    };
}

static void draw_look(Sim *sim, const BodyObject *body, DrawBody look) {
    const Playing *playing = body->extras ? &body->extras->sprite : NULL;
    if (!playing || !playing->sprite || look.look == DRAW_LOOK_NONE) {
        draw_body(sim->list, &look, NULL);
        return;
    }

    DrawSprite sprite = sprite_show(sim, playing->sprite, sim->game->time.now - playing->since);
    if (!body->has_color) look.color = COLOR_WHITE;
    draw_body(sim->list, &look, &sprite);
}

// The same look, about another point of the body.
static DrawBody look_about(DrawBody look, Vec2 point) {
    if (point.x == 0 && point.y == 0) return look;
    look.pos = vec2_add(look.pos, vec2_rotate(point, maths_direction(look.angle)));
    look.previous =
        vec2_add(look.previous, vec2_rotate(point, maths_direction(look.previous_angle)));
    return look;
}

// A shape turns about its centre of mass, so that is the point to interpolate. The radius is about
// half its thickness, which suits a trail.
static DrawBody shaped_look(DrawBody look, const Shape *shape) {
    look.radius = (float)(shape_area(shape) / (4 * shape_radius(shape)));
    return look_about(look, shape_center(shape));
}

DrawBody picture_body_frame(const World *world, BodyId body) {
    BodyPose pose;
    body_read_poses(world, body.index, 1, &pose);
    DrawBody look = look_of(&(BodyObject){0}, &pose);
    return pose.has_shape ? look_about(look, shape_center(body_shape(world, body))) : look;
}

// The frame is stretched over the shape's bounding box. `look` is about the centre of mass.
static void draw_fitted_sprite(Sim *sim, const BodyObject *body, DrawBody look, uint32_t shape) {
    const Playing *playing = &body->extras->sprite;
    DrawSprite sprite = sprite_show(sim, playing->sprite, sim->game->time.now - playing->since);
    const DrawShape *stored = &sim->list->shapes.items[shape - 1];
    Vec2 size = vec2_sub(stored->high, stored->low);

    double unfitted = 2 * look.radius / fmax(sprite.frame.width, sprite.frame.height);
    sprite.scale.x *= size.x / (sprite.frame.width * unfitted);
    sprite.scale.y *= size.y / (sprite.frame.height * unfitted);

    look = look_about(look, vec2_lerp(stored->low, stored->high, 0.5));
    look.glow = 0;
    if (!body->has_color) look.color = COLOR_WHITE;
    draw_body(sim->list, &look, &sprite);
}

static void draw_shaped_look(Sim *sim, const BodyObject *body, DrawBody look, const Shape *shape) {
    uint32_t stored = shape_store(sim->list, shape);
    if (!stored) return;

    if (body->extras && body->extras->sprite.sprite && look.look != DRAW_LOOK_NONE) {
        draw_fitted_sprite(sim, body, look, stored);
        if (look.glow == 0) return;
        if (!body->has_color) look.color = COLOR_WHITE;
        look.look = DRAW_LOOK_NONE;
    }
    draw_shaped_body(sim->list, &look, stored);
}

// Pushes the body, and returns true, if it draws itself.
static bool push_if_self_drawn(lua_State *lua, const BodyObject *body) {
    if (!(body_callbacks(body) & CALLBACK_DRAW)) return false;

    bodies_push(lua, body->id);
    bool has_function = entity_get_own(lua, -1, "draw") == LUA_TFUNCTION;
    lua_pop(lua, has_function ? 1 : 2);
    return has_function;
}

// This can raise and read files, so it is done whether or not the frame is wanted.
static uint32_t shader_of(lua_State *lua, const BodyObject *body) {
    if (!body->extras || !body->extras->shaded) return 0;

    bodies_push(lua, body->id);
    int index = lua_gettop(lua);
    uint32_t shader = entity_get_own(lua, index, "shader") == LUA_TSTRING
                          ? picture_add_shader(lua, index + 1, index)
                          : 0;
    lua_settop(lua, index - 1);
    return shader;
}

// Pops the body. `center` is its centre of mass, in its own frame.
static void call_draw(lua_State *lua, const BodyObject *body, const DrawBody *look, Vec2 center) {
    DrawList *list = sim_of(lua)->list;
    list->optional = false;
    picture_added(lua, draw_body_frame(list, body->serial, look));
    list->pen.transform.origin = vec2_sub((Vec2){0, 0}, center);
    bodies_call(lua, -1, "draw", 0);
    lua_pop(lua, 1);
    list->optional = true;
    draw_plane(list, DRAW_PLANE_BODIES);
}

void picture_draw_bodies(lua_State *lua, bool with_scene, bool looks) {
    Sim *sim = sim_of(lua);
    const Game *game = sim->game;
    if (!looks && !game->bodies.any_shaded && !bodies_any_with(game, CALLBACK_DRAW)) return;

    DrawPen *pen = &sim->list->pen;
    draw_plane(sim->list, DRAW_PLANE_BODIES);
    Poses poses;
    poses.first = poses.count = 0;

    for (uint32_t i = 0, count = game->bodies.count; i < count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!body_is_alive(body) || !body->visible) continue;
        uint32_t shader = with_scene ? shader_of(lua, body) : 0;
        bool self_drawn = with_scene && push_if_self_drawn(lua, body);
        if (!looks && !self_drawn) continue;

        // The scene's code may move any body, so what was read ahead does not outlast it.
        const BodyPose *pose = pose_of(game, &poses, i, self_drawn ? 1 : POSE_BATCH);
        DrawBody look = look_of(body, pose);
        if (self_drawn) look.look = DRAW_LOOK_NONE;
        const Shape *shape = pose->has_shape ? body_shape(game->world, body->id) : NULL;
        if (shape) look = shaped_look(look, shape);

        pen->z = body->extras ? body->extras->record.style.z : 0;
        pen->shader = 0;
        if (looks && body->extras && body->extras->trail.count > 0)
            draw_trail_of(sim, &body->extras->trail, &look);
        pen->shader = shader;
        bool has_look = looks && (!self_drawn || look.glow > 0);
        if (has_look && shape) draw_shaped_look(sim, body, look, shape);
        if (has_look && !shape) draw_look(sim, body, look);

        if (!self_drawn) continue;
        call_draw(lua, body, &look, shape ? shape_center(shape) : (Vec2){0, 0});
        poses.count = 0;
    }
}
