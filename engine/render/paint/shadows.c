#include "render/paint/shadows.h"

#include "base/math/maths.h"
#include "draw/motion.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// A curve is cut into chords that lie within this many pixels of it.
#define CURVE_TOLERANCE 0.2
#define SMALLEST_CHORD_ANGLE 0.02
// In pixels. It takes a ray clear of the edge that it has just crossed.
#define RESTART_GAP 0.1F

void shadows_free(Shadows *shadows) {
    free(shadows->occluders.items);
    free(shadows->points.items);
    free(shadows->rays.items);
    free(shadows->directions);
    free(shadows->lengths);
    free(shadows->starts);
    union_free(&shadows->tiles);
}

// Where a direction meets the diamond |x| + |y| = 1, as a share of the way round it from -y. This
// orders directions as an angle does, for one division.
static double turn_of(Vec2 direction) {
    double slope = direction.y / (fabs(direction.x) + fabs(direction.y));
    return (direction.x < 0 ? 3 - slope : 1 + slope) / 4;
}

static void make_directions(Shadows *shadows) {
    shadows->directions = memory_zeroed(SHADOW_MOST_RAYS * sizeof *shadows->directions);
    shadows->lengths = memory_zeroed(SHADOW_MOST_RAYS * sizeof *shadows->lengths);
    shadows->starts = memory_zeroed(SHADOW_MOST_RAYS * sizeof *shadows->starts);

    double spacing = 4.0 / SHADOW_MOST_RAYS;
    for (int i = 0; i < SHADOW_MOST_RAYS; i++) {
        double along = i * spacing;
        double y = along <= 2 ? along - 1 : 3 - along;
        Vec2 point = {along <= 2 ? 1 - fabs(y) : fabs(y) - 1, y};
        Vec2 unit = vec2_normalized(point);
        shadows->directions[i] = (RayDirection){
            .x = (float)unit.x,
            .y = (float)unit.y,
            .step = (float)(spacing / vec2_length2(point)),
        };
    }
}

Vec2 shadows_direction(const Shadows *shadows, uint32_t ray, uint32_t ray_count) {
    size_t index = (size_t)(ray % ray_count) * (SHADOW_MOST_RAYS / ray_count);
    return (Vec2){shadows->directions[index].x, shadows->directions[index].y};
}

// The outward normal of an edge, as an angle.
static double normal_angle(Vec2 from, Vec2 to) {
    return atan2(from.x - to.x, to.y - from.y);
}

static void add_arc(Shadows *shadows, Vec2 center, double radius, double from, double sweep) {
    // A chord over an angle a lies r a^2 / 8 from its arc.
    double chord_angle = maths_clamp(sqrt(8 * CURVE_TOLERANCE / radius), SMALLEST_CHORD_ANGLE, 1);
    int chords = (int)fmax(ceil(sweep / chord_angle), 1);
    Vec2 offset = {radius * cos(from), radius * sin(from)};
    Vec2 turn = {cos(sweep / chords), sin(sweep / chords)};

    // A whole circle does not repeat its first point.
    for (int i = sweep < MATHS_TAU ? 0 : 1; i <= chords; i++, offset = vec2_rotate(offset, turn))
        *ARRAY_PUSH(shadows->points) = vec2_add(center, offset);
}

static void add_outline(Shadows *shadows, const Vec2 *points, uint32_t count, double radius,
                        const Matrix *place) {
    if (count == 1) {
        add_arc(shadows, matrix_point(place, points[0]), radius, 0, MATHS_TAU);
        return;
    }

    for (uint32_t i = 0; i < count; i++) {
        Vec2 at = matrix_point(place, points[i]);
        if (radius < CURVE_TOLERANCE) {
            *ARRAY_PUSH(shadows->points) = at;
            continue;
        }

        // A rounded corner sweeps from the normal of one edge to that of the next.
        double from = normal_angle(matrix_point(place, points[(i + count - 1) % count]), at);
        double to = normal_angle(at, matrix_point(place, points[(i + 1) % count]));
        double sweep = count == 2 ? MATHS_TAU / 2 : fabs(remainder(to - from, MATHS_TAU));
        add_arc(shadows, at, radius, from, sweep);
    }
}

static void add_occluder(Shadows *shadows, const DrawList *list, const DrawCaster *caster,
                         const Matrix *place) {
    Occluder occluder = {.first = (uint32_t)shadows->points.count,
                         .continues = caster->join == DRAW_CONTINUES};
    add_outline(shadows, list->points.items + caster->outline.first, caster->outline.count,
                caster->outline.radius * vec2_length(place->x_axis), place);
    occluder.count = (uint32_t)shadows->points.count - occluder.first;

    const Vec2 *points = shadows->points.items + occluder.first;
    if (caster->join == DRAW_TILE) {
        union_add(&shadows->tiles, points, occluder.count);
        return;
    }

    occluder.center = vec2_lerp(points[0], points[occluder.count / 2], 0.5);
    double reach2 = 0;
    for (uint32_t i = 0; i < occluder.count; i++) {
        double distance2 = vec2_length2(vec2_sub(points[i], occluder.center));
        if (distance2 > reach2) reach2 = distance2;
    }
    occluder.reach = sqrt(reach2);
    *ARRAY_PUSH(shadows->occluders) = occluder;
}

void shadows_begin(Shadows *shadows, const DrawList *list, double alpha, const Matrix *view) {
    if (!shadows->directions) make_directions(shadows);
    shadows->occluders.count = shadows->points.count = shadows->rays.count = 0;
    union_clear(&shadows->tiles);

    for (size_t i = 0; i < list->casters.count; i++) {
        const DrawCaster *caster = &list->casters.items[i];
        Matrix place = matrix_place(vec2_lerp(caster->previous, caster->pos, alpha),
                                    motion_angle(caster->previous_angle, caster->angle, alpha), 1);
        place = matrix_multiply(view, &place);
        add_occluder(shadows, list, caster, &place);
    }
    union_trace(&shadows->tiles);
}

static bool is_within(const Occluder *occluder, Vec2 point, double distance) {
    double reach = occluder->reach + distance;
    return vec2_length2(vec2_sub(occluder->center, point)) <= reach * reach;
}

static bool holds(const Shadows *shadows, const Occluder *occluder, Vec2 point) {
    if (occluder->count < 3 || !is_within(occluder, point, 0)) return false;

    const Vec2 *points = shadows->points.items + occluder->first;

    // It is inside if a ray towards +x crosses the outline an odd number of times.
    bool is_inside = false;
    for (uint32_t i = 0, before = occluder->count - 1; i < occluder->count; before = i++) {
        Vec2 from = vec2_sub(points[before], point);
        Vec2 to = vec2_sub(points[i], point);
        if ((from.y > 0) != (to.y > 0) && (vec2_cross(from, to) > 0) == (to.y > 0))
            is_inside = !is_inside;
    }
    return is_inside;
}

// Shortens the rays from `from` up to, but not including, `to`. Both count from the light.
static void cast_edge(Shadows *shadows, uint32_t ray_count, Vec2 from, Vec2 to) {
    uint32_t first = (uint32_t)ceil(turn_of(from) * ray_count);
    uint32_t end = (uint32_t)ceil(turn_of(to) * ray_count);
    uint32_t count = (end - first) & (ray_count - 1);
    if (count > ray_count / 2 + 1) return; // rounding has swapped the ends

    // A ray t d meets the edge where cross(t d - from, edge) = 0.
    float edge_x = (float)(to.x - from.x);
    float edge_y = (float)(to.y - from.y);
    float area = (float)vec2_cross(from, to);
    size_t stride = SHADOW_MOST_RAYS / ray_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ray = (first + i) & (ray_count - 1);
        const RayDirection *direction = &shadows->directions[ray * stride];
        float facing = direction->x * edge_y - direction->y * edge_x;
        if (area < facing * shadows->lengths[ray] && area > facing * shadows->starts[ray])
            shadows->lengths[ray] = area / facing;
    }
}

static void cast_occluder(Shadows *shadows, const ShadowLight *light, const Occluder *occluder) {
    if (!is_within(occluder, light->center, light->reach)) return;

    // Only the edges that face away from the light.
    const Vec2 *points = shadows->points.items + occluder->first;
    Vec2 from = vec2_sub(points[occluder->count - 1], light->center);
    for (uint32_t i = 0; i < occluder->count; i++) {
        Vec2 to = vec2_sub(points[i], light->center);
        if (vec2_cross(from, to) > 0) cast_edge(shadows, light->ray_count, from, to);
        from = to;
    }
}

static void cast_occluders(Shadows *shadows, const ShadowLight *light) {
    const Occluder *occluders = shadows->occluders.items;
    for (size_t first = 0, end = 0; first < shadows->occluders.count; first = end) {
        bool holds_light = false;
        do {
            holds_light = holds_light || holds(shadows, &occluders[end], light->center);
            end++;
        } while (end < shadows->occluders.count && occluders[end].continues);

        for (size_t i = first; i < end && !holds_light; i++)
            cast_occluder(shadows, light, &occluders[i]);
    }
}

static void cast_boundary(Shadows *shadows, const ShadowLight *light) {
    for (size_t i = 0; i < shadows->tiles.boundary.count; i++) {
        Vec2 from = vec2_sub(shadows->tiles.boundary.items[i].from, light->center);
        Vec2 to = vec2_sub(shadows->tiles.boundary.items[i].to, light->center);
        bool is_near = fmin(from.x, to.x) < light->reach && fmax(from.x, to.x) > -light->reach &&
                       fmin(from.y, to.y) < light->reach && fmax(from.y, to.y) > -light->reach;
        if (is_near && vec2_cross(from, to) > 0) cast_edge(shadows, light->ray_count, from, to);
    }
}

static void cast_tiles(Shadows *shadows, const ShadowLight *light) {
    // Lights are often on the tiles' grid. Just off it, no ray runs along an edge.
    ShadowLight nudged = *light;
    nudged.center = vec2_add(light->center, (Vec2){0.047, 0.029});

    cast_boundary(shadows, &nudged);
    if (!union_holds(&shadows->tiles, nudged.center)) return;

    // A light within the tiles shines out of them, so each ray goes on from where it has left them.
    for (uint32_t i = 0; i < light->ray_count; i++) {
        shadows->starts[i] = shadows->lengths[i] + RESTART_GAP;
        shadows->lengths[i] = (float)light->reach;
    }
    cast_boundary(shadows, &nudged);
    memset(shadows->starts, 0, light->ray_count * sizeof *shadows->starts);
}

// One direction of a distance transform. `way` is 1 or -1, modulo the number of rays.
static void spread_penumbra(const Shadows *shadows, ShadowRay *rays, uint32_t count, uint32_t way) {
    // The reciprocals of the shares. shaders/light.frag has the gaps between those.
    static const float SLOPES[SHADOW_LEVELS] = {1, 1 / 0.6F, 1 / 0.25F, 1 / 0.04F};
    uint32_t stride = SHADOW_MOST_RAYS / count;
    ShadowRay carried = {{0}};

    // It goes on past its start for as far as a penumbra can reach.
    for (uint32_t i = 0, ray = 0; i < count + count / 8; i++, ray = (ray + way) & (count - 1)) {
        float angle = shadows->directions[(size_t)ray * stride].step * (float)stride;
        ShadowRay own = rays[ray];
        for (int level = 0; level < SHADOW_LEVELS; level++) {
            float reached = carried.levels[level] - angle * SLOPES[level];
            carried.levels[level] = reached > own.levels[level] ? reached : own.levels[level];
        }
        rays[ray] = carried;
    }
}

void shadows_cast(Shadows *shadows, const ShadowLight *light) {
    uint32_t count = light->ray_count;
    assert(count >= SHADOW_LEAST_RAYS);
    float reach = (float)light->reach;
    for (uint32_t i = 0; i < count; i++) shadows->lengths[i] = reach;
    if (light->is_shaded) {
        cast_tiles(shadows, light);
        cast_occluders(shadows, light);
    }

    ARRAY_RESERVE(shadows->rays, shadows->rays.count + count);
    ShadowRay *rays = shadows->rays.items + shadows->rays.count;
    shadows->rays.count += count;

    float softness = (float)light->softness;
    for (uint32_t i = 0; i < count; i++) {
        float length = shadows->lengths[i];
        float nearness = length < reach ? softness / (length + 3 * softness) : 0;
        rays[i] = (ShadowRay){{nearness, nearness, nearness, nearness}};
    }

    spread_penumbra(shadows, rays, count, 1);
    spread_penumbra(shadows, rays, count, count - 1);
}
