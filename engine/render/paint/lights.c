// Lighting: the ambient colour and the lights are summed in a light map, which then multiplies the
// picture.
#include "base/math/maths.h"
#include "render/paint/painter.h"

enum { RAYS_PER_ROW = 1024, RAYS_PER_CALL = 64 * RAYS_PER_ROW };
enum { SECTORS = SHADOW_LEAST_RAYS };
// On software GL, a light map with more pixels than this is made at half the size.
enum { MOST_SOFTWARE_PIXELS = 640 * 400 };

// A sector spans at most 1/4 radian, so a chord this much further out clears its arc.
#define CHORD_MARGIN 1.01
// In pixels. A penumbra any sharper would show the single rays.
#define LEAST_SOFTNESS 1.0

void lighting_free(Lighting *lighting) {
    target_free(&lighting->map);
    shadows_free(&lighting->shadows);
    glDeleteTextures(1, &lighting->rays);
}

// Hands the rays to GL, and draws the lights that use them.
static void flush_lights(Painter *painter) {
    Shadows *shadows = &painter->lighting.shadows;
    if (shadows->rays.count == 0) return;

    size_t rows = (shadows->rays.count + RAYS_PER_ROW - 1) / RAYS_PER_ROW;
    while (shadows->rays.count < rows * RAYS_PER_ROW) *ARRAY_PUSH(shadows->rays) = (ShadowRay){{0}};
    glBindTexture(GL_TEXTURE_2D, painter->lighting.rays);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, RAYS_PER_ROW, (GLsizei)rows, 0, GL_RGBA, GL_FLOAT,
                 shadows->rays.items);

    painter->batch->sampler = SAMPLER_NEAREST;
    batch_flush(painter->batch);
    shadows->rays.count = 0;
}

// Where a light shines. shaders/light.frag compares the cosine of a pixel's angle from the axis.
typedef struct Beam {
    Vec2 axis;   // of unit length, in pixels; zero for a light that shines all round
    double edge; // that cosine at the beam's edge
} Beam;

static Beam beam_of(const DrawCommand *command, const Matrix *matrix) {
    double angle = command->extent.x;
    double spread = command->extent.y;
    if (spread <= 0 || spread >= MATHS_TAU) return (Beam){.edge = -2};

    Vec2 axis =
        vec2_add(vec2_scale(matrix->x_axis, cos(angle)), vec2_scale(matrix->y_axis, sin(angle)));
    return (Beam){.axis = vec2_normalized(axis), .edge = cos(spread / 2)};
}

// A triangle for each sector, which holds its longest ray, so that deep shadow costs no pixels.
// Neighbours share their corners, or a pixel between them could be lit twice.
static void add_fan(Painter *painter, const ShadowLight *light, Beam beam, Vertex hub) {
    const Shadows *shadows = &painter->lighting.shadows;
    uint32_t count = light->ray_count;
    uint32_t rays_per_sector = count / SECTORS;
    Vertex *vertex = batch_fan(painter->batch, 2 + SECTORS);
    hub.uv[1] = (float)beam.edge;
    *vertex++ = hub;

    for (uint32_t corner = 0; corner <= count; corner += rays_per_sector, vertex++) {
        float longest = 0;
        for (uint32_t i = 0; i <= 2 * rays_per_sector; i++) {
            float length = shadows->lengths[(corner - rays_per_sector + i) & (count - 1)];
            if (length > longest) longest = length;
        }

        Vec2 offset = vec2_scale(shadows_direction(shadows, corner, count), longest * CHORD_MARGIN);
        *vertex = hub;
        vertex->x = (float)(light->center.x + offset.x);
        vertex->y = (float)(light->center.y + offset.y);
        vertex->local[0] = (float)offset.x;
        vertex->local[1] = (float)offset.y;
        vertex->uv[0] = (float)vec2_dot(offset, beam.axis);
    }
}

static void paint_light(Painter *painter, const Pose *pose) {
    const DrawCommand *command = &pose->command;
    DrawPlane plane = painter->motion.list->pens.items[command->pen].plane;
    const Matrix *view = draw_plane_is_screen(plane) ? &painter->screen : &painter->world;
    Matrix matrix = matrix_multiply(view, &pose->transform);
    double scale = sqrt(fabs(vec2_cross(matrix.x_axis, matrix.y_axis)));
    double radius = command->radius * scale;
    Vec2 center = matrix_point(&matrix, command->pos);
    if (!(radius > 0.5 && radius < 1e15) || !painter_sees(painter, center, radius)) return;

    // It need reach no further than the view's far corner.
    double across = fmax(center.x, painter->size.x - center.x);
    double down = fmax(center.y, painter->size.y - center.y);
    ShadowLight light = {
        .center = center,
        .reach = fmin(radius, hypot(across, down) + 1),
        .softness = fmax(command->width * scale, LEAST_SOFTNESS),
        .ray_count = SHADOW_LEAST_RAYS,
        .is_shaded = command->detail != 0,
    };

    // Rays are at most 8 / ray_count radians apart, which this keeps to a pixel at the rim.
    while (light.is_shaded && light.ray_count < fmin(8 * light.reach, SHADOW_MOST_RAYS))
        light.ray_count *= 2;

    Shadows *shadows = &painter->lighting.shadows;
    if (shadows->rays.count + light.ray_count > RAYS_PER_CALL) flush_lights(painter);
    Vertex hub = {
        .x = (float)center.x,
        .y = (float)center.y,
        .color = command->color,
        .shape = {(float)shadows->rays.count, (float)light.ray_count, (float)(1 / radius),
                  (float)light.softness},
    };
    shadows_cast(shadows, &light);
    add_fan(painter, &light, beam_of(command, &matrix), hub);
}

// DRAW_MAX_LIGHTS fans fit in one batch, so only flush_lights draws them.
_Static_assert(DRAW_MAX_LIGHTS *(2 + SECTORS) < 1 << 16, "see VERTICES_PER_CALL");

static void paint_light_map(Painter *painter) {
    const DrawList *list = painter->motion.list;
    Lighting *lighting = &painter->lighting;
    Batch *batch = painter->batch;
    batch_clear(batch, color_mix((Color){0}, list->ambient, list->ambient.a / 255.0));

    if (!lighting->rays) glGenTextures(1, &lighting->rays);
    batch->style.blend = DRAW_BLEND_ADD;
    batch_use(batch, PROGRAM_LIGHT, lighting->rays);
    painter_view(painter);
    shadows_begin(&lighting->shadows, list, painter->motion.alpha, &painter->world);

    for (size_t i = 0; i < list->lights.count; i++) {
        Pose pose;
        motion_pose(&painter->motion, list->lights.items[i], &pose);
        paint_light(painter, &pose);
    }
    flush_lights(painter);
}

void painter_light(Painter *painter) {
    const DrawList *list = painter->motion.list;
    Batch *batch = painter->batch;
    Surface surface = batch->surface;
    batch_end(batch);

    // Light is smooth, so the map has no more pixels than the logical screen.
    int width = (int)fmin(surface.box.width, list->width);
    int height = (int)fmin(surface.box.height, list->height);
    bool is_software = batch->shaders->textures->software;
    if (is_software && (double)width * height > MOST_SOFTWARE_PIXELS) {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
    }

    Target *map = &painter->lighting.map;
    Surface map_surface = target_prepare_plain(map, width, height);
    batch_begin(batch, map_surface, list, batch->time);
    paint_light_map(painter);

    batch_begin(batch, surface, list, batch->time);
    batch->style.blend = DRAW_BLEND_MULTIPLY;
    if (is_software)
        batch_raster_multiply(batch, map_surface);
    else
        paint_target(painter, map, 1);
}
