// draw: triangles with colours and an image.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/media/sprite.h"

#include <string.h>

enum { POINTS = 1, OPTIONS = 2 }; // the arguments

// Pushes a block that the collector frees, since a check may raise.
static void *push_block(lua_State *lua, size_t count, size_t item_size) {
    return lua_newuserdatauv(lua, count * item_size, 0);
}

// Without any, the image is stretched over the bounding box.
static void fit_uvs(const Vec2 *points, DrawCorner *corners, size_t count) {
    Vec2 low = {INFINITY, INFINITY};
    Vec2 high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        low = vec2_min(low, points[i]);
        high = vec2_max(high, points[i]);
    }

    for (size_t i = 0; i < count; i++) {
        corners[i].u = high.x > low.x ? (float)((points[i].x - low.x) / (high.x - low.x)) : 0;
        corners[i].v = high.y > low.y ? (float)((points[i].y - low.y) / (high.y - low.y)) : 0;
    }
}

static void check_count(lua_State *lua, const char *name, size_t given, size_t count) {
    if (given != count)
        script_raise(lua, "the mesh has %zu points, so it needs as many %s, not %zu", count, name,
                     given);
}

// The list is on top of the stack, as in the next function.
static void take_uvs(lua_State *lua, DrawCorner *corners, size_t count) {
    check_table(lua, -1, "uvs");
    size_t given = 0;
    const Vec2 *uvs = vec_check_points(lua, lua_gettop(lua), &sim_of(lua)->scratch, &given);
    check_count(lua, "uvs", given, count);
    for (size_t i = 0; i < count; i++) {
        corners[i].u = (float)uvs[i].x;
        corners[i].v = (float)uvs[i].y;
    }
}

static void take_colors(lua_State *lua, DrawCorner *corners, size_t count) {
    if (!lua_istable(lua, -1)) {
        Color color = color_check(lua, -1, "colors");
        for (size_t i = 0; i < count; i++) corners[i].color = color;
        return;
    }

    check_count(lua, "colors", (size_t)lua_rawlen(lua, -1), count);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        corners[i].color = color_check(lua, -1, "each of the colors");
    }
}

static const DrawCorner *check_corners(lua_State *lua, const Vec2 *points, size_t count) {
    DrawCorner *corners = push_block(lua, count, sizeof *corners);
    if (check_option(lua, OPTIONS, "uvs"))
        take_uvs(lua, corners, count);
    else
        fit_uvs(points, corners, count);

    if (!check_option(lua, OPTIONS, "colors")) color_push(lua, COLOR_WHITE);
    take_colors(lua, corners, count);
    return corners;
}

static void make_fan(lua_State *lua, DrawTriangles *triangles) {
    triangles->index_count = triangles->count < 3 ? 0 : 3 * (triangles->count - 2);
    uint32_t *index = push_block(lua, triangles->index_count, sizeof *index);
    triangles->indices = index;
    for (uint32_t i = 1; i + 1 < triangles->count; i++, index += 3)
        memcpy(index, (const uint32_t[]){0, i, i + 1}, 3 * sizeof *index);
}

static void take_indices(lua_State *lua, DrawTriangles *triangles) {
    check_table(lua, -1, "indices");
    int list = lua_gettop(lua);
    lua_Unsigned count = lua_rawlen(lua, list);
    picture_added(lua, count <= 3 * (lua_Unsigned)DRAW_MAX_POINTS);
    if (count % 3 != 0)
        script_raise(lua, "indices come three to a triangle, and there are %d", (int)count);

    uint32_t *indices = push_block(lua, (size_t)count, sizeof *indices);
    lua_Integer last = (lua_Integer)triangles->count;
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, list, (lua_Integer)i + 1);
        indices[i] = (uint32_t)check_integer(lua, -1, "each of the indices", 1, last) - 1;
    }
    triangles->indices = indices;
    triangles->index_count = (size_t)count;
}

static int mesh_draw(lua_State *lua) {
    static const char *const NAMES[] = {"indices", "uvs", "colors", "image", NULL};
    Sim *sim = sim_of(lua);
    lua_settop(lua, OPTIONS);
    check_options(lua, OPTIONS, NAMES);

    // The points are copied, since the uvs need the same buffer.
    DrawTriangles triangles = {0};
    const Vec2 *given = vec_check_points(lua, POINTS, &sim->scratch, &triangles.count);
    Vec2 *points = push_block(lua, triangles.count, sizeof *points);
    if (triangles.count > 0) memcpy(points, given, triangles.count * sizeof *points);
    triangles.points = points;
    triangles.corners = check_corners(lua, points, triangles.count);

    if (check_option(lua, OPTIONS, "indices"))
        take_indices(lua, &triangles);
    else
        make_fan(lua, &triangles);

    DrawSprite shown = {0};
    if (check_option(lua, OPTIONS, "image")) {
        Sprite sprite = sprite_check(lua, -1, "image");
        shown = sprite_show(sim, &sprite, sim->game->time.now);
    }
    return picture_added(lua,
                         draw_mesh(picture_list(lua), &triangles, shown.image ? &shown : NULL));
}

void bind_draw_mesh(lua_State *lua) {
    lua_pushcfunction(lua, mesh_draw);
    lua_setfield(lua, -2, "mesh");
}
