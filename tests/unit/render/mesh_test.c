// Meshes of random compounds, against the distance to their parts.
#include "base/math/maths.h"
#include "base/math/rng.h"
#include "render/mesh/mesh.h"
#include "unit.h"

enum { MOST_PARTS = 40 };

typedef struct Box {
    Vec2 center, axis, half;
    double radius;
} Box;

static double distance_to(const Box *box, Vec2 point) {
    Vec2 local = vec2_unrotate(vec2_sub(point, box->center), box->axis);
    double x = fabs(local.x) - box->half.x;
    double y = fabs(local.y) - box->half.y;
    return hypot(fmax(x, 0), fmax(y, 0)) + fmin(fmax(x, y), 0) - box->radius;
}

static int times_covered(const Mesh *mesh, Vec2 point) {
    int count = 0;
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        int left = 0;
        for (size_t k = 0; k < 3; k++) {
            Vec2 from = mesh->points.items[mesh->indices.items[i + k]].at;
            Vec2 to = mesh->points.items[mesh->indices.items[i + (k + 1) % 3]].at;
            left += vec2_cross(vec2_sub(to, from), vec2_sub(point, from)) > 0;
        }
        count += left == 0 || left == 3;
    }
    return count;
}

// On a grid, sides are flush, corners touch, circles are tangent and parts repeat.
static Box random_box(Rng *rng, bool on_grid) {
    Vec2 center = {100 * rng_unit(rng), 100 * rng_unit(rng)};
    double sort = rng_unit(rng);
    double turn = rng_unit(rng);
    if (on_grid)
        return (Box){.center = {10 * floor(center.x / 14), 10 * floor(center.y / 14)},
                     .axis = maths_direction(floor(4 * turn) * MATHS_TAU / 4),
                     .half = {sort < 0.2 ? 0 : (sort < 0.6 ? 5 : 15), sort < 0.2 ? 0 : 5},
                     .radius = sort < 0.2 ? 5 : 0};
    return (Box){.center = center,
                 .axis = maths_direction(turn * MATHS_TAU),
                 .half = {5 + 30 * rng_unit(rng), sort < 0.4 ? 0 : 3},
                 .radius = sort < 0.7 ? 3 : 0};
}

static void check_compound(Meshes *meshes, DrawList *list, uint64_t seed, bool on_grid) {
    Rng rng = rng_seeded(seed);
    Box boxes[MOST_PARTS];
    Vec2 points[MOST_PARTS][4];
    DrawOutline parts[MOST_PARTS];
    size_t count = 1 + (size_t)(rng_unit(&rng) * MOST_PARTS);
    for (size_t i = 0; i < count; i++) {
        Box box = boxes[i] = random_box(&rng, on_grid);
        Vec2 corners[] = {{-box.half.x, -box.half.y},
                          {box.half.x, -box.half.y},
                          box.half,
                          {-box.half.x, box.half.y}};
        for (int k = 0; k < 4; k++)
            points[i][k] = vec2_add(box.center, vec2_rotate(corners[k], box.axis));
        parts[i] = (DrawOutline){points[i], box.half.y > 0 ? 4 : 1 + (box.half.x > 0), box.radius};
    }

    draw_begin(list, 100, 100);
    meshes_begin_frame(meshes);
    uint32_t shape = draw_store_shape(list, parts, count, (Vec2){0, 0});
    const Mesh *mesh = meshes_get(meshes, list, &list->shapes.items[shape - 1], 1);
    for (int sample = 0; sample < 300; sample++) {
        Vec2 point = {120 * rng_unit(&rng) - 15, 120 * rng_unit(&rng) - 15};
        double distance = INFINITY;
        for (size_t i = 0; i < count; i++) distance = fmin(distance, distance_to(&boxes[i], point));
        if (fabs(distance) > 0.1) assert_int_equal(times_covered(mesh, point), distance < 0);
    }
}

static void triangles_cover_a_compound_once_and_nothing_else(void **state) {
    (void)state;
    Meshes meshes = {0};
    DrawList list = {0};
    for (uint64_t seed = 1; seed <= 400; seed++) check_compound(&meshes, &list, seed, seed % 2);

    // Those that are no longer drawn have been dropped.
    assert_true(meshes.count < 64);
    meshes_free(&meshes);
    draw_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_cover_a_compound_once_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
