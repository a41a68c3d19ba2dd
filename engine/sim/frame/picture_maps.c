// Maps into the draw list: only what is in view, so that a map's size costs nothing.
#include "sim/frame/camera_motion.h"
#include "sim/frame/picture.h"
#include "sim/maps/cells.h"
#include "sim/media/sprite.h"

// How far the `front` layers lie above the map's z. At its default they are over the bodies.
#define FRONT_Z 2.0
// Keeps the maps' sites apart from lines of code and from joints.
#define MAP_SITE (UINT32_C(1) << 30)

// The frames that are shown before the next tick lie between these two views.
typedef struct Views {
    Camera now, before;
    Vec2 screen;
} Views;

typedef struct LayerPainter {
    Sim *sim;
    DrawList *list;
    const LiveMap *map;
    const MapTile *tiles; // the map's, as they look at present
    uint32_t index;
    const MapLayer *layer;
    MapBounds seen; // in the layer's own space
} LayerPainter;

static bool bounds_overlap(MapBounds a, MapBounds b) {
    return a.low.x < b.high.x && b.low.x < a.high.x && a.low.y < b.high.y && b.low.y < a.high.y;
}

// Where the layer's origin is shown, parallax included.
static Vec2 shown_origin(const LiveMap *map, uint32_t index, Camera camera) {
    const MapLayer *layer = &map->plan->data->layers[index];
    Vec2 from_origin = vec2_sub(camera.pos, vec2_add(live_map_origin(map), layer->parallax_origin));
    Vec2 shift = {from_origin.x * (1 - layer->parallax.x), from_origin.y * (1 - layer->parallax.y)};
    return vec2_add(vec2_add_scaled(live_map_origin(map), layer->offset, layer->scale), shift);
}

static MapBounds seen_by(const LiveMap *map, uint32_t index, Camera camera, Vec2 screen) {
    double scale = map->plan->data->layers[index].scale;
    Vec2 center = vec2_scale(vec2_sub(camera.pos, shown_origin(map, index, camera)), 1 / scale);
    Vec2 turn = maths_direction(camera.angle);

    // A pixel more each way, since pixel art rounds the camera.
    Vec2 half = {fabs(turn.x) * screen.x + fabs(turn.y) * screen.y + 2,
                 fabs(turn.y) * screen.x + fabs(turn.x) * screen.y + 2};
    half = vec2_scale(half, 0.5 / (camera.zoom * scale));
    return (MapBounds){.low = vec2_sub(center, half), .high = vec2_add(center, half)};
}

static bool is_hidden(const LayerPainter *painter, size_t role_place) {
    return painter->map->plan->roles[role_place] & (ROLE_HIDDEN | ROLE_SPAWNED);
}

// The tile whose picture stands for this one at present.
static const MapTile *look_of(const LayerPainter *painter, const MapTile *tile) {
    const MapData *data = painter->map->plan->data;
    if (tile->frame_count > 0)
        tile = map_find_tile(data->tiles, data->tile_count,
                             map_animate(tile, painter->sim->game->time.now));
    return &painter->tiles[tile - data->tiles];
}

// False once the list is full.
static bool add_picture(const LayerPainter *painter, DrawTile picture) {
    picture.color = color_multiply(picture.color, painter->layer->tint);
    picture.pixel_art = painter->map->plan->pixel_art;
    return picture.color.a == 0 || draw_tile(painter->list, &picture);
}

static bool draw_cell(const LayerPainter *painter, int column, int row) {
    const MapData *data = painter->map->plan->data;
    const MapLayer *layer = painter->layer;
    uint32_t cell = cells_get(painter->map, painter->index, column, row);
    if (cell == 0 || (layer->stamps_show_cells && cell == cells_saved(layer, column, row)))
        return true;

    const MapTile *tile = map_layer_tile(data, layer, cell);
    if (!tile || is_hidden(painter, plan_tile_place(data, tile))) return true;

    const MapTile *look = look_of(painter, tile);
    DrawTile picture = {.image = look->image,
                        .frame = look->frame,
                        .place = map_place_tile(layer, look, cell, column, row),
                        .color = look->color};
    return add_picture(painter, picture);
}

// The cells from `first` up to `end` that lie between two coordinates.
typedef struct Span {
    int first, end;
} Span;

static Span span_between(double low, double high, double cell_size, int offset, int count) {
    return (Span){.first = (int)maths_clamp(floor(low / cell_size) - offset, 0, count),
                  .end = (int)maths_clamp(ceil(high / cell_size) - offset, 0, count)};
}

static void draw_cells(const LayerPainter *painter) {
    const MapLayer *layer = painter->layer;
    double margin = painter->map->plan->data->overhang;
    MapBounds seen = painter->seen;
    Span across = span_between(seen.low.x - margin, seen.high.x + margin, layer->cell_size.x,
                               layer->first_column, layer->columns);
    Span down = span_between(seen.low.y - margin, seen.high.y + margin, layer->cell_size.y,
                             layer->first_row, layer->rows);

    for (int y = 0; y < down.end - down.first; y++) {
        int row = layer->upwards ? down.end - 1 - y : down.first + y;
        for (int x = 0; x < across.end - across.first; x++)
            if (!draw_cell(painter, layer->leftwards ? across.end - 1 - x : across.first + x, row))
                return;
    }
}

static bool is_stamp_shown(const LayerPainter *painter, const MapStamp *stamp) {
    const MapData *data = painter->map->plan->data;
    if (stamp->object != MAP_NONE)
        return !is_hidden(painter, plan_object_place(data, stamp->object));
    if (stamp->cell == MAP_NONE || painter->layer->source == MAP_NONE) return true;

    const MapLayer *source = &data->layers[painter->layer->source];
    if (stamp->cell >= (uint32_t)(source->columns * source->rows)) return true;
    int column = (int)stamp->cell % source->columns;
    int row = (int)stamp->cell / source->columns;
    return cells_get(painter->map, painter->layer->source, column, row) ==
           source->cells[stamp->cell];
}

static DrawTile picture_of(const LayerPainter *painter, const MapStamp *stamp) {
    const MapData *data = painter->map->plan->data;
    const MapTile *look =
        stamp->tile ? look_of(painter, map_find_tile(data->tiles, data->tile_count, stamp->tile))
                    : NULL;
    return (DrawTile){.image = look ? look->image : stamp->image,
                      .frame = look ? look->frame : stamp->frame,
                      .place = stamp->place,
                      .color = {255, 255, 255, stamp->alpha}};
}

static void draw_stamps(const LayerPainter *painter) {
    const MapLayer *layer = painter->layer;
    for (uint32_t first = 0; first < layer->stamp_count; first += MAP_STAMP_RUN) {
        if (!bounds_overlap(layer->run_bounds[first / MAP_STAMP_RUN], painter->seen)) continue;

        for (uint32_t i = first; i < first + MAP_STAMP_RUN && i < layer->stamp_count; i++) {
            const MapStamp *stamp = &layer->stamps[i];
            if (bounds_overlap(map_bounds_of(&stamp->place), painter->seen) &&
                is_stamp_shown(painter, stamp))
                add_picture(painter, picture_of(painter, stamp));
        }
    }
}

// The copies of a repeating picture that lie between two coordinates; copy 0 starts at the origin.
static Span copies_between(double low, double high, double size, bool repeats) {
    enum { FURTHEST = 1 << 29 };
    if (!repeats) return (Span){.first = 0, .end = 1};
    return (Span){.first = (int)maths_clamp(floor(low / size), -FURTHEST, FURTHEST),
                  .end = (int)maths_clamp(ceil(high / size), -FURTHEST, FURTHEST)};
}

static void draw_repeating(const LayerPainter *painter) {
    const MapLayer *layer = painter->layer;
    DrawTile picture = picture_of(painter, layer->stamps);
    Vec2 size = {picture.frame.width, picture.frame.height};
    Span across =
        copies_between(painter->seen.low.x, painter->seen.high.x, size.x, layer->repeats_x);
    Span down = copies_between(painter->seen.low.y, painter->seen.high.y, size.y, layer->repeats_y);

    for (int y = down.first; y < down.end && across.first < across.end; y++) {
        for (int x = across.first; x < across.end; x++) {
            picture.place.origin = (Vec2){x * size.x, y * size.y};
            if (!add_picture(painter, picture)) return;
        }
    }
}

static void draw_texts(const LayerPainter *painter) {
    const MapData *data = painter->map->plan->data;
    DrawList *list = painter->list;
    for (uint32_t i = 0; i < data->object_count; i++) {
        const MapObject *object = &data->objects[i];
        const MapText *text = object->text;
        if (!text || text->color.a == 0 || object->layer != painter->index ||
            is_hidden(painter, plan_object_place(data, i)))
            continue;

        DrawText style = {.font = media_default_font(painter->sim->media),
                          .size = text->size,
                          .width = text->wraps ? object->size.x : 0,
                          .anchor = text->anchor};
        Vec2 pos = {(text->anchor.x - 0.5) * object->size.x,
                    (text->anchor.y - 0.5) * object->size.y};
        draw_push(list);
        draw_translate(list, object->center);
        draw_rotate(list, object->angle);
        draw_text(list, text->text, strlen(text->text), pos, &style,
                  color_multiply(text->color, painter->layer->tint));
        draw_pop(list);
    }
}

static void draw_layer(LayerPainter *painter, const Views *views) {
    const LiveMap *map = painter->map;
    const MapLayer *layer = painter->layer;
    unsigned roles = map->plan->roles[painter->index];
    if (!layer->visible || layer->tint.a == 0 || (roles & ROLE_HIDDEN)) return;

    // Views that do not overlap are a cut, with no frames between them.
    MapBounds now = seen_by(map, painter->index, views->now, views->screen);
    MapBounds before = seen_by(map, painter->index, views->before, views->screen);
    painter->seen = bounds_overlap(now, before) ? map_bounds_union(now, before) : now;

    DrawList *list = painter->list;
    draw_plane(list, DRAW_PLANE_BODIES);
    list->site = MAP_SITE | ((uint32_t)map->serial * MAP_MAX_LAYERS + painter->index) % MAP_SITE;
    list->pen.z = map->plan->z + (roles & ROLE_FRONT ? FRONT_Z : 0);
    list->pen.blend = layer->blend;
    list->pen.transform =
        matrix_place(shown_origin(map, painter->index, views->now), 0, layer->scale);

    if (layer->repeats_x || layer->repeats_y)
        draw_repeating(painter);
    else
        draw_stamps(painter);
    if (layer->cells) draw_cells(painter);
    if (layer->has_text) draw_texts(painter);
}

// It lies under all that scene.backdrop draws.
static void draw_background(DrawList *list, const LiveMap *map) {
    const MapData *data = map->plan->data;
    if (!map->plan->background || data->background.a == 0) return;

    Vec2 corner = vec2_add(live_map_origin(map), data->corner);
    draw_plane(list, DRAW_PLANE_BACKDROP);
    list->pen.z = -2 * PHYSICS_MAX_NUMBER;
    draw_rect(list, (DrawRect){corner.x, corner.y, data->size.x, data->size.y}, 0, 0,
              data->background);
}

// A copy of a text map's tiles, with what their sprites show now. The map is on top of the stack.
static const MapTile *dress_tiles(lua_State *lua, const MapData *data) {
    Sim *sim = sim_of(lua);
    buffer_resize(&sim->scratch, data->tile_count * sizeof(MapTile));
    MapTile *tiles = (MapTile *)(void *)sim->scratch.data;

    lua_getiuservalue(lua, -1, MAP_PLAN);
    lua_getiuservalue(lua, -1, PLAN_SPRITES);
    for (uint32_t i = 0; i < data->tile_count; i++, lua_pop(lua, 1)) {
        tiles[i] = data->tiles[i];
        if (lua_rawgeti(lua, -1, tiles[i].id) == LUA_TNIL) continue;

        DrawSprite shown = sprite_show(sim, lua_touserdata(lua, -1), sim->game->time.now);
        draw_keep_sprite(sim->list, &shown);
        tiles[i].image = shown.image;
        tiles[i].frame = shown.frame;
        if (shown.scale.x < 0) {
            tiles[i].offset.x += tiles[i].size.x;
            tiles[i].size.x = -tiles[i].size.x;
        }
    }
    lua_pop(lua, 2);
    return tiles;
}

void picture_draw_maps(lua_State *lua) {
    Sim *sim = sim_of(lua);
    Views views = {.now = camera_shown(sim->game), .screen = game_screen(sim->game)};
    views.before = sim->frames.has_last ? sim->frames.last->camera : views.now;

    slot_push(lua, SLOT_MAPS);
    for (lua_Integer place = 1; lua_rawgeti(lua, -1, place) != LUA_TNIL; place++, lua_pop(lua, 1)) {
        const LiveMap *map = lua_touserdata(lua, -1);
        if (!map->alive) continue;

        const MapData *data = map->plan->data;
        LayerPainter painter = {.sim = sim, .list = sim->list, .map = map};
        painter.tiles = map->plan->text_key ? dress_tiles(lua, data) : data->tiles;

        draw_background(sim->list, map);
        for (; painter.index < data->layer_count; painter.index++) {
            painter.layer = &data->layers[painter.index];
            draw_layer(&painter, &views);
        }
    }
    lua_pop(lua, 2);
}
