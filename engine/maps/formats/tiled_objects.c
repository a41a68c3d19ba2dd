// Tiled's objects: shapes, tiles and text, and the templates that they start from.
#include "base/math/maths.h"
#include "maps/formats/formats.h"

#include <stdlib.h>

// Of the polygon that stands for an ellipse or a capsule.
enum { ROUND_POINTS = 32 };

static double read_angle(MapReader *reader, const json_t *object) {
    return reader_number(reader, object, "rotation", 0) * (MATHS_TAU / 360);
}

// From an object's own space to its layer's. Right angles are exact, so that edges stay upright.
static Matrix read_frame(MapReader *reader, const json_t *object) {
    Matrix frame =
        matrix_place(reader_vec(reader, object, "x", "y", 0), read_angle(reader, object), 1);
    if (fmod(reader_number(reader, object, "rotation", 0), 90) == 0) {
        frame.x_axis = (Vec2){round(frame.x_axis.x), round(frame.x_axis.y)};
        frame.y_axis = (Vec2){round(frame.y_axis.x), round(frame.y_axis.y)};
    }
    return frame;
}

static Matrix place_rect(const Matrix *frame, DrawRect rect) {
    Matrix square = {
        .x_axis = {rect.width, 0}, .y_axis = {0, rect.height}, .origin = {rect.x, rect.y}};
    return matrix_multiply(frame, &square);
}

// As XML has them: "0,0 8,0 8,8".
static Vec2 *parse_points(MapReader *reader, const char *text, uint32_t *count) {
    *count = 0;
    for (const char *at = text; *at; at++) *count += *at == ',';

    Vec2 *points = reader_points(reader, *count);
    for (uint32_t i = 0; i < *count; i++) {
        char *comma, *end;
        points[i].x = strtod(text, &comma);
        points[i].y = strtod(comma + (*comma == ','), &end);
        if (comma == text || *comma != ',' || end == comma + 1 ||
            !(fabs(points[i].x) + fabs(points[i].y) <= MAP_REACH))
            reader_fail(reader, "point %u is not two numbers", i + 1);
        text = end;
    }
    return points;
}

static Vec2 *read_points(MapReader *reader, const json_t *list, uint32_t *count) {
    if (json_is_string(list)) return parse_points(reader, json_string_value(list), count);

    *count = (uint32_t)json_array_size(list);
    Vec2 *points = reader_points(reader, *count);
    for (uint32_t i = 0; i < *count; i++)
        points[i] = reader_vec(reader, json_array_get(list, i), "x", "y", 0);
    return points;
}

// The corners of the box are quarters of an ellipse with these radii.
static Vec2 *round_points(MapReader *reader, Vec2 size, Vec2 radii) {
    Vec2 *points = reader_points(reader, ROUND_POINTS);
    for (int i = 0; i < ROUND_POINTS; i++) {
        Vec2 direction = maths_direction((i + 0.5) * MATHS_TAU / ROUND_POINTS);
        points[i].x = (direction.x < 0 ? radii.x : size.x - radii.x) + direction.x * radii.x;
        points[i].y = (direction.y < 0 ? radii.y : size.y - radii.y) + direction.y * radii.y;
    }
    return points;
}

// In the object's own space. Returns its points, which are not yet constant.
static Vec2 *read_own_outline(MapReader *reader, const json_t *object, MapOutline *outline) {
    const json_t *polygon = json_object_get(object, "polygon");
    const json_t *polyline = json_object_get(object, "polyline");
    if (polygon || polyline) {
        outline->shape = polygon ? MAP_POLYGON : MAP_POLYLINE;
        return read_points(reader, polygon ? polygon : polyline, &outline->count);
    }

    Vec2 size = reader_vec(reader, object, "width", "height", 0);
    if (vec2_is_zero(size) || reader_flag(reader, object, "point", false)) return NULL;

    bool is_capsule = reader_flag(reader, object, "capsule", false);
    if (is_capsule || reader_flag(reader, object, "ellipse", false)) {
        double radius = fmin(size.x, size.y) / 2;
        *outline = (MapOutline){.shape = MAP_ELLIPSE, .count = ROUND_POINTS};
        return round_points(reader, size,
                            is_capsule ? (Vec2){radius, radius} : vec2_scale(size, 0.5));
    }

    *outline = (MapOutline){.shape = MAP_RECTANGLE, .count = 4};
    const Vec2 corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    return memcpy(reader_points(reader, COUNT_OF(corners)), corners, sizeof corners);
}

MapOutline tiled_read_outline(MapReader *reader, const json_t *object, Vec2 unit) {
    Matrix frame = read_frame(reader, object);
    MapOutline outline = {.shape = MAP_POINT};
    Vec2 *points = read_own_outline(reader, object, &outline);
    for (uint32_t i = 0; i < outline.count; i++) {
        Vec2 point = matrix_point(&frame, points[i]);
        points[i] = (Vec2){point.x / unit.x, point.y / unit.y};
    }
    outline.points = points;
    return outline;
}

static void place_shape(MapReader *reader, const json_t *source, MapObject *object) {
    Matrix frame = read_frame(reader, source);
    object->outline = tiled_read_outline(reader, source, (Vec2){1, 1});
    object->size = reader_vec(reader, source, "width", "height", 0);
    object->center = matrix_point(&frame, vec2_scale(object->size, 0.5));
    if (object->outline.shape < MAP_POLYGON || object->outline.count == 0) return;

    // A polygon's size and centre are those of the box round its points, before it is turned.
    MapBounds box = {0};
    for (uint32_t i = 0; i < object->outline.count; i++) {
        Vec2 offset = vec2_sub(object->outline.points[i], frame.origin);
        Vec2 own = {vec2_dot(offset, frame.x_axis), vec2_dot(offset, frame.y_axis)};
        box = i == 0 ? (MapBounds){own, own} : map_bounds_union(box, (MapBounds){own, own});
    }
    object->size = vec2_sub(box.high, box.low);
    object->center = matrix_point(&frame, vec2_lerp(box.low, box.high, 0.5));
}

// White, as transparent as the object is.
static Color read_tint(MapReader *reader, const json_t *object) {
    if (!reader_flag(reader, object, "visible", true)) return (Color){0};
    return color_rgb(1, 1, 1, reader_number(reader, object, "opacity", 1));
}

static void place_tile(MapReader *reader, const json_t *source, MapObject *object, uint32_t gid) {
    const MapTile *tile = tiled_find_tile(reader, gid);
    Vec2 size = reader_vec(reader, source, "width", "height", 0);
    if (vec2_is_zero(size)) size = (Vec2){tile->frame.width, tile->frame.height};

    Matrix frame = read_frame(reader, source);
    frame.origin = matrix_point(&frame, (Vec2){-tile->anchor.x * size.x, -tile->anchor.y * size.y});
    Matrix box = place_rect(&frame, (DrawRect){0, 0, size.x, size.y});
    object->size = size;
    object->center = matrix_point(&box, (Vec2){0.5, 0.5});
    object->outline = reader_rectangle(reader, &box);

    // A diagonal flip swaps its sides, about its bottom left corner.
    DrawRect rect = tiled_fit_tile(tile, size);
    if (gid & MAP_FLIP_DIAGONAL)
        rect = (DrawRect){rect.x, rect.y + rect.height - rect.width, rect.height, rect.width};

    MapStamp *stamp = reader_add_stamp(reader, NULL, tile->frame, rect);
    stamp->tile = tile->id;
    stamp->place = map_flip(place_rect(&frame, rect), gid);
    stamp->object = (uint32_t)reader->objects.count - 1;
    stamp->depth = reader_number(reader, source, "y", 0);
    stamp->alpha = read_tint(reader, source).a;
}

static double read_alignment(MapReader *reader, const json_t *text, const char *name) {
    const char *alignment = reader_text(reader, text, name, "");
    if (strcmp(alignment, "center") == 0) return 0.5;
    return strcmp(alignment, "right") == 0 || strcmp(alignment, "bottom") == 0;
}

static const MapText *read_text(MapReader *reader, const json_t *source, Color tint) {
    enum { SIZE_LIMIT = 4096 };
    MapText *text = reader_allocate(reader, 1, sizeof *text);
    text->text = reader_keep_text(reader, reader_text(reader, source, "text", ""));
    text->size = (double)reader_integer(reader, source, "pixelsize", 16, 1, SIZE_LIMIT);
    text->color =
        color_multiply(reader_color(reader, source, "color", (Color){0, 0, 0, 255}), tint);
    text->anchor.x = read_alignment(reader, source, "halign");
    text->anchor.y = read_alignment(reader, source, "valign");
    text->wraps = reader_flag(reader, source, "wrap", false);
    return text;
}

static uint32_t read_gid(MapReader *reader, const json_t *object) {
    return (uint32_t)reader_integer(reader, object, "gid", 0, 0, UINT32_MAX);
}

// A template's object, with its tile and its properties as the map would have them. It is worked
// out once, and left in the template's tree.
static json_t *open_template(MapReader *reader, const char *relative) {
    const char *file = reader->file;
    const char *path = reader_resolve(reader, relative);
    json_t *template = reader_open(reader, path);
    json_t *object = json_object_get(template, "object");
    if (json_object_get(object, "\001properties")) return object;
    if (!json_is_object(object)) reader_fail(reader, "%s is not a template", path);

    reader->file = path;
    uint32_t gid = read_gid(reader, object);
    if (gid)
        json_object_set_new(object, "gid", json_integer(tiled_adopt_tile(reader, template, gid)));
    json_t *properties = tiled_read_properties(reader, object, NULL);
    json_object_set(object, "\001properties", properties ? properties : json_null());
    json_object_del(object, "properties");
    reader->file = file;
    return object;
}

// Its own come before its template's, and those before its tile's.
static json_t *inherit_properties(MapReader *reader, const json_t *source, const MapTile *tile) {
    json_t *inherited = tile ? tile->properties : NULL;
    json_t *of_template = json_object_get(source, "\001properties");
    if (json_is_object(of_template)) {
        reader_count_properties(reader,
                                json_object_size(inherited) + json_object_size(of_template));
        inherited = reader_keep_value(reader, inherited ? json_copy(inherited) : json_object());
        json_object_update(inherited, of_template);
    }
    return tiled_read_properties(reader, source, inherited);
}

static void read_object(MapReader *reader, json_t *source, MapLayer *layer) {
    int64_t id = reader_integer(reader, source, "id", 0, 0, INT32_MAX);
    reader_enter(reader, "layer '%s', object %lld", layer->name, (long long)id);
    const char *template = reader_text(reader, source, "template", NULL);
    if (template) {
        json_t *defaults = open_template(reader, template);
        reader_count_properties(reader, json_object_size(defaults));
        json_object_update_missing(source, defaults);
    }

    MapObject *object = reader_add_object(reader);
    uint32_t gid = read_gid(reader, source);
    const MapTile *tile = gid ? tiled_find_tile(reader, gid) : NULL;
    const char *class = reader_text(reader, source, "type", "");
    if (!class[0]) class = reader_text(reader, source, "class", "");

    object->id = id;
    object->name = reader_keep_text(reader, reader_text(reader, source, "name", ""));
    object->class = !class[0] && tile && tile->name ? tile->name : reader_keep_text(reader, class);
    object->angle = read_angle(reader, source);
    object->properties = inherit_properties(reader, source, tile);
    if (tile)
        place_tile(reader, source, object, gid);
    else
        place_shape(reader, source, object);

    const json_t *text = json_object_get(source, "text");
    if (text) object->text = read_text(reader, text, read_tint(reader, source));
    layer->has_text |= object->text != NULL;
}

static int compare_depths(const void *first, const void *second) {
    const MapStamp *a = first;
    const MapStamp *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (int)a->object - (int)b->object;
}

void tiled_read_objects(MapReader *reader, const json_t *layer) {
    const json_t *list = reader_list(reader, layer, "objects");
    for (size_t i = 0; i < json_array_size(list); i++)
        read_object(reader, json_array_get(list, i),
                    &reader->layers.items[reader->layers.count - 1]);

    bool is_top_down = strcmp(reader_text(reader, layer, "draworder", "topdown"), "topdown") == 0;
    if (is_top_down && reader->stamps.count > 1)
        qsort(reader->stamps.items, reader->stamps.count, sizeof(MapStamp), compare_depths);
}
