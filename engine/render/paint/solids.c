// A list's shapes: filled, with a darker rim that tells one from its neighbour, or outlined.
#include "render/paint/painter.h"

#include <string.h>

// In logical pixels, and at most as a share of the shape's thickness.
#define RIM_WIDTH 1.25
#define RIM_SHARE 0.2
// A box that is thinner than twice this fades instead of shrinking, as a circle does.
#define SMALLEST_HALF 0.5
// The half size of the box that shape.frag is told of, whose straight side stands for a mesh's
// edge.
#define STAND_IN 64.0

static double rim_width(const Painter *painter, double thickness) {
    double width = painter->motion.list->pixel_art ? 1 : RIM_WIDTH * painter->screen.x_axis.x;
    return fmin(fmin(width, RIM_SHARE * thickness), STAND_IN / 4);
}

// Where a point lies in the shape's bounding box, for a user's shader.
static void set_uv(Vertex *vertex, const DrawShape *shape, Vec2 point) {
    vertex->uv[0] = (float)((point.x - shape->low.x) / (shape->high.x - shape->low.x));
    vertex->uv[1] = (float)((point.y - shape->low.y) / (shape->high.y - shape->low.y));
}

void paint_solid_box(Painter *painter, RoundedBox box, Color color) {
    if (box.half.x < SMALLEST_HALF || box.half.y < SMALLEST_HALF) {
        Vec2 half = {fmax(box.half.x, SMALLEST_HALF), fmax(box.half.y, SMALLEST_HALF)};
        color = color_faded(color, sqrt(box.half.x * box.half.y / (half.x * half.y)));
        box.half = half;
    }

    Vertex *vertex = batch_box(painter->batch);
    Vec2 outer = {box.half.x + 0.5, box.half.y + 0.5};
    for (int i = 0; i < 4; i++) {
        Vec2 local = {i % 2 ? outer.x : -outer.x, i / 2 ? outer.y : -outer.y};
        Vec2 at = vec2_add_scaled(box.center, box.x_axis, local.x);
        at = vec2_add_scaled(at, box.y_axis, local.y);
        vertex[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = color,
            .shape = {(float)box.half.x, (float)box.half.y, (float)(-1 - box.corner),
                      (float)box.depth},
            .local = {(float)local.x, (float)local.y},
            .uv = {(float)(0.5 + local.x / (2 * box.half.x)),
                   (float)(0.5 + local.y / (2 * box.half.y))},
        };
    }
}

RoundedBox painter_box_of(const Painter *painter, const DrawShape *shape, const Matrix *place) {
    double shrink = 1 / painter->scale;
    Vec2 across = vec2_perpendicular(shape->box_axis);
    return (RoundedBox){
        .center = matrix_point(place, vec2_lerp(shape->low, shape->high, 0.5)),
        .x_axis = vec2_scale(matrix_direction(place, shape->box_axis), shrink),
        .y_axis = vec2_scale(matrix_direction(place, across), shrink),
        .half = vec2_scale(shape->box_half, painter->scale),
        .corner = painter->motion.list->parts.items[shape->first].radius * painter->scale,
    };
}

// Also fills `path` with the mesh's points, in pixels.
static const Mesh *trace_mesh(Painter *painter, const DrawShape *shape, const Matrix *place) {
    const Mesh *mesh =
        meshes_get(&painter->meshes, painter->motion.list, shape, longest_axis(place));
    painter->path.count = 0;
    for (size_t i = 0; i < mesh->points.count; i++)
        *ARRAY_PUSH(painter->path) = matrix_point(place, mesh->points.items[i].at);
    return mesh;
}

// Each point of the boundary has three vertices: one where the triangles end, inset by the rim, and
// two for the band outside them, in which the shader smooths both sides of the rim.
enum { FILL, BAND_INSIDE, BAND_OUTSIDE, VERTICES_PER_POINT };

static void index_mesh(const Mesh *mesh, uint32_t first, uint32_t *indices) {
    for (size_t i = 0; i < mesh->indices.count; i++)
        *indices++ = first + VERTICES_PER_POINT * mesh->indices.items[i] + FILL;

    for (uint32_t i = 0; i < mesh->points.count; i++, indices += 6) {
        uint32_t own = first + VERTICES_PER_POINT * i;
        uint32_t next = first + VERTICES_PER_POINT * mesh->points.items[i].next;
        const uint32_t band[] = {own + BAND_INSIDE,  own + BAND_OUTSIDE, next + BAND_INSIDE,
                                 next + BAND_INSIDE, own + BAND_OUTSIDE, next + BAND_OUTSIDE};
        memcpy(indices, band, sizeof band);
    }
}

static void paint_mesh(Painter *painter, const DrawShape *shape, const Matrix *place, Color color) {
    const Mesh *mesh = trace_mesh(painter, shape, place);
    size_t count = mesh->points.count;
    double rim = rim_width(painter, mesh->thickness * painter->scale);
    double inward = vec2_cross(place->x_axis, place->y_axis) > 0 ? 1 : -1;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    BatchMesh made =
        batch_mesh(painter->batch, VERTICES_PER_POINT * count, mesh->indices.count / 3 + 2 * count);
    index_mesh(mesh, made.first, made.indices);

    const Vec2 *pixels = painter->path.items;
    for (size_t i = 0; i < count; i++) {
        const MeshPoint *point = &mesh->points.items[i];
        Vec2 miter = path_miter(pixels[point->previous], pixels[i], pixels[point->next]);
        double inset = fmin(rim + 0.5, point->room * painter->scale / vec2_length(miter));

        for (int role = 0; role < VERTICES_PER_POINT; role++) {
            double depth = role == BAND_OUTSIDE ? -0.5 : inset;
            Vec2 shift = vec2_scale(miter, inward * depth);
            Vertex *vertex = made.vertices++;
            *vertex = (Vertex){
                .x = (float)(pixels[i].x + shift.x),
                .y = (float)(pixels[i].y + shift.y),
                .color = color,
                .shape = {2 * STAND_IN, STAND_IN, -1, (float)rim},
                .local = {0, role == FILL ? 0 : (float)(STAND_IN - depth)},
            };
            if (painter->batch->style.shader)
                set_uv(vertex, shape,
                       vec2_add(point->at, in_axes(shift, place->x_axis, place->y_axis)));
        }
    }
}

static bool sees_shape(const Painter *painter, const DrawShape *shape, const Matrix *place,
                       double margin) {
    double scale =
        painter->round ? painter->scale : vec2_length(place->x_axis) + vec2_length(place->y_axis);
    return painter_sees(painter, place->origin, shape->reach * scale + margin);
}

void paint_solid(Painter *painter, const DrawShape *shape, const Matrix *place, Color color) {
    if (!sees_shape(painter, shape, place, 1)) return;
    if (!shape->is_box || !painter->round || shape->reach * painter->scale > FLOAT_REACH) {
        paint_mesh(painter, shape, place, color);
        return;
    }

    RoundedBox box = painter_box_of(painter, shape, place);
    box.depth = rim_width(painter, 2 * fmin(box.half.x, box.half.y));
    paint_solid_box(painter, box, color);
}

void paint_solid_outline(Painter *painter, const DrawShape *shape, const Matrix *place,
                         double width, Color color) {
    if (!sees_shape(painter, shape, place, width)) return;

    const Mesh *mesh = trace_mesh(painter, shape, place);
    for (size_t first = 0, end = 0; first < mesh->points.count; first = end) {
        end = mesh->points.items[first].previous + 1;
        painter->path.count = 0;
        for (size_t i = first; i < end; i++)
            *ARRAY_PUSH(painter->path) = matrix_point(place, mesh->points.items[i].at);
        paint_stroke(painter, true, width, color);
    }
}
