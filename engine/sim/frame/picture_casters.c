// The walls and bodies that cast shadows, into the draw list.
#include "sim/entities/bodies.h"
#include "sim/frame/camera_motion.h"
#include "sim/frame/picture.h"

typedef struct Gatherer {
    lua_State *lua;
    DrawList *list;
    const World *world;
    Vec2 low, high; // a box that holds all the light
} Gatherer;

static bool is_near_light(const Gatherer *gatherer, Vec2 center, double reach) {
    return center.x + reach > gatherer->low.x && center.x - reach < gatherer->high.x &&
           center.y + reach > gatherer->low.y && center.y - reach < gatherer->high.y;
}

static bool wall_casts(const Gatherer *gatherer, WallId id) {
    slot_get_at(gatherer->lua, SLOT_WALLS, wall_whole(gatherer->world, id).index);
    const Part *part = lua_touserdata(gatherer->lua, -1);
    lua_pop(gatherer->lua, 1);
    return part && part->shadows && !wall_read(gatherer->world, id).sensor;
}

static void add_wall_piece(void *context, WallId id, uint32_t piece) {
    const Gatherer *gatherer = context;
    WallGeometry wall = wall_geometry(gatherer->world, id);
    if (wall.shape == WALL_BOUNDS || !wall_casts(gatherer, id)) return;

    Vec2 ends[] = {wall.points[piece], wall.points[(piece + 1) % wall.count]};
    DrawOutline outline = {
        .points = wall_shape_is_filled(wall.shape) ? wall.points : ends,
        .count = wall_shape_is_filled(wall.shape) ? wall.count : 2,
        .radius = wall.radius,
    };
    DrawBody frame = picture_wall_frame(&wall);
    bool is_tile =
        wall_shape_is_filled(wall.shape) && wall_whole(gatherer->world, id).index != id.index;
    draw_caster(gatherer->list, &frame, &outline, is_tile ? DRAW_TILE : DRAW_ALONE);
}

static void add_body(const Gatherer *gatherer, BodyId id) {
    const World *world = gatherer->world;
    double radius = body_number(world, id, BODY_RADIUS);
    if (!is_near_light(gatherer, body_position(world, id), radius)) return;
    if (!body_flag(world, id, BODY_SOLID) || body_flag(world, id, BODY_SENSOR)) return;

    DrawBody frame = picture_body_frame(world, id);
    const Shape *shape = body_shape(world, id);
    if (!shape) {
        DrawOutline disc = {.points = &(Vec2){0, 0}, .count = 1, .radius = radius};
        draw_caster(gatherer->list, &frame, &disc, DRAW_ALONE);
        return;
    }

    // Its parts, since the convex pieces of one would shade each other.
    Vec2 points[SHAPE_MAX_POINTS];
    for (size_t i = 0; i < shape_part_count(shape); i++) {
        Outline part = shape_part(shape, i);
        for (size_t j = 0; j < part.count; j++)
            points[j] = vec2_sub(part.points[j], shape_center(shape));
        DrawOutline outline = {.points = points, .count = part.count, .radius = part.radius};
        draw_caster(gatherer->list, &frame, &outline, i > 0 ? DRAW_CONTINUES : DRAW_ALONE);
    }
}

void picture_draw_casters(lua_State *lua) {
    const Game *game = game_of(lua);
    Gatherer gatherer = {.lua = lua, .list = sim_of(lua)->list, .world = game->world};
    gatherer.list->camera = camera_shown(game);
    if (!draw_shadow_bounds(gatherer.list, &gatherer.low, &gatherer.high)) return;

    query_wall_pieces(game->world, gatherer.low, gatherer.high, add_wall_piece, &gatherer);
    for (uint32_t i = 0; i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (body_is_alive(body) && body->visible && !body->is_shadowless)
            add_body(&gatherer, body->id);
    }
}
