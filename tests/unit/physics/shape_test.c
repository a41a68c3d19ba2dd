// The geometry of shapes: mass, cutting into convex pieces, and overlap.
#include "rigid_lab.h"

enum { MOST_CORNERS = 40 };

// Any polygon whose corners go once round a point is simple.
static size_t make_star(Lab *lab, Vec2 middle, Vec2 *points, Buffer *block) {
    size_t count = (size_t)lab_random(lab, 4, MOST_CORNERS);
    double winding = lab_random(lab, 0, 1) < 0.5 ? 1 : -1;
    for (size_t i = 0; i < count; i++) {
        double turn = ((double)i + lab_random(lab, 0, 0.8)) / (double)count;
        points[i] = vec2_add_scaled(middle, maths_direction(winding * MATHS_TAU * turn),
                                    lab_random(lab, 10, 60));
    }
    Failure failure;
    assert_true(shape_make_polygon(points, count, block, &failure));
    return count;
}

// By the parity of the crossings of a ray.
static bool polygon_holds(const Vec2 *points, size_t count, Vec2 point) {
    bool holds = false;
    for (size_t i = 0; i < count; i++) {
        Vec2 a = points[i], b = points[(i + 1) % count];
        if ((a.y > point.y) != (b.y > point.y))
            holds ^= point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return holds;
}

static void a_polygons_pieces_are_convex_and_cover_it_once(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 200) {
        Lab lab = lab_open(seed, 0);
        Vec2 points[MOST_CORNERS];
        Buffer block = {0};
        size_t count = make_star(&lab, (Vec2){30, -20}, points, &block);
        const Shape *shape = (const Shape *)block.data;

        for (size_t i = 0; i < shape_piece_count(shape); i++) {
            Outline piece = shape_piece(shape, i);
            for (size_t n = 0; n < piece.count; n++) {
                Vec2 corner = piece.points[(n + 1) % piece.count];
                Vec2 next = piece.points[(n + 2) % piece.count];
                assert_true(vec2_cross(vec2_sub(corner, piece.points[n]), vec2_sub(next, corner)) >
                            -1e-9);
            }
        }

        for (int sample = 0; sample < 200; sample++) {
            Vec2 point = {lab_random(&lab, -30, 90), lab_random(&lab, -80, 40)};
            int covers = 0;
            for (size_t i = 0; i < shape_piece_count(shape); i++) {
                Outline piece = shape_piece(shape, i);
                covers +=
                    polygon_holds(piece.points, piece.count, vec2_sub(point, shape_center(shape)));
            }
            assert_int_equal(covers, polygon_holds(points, count, point));
        }
        buffer_free(&block);
        lab_close(&lab);
    }
}

// By the midpoint rule, on squares of a quarter of a pixel.
static void a_polygons_mass_lies_as_its_area_does(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 5) {
        Lab lab = lab_open(seed, 0);
        Vec2 points[MOST_CORNERS];
        Buffer block = {0};
        size_t count = make_star(&lab, (Vec2){60, 60}, points, &block);
        double area = 0, second_moment = 0;
        Vec2 moment = {0, 0};
        for (int square = 0; square < 480 * 480; square++) {
            int row = square / 480;
            Vec2 point = {(square % 480 + 0.5) / 4, (row + 0.5) / 4};
            if (!polygon_holds(points, count, point)) continue;
            area += 1 / 16.0;
            moment = vec2_add_scaled(moment, point, 1 / 16.0);
            second_moment += vec2_length2(point) / 16;
        }

        BodyId body = lab_add_polygon(&lab, block_at(0, 0), points, count);
        double inertia = second_moment - vec2_length2(moment) / area;
        assert_near(lab_get(&lab, body, BODY_MASS), area, 0.002 * area);
        assert_below(
            vec2_distance(body_center_of_mass(lab.world, body), vec2_scale(moment, 1 / area)),
            0.05);
        assert_near(body_inertia(lab.world, body), inertia, 0.004 * inertia);
        buffer_free(&block);
        lab_close(&lab);
    }
}

// Each half disc has the inertia of a whole about the cap's centre, moved out by parallel axes.
static void a_capsule_has_the_inertia_of_a_box_and_two_half_discs(void **state) {
    (void)state;
    const double length = 70, radius = 9;
    Lab lab = lab_open(1, 0);
    BodyId capsule = lab_add_capsule(&lab, block_at(0, 0), length, radius);
    double box = 2 * radius * length, disc = MATHS_PI * radius * radius;
    double inertia =
        box * (length * length + 4 * radius * radius) / 12 +
        disc * (radius * radius / 2 + length * length / 4 + length * 4 * radius / (3 * MATHS_PI));
    assert_near(lab_get(&lab, capsule, BODY_MASS), box + disc, 1e-9);
    assert_near(body_inertia(lab.world, capsule), inertia, 1e-6);
    lab_close(&lab);
}

static void the_push_between_convex_shapes_parts_them_and_no_shorter_one_does(void **state) {
    (void)state;
    int overlaps = 0;
    FOR_EACH_SEED(seed, 400) {
        Lab lab = lab_open(seed, 0);
        Buffer blocks[2] = {0};
        PlacedShape placed[2];
        for (int i = 0; i < 2; i++) {
            Failure failure;
            double length = lab_random(&lab, 20, 80), width = lab_random(&lab, 4, 20);
            double rounding = seed >> (2 + i) & 1 ? width / 3 : 0;
            assert_true(seed >> i & 1
                            ? shape_make_box(length, width, rounding, &blocks[i], &failure)
                            : shape_make_capsule(length, width, &blocks[i], &failure));
            placed[i] =
                (PlacedShape){(const Shape *)blocks[i].data, {lab_random(&lab, 0, 60), 20 * i}, 0};
            placed[i].angle = lab_random(&lab, 0, 6);
        }

        Vec2 push, other;
        if (shape_penetration(&placed[0], &placed[1], &push)) {
            overlaps++;
            PlacedShape moved = placed[0];
            moved.position = vec2_add_scaled(placed[0].position, push, 1.001);
            assert_false(shape_penetration(&moved, &placed[1], &other));
            for (int turn = 0; turn < 64; turn++) {
                Vec2 shorter = vec2_rotate(push, maths_direction(turn * MATHS_TAU / 64));
                moved.position = vec2_add_scaled(placed[0].position, shorter, 0.999);
                assert_true(shape_penetration(&moved, &placed[1], &other));
            }
        }
        buffer_free(&blocks[0]);
        buffer_free(&blocks[1]);
        lab_close(&lab);
    }
    assert_in_range(overlaps, 150, 390);
}

// Searches pass over whole groups of a long shape's pieces.
static void a_string_of_beads_overlaps_what_any_bead_does(void **state) {
    (void)state;
    enum { BEADS = 45 };
    Failure failure;
    Buffer bead = {0}, string = {0};
    assert_true(shape_make_circle(3, &bead, &failure));

    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        PlacedShape beads[BEADS];
        Vec2 place = {0, 0};
        for (int i = 0; i < BEADS; i++) {
            place = vec2_add_scaled(place, maths_direction(lab_random(&lab, -2, 2)), 8);
            beads[i] = (PlacedShape){.shape = (const Shape *)bead.data, .position = place};
        }
        assert_true(shape_make_compound(beads, BEADS, &string, &failure));
        Shape *shape = (Shape *)string.data;
        double scale = seed % 2 ? 1 : lab_random(&lab, 0.5, 3);
        if (scale != 1) shape_set_radius(shape, scale * shape_radius(shape));

        for (int i = 0; i < BEADS; i++) {
            Vec2 offset = {lab_random(&lab, -10, 10), lab_random(&lab, -10, 10)};
            PlacedShape probe = beads[i];
            probe.position = vec2_scale(vec2_add(probe.position, offset), scale);
            bool overlaps = false;
            for (int n = 0; n < BEADS; n++)
                overlaps |= vec2_distance(vec2_scale(beads[n].position, scale), probe.position) <
                            3 * scale + 3;

            Vec2 push;
            assert_int_equal(shape_penetration(&probe, &(PlacedShape){.shape = shape}, &push),
                             overlaps);
        }
        lab_close(&lab);
    }
    buffer_free(&bead);
    buffer_free(&string);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygons_pieces_are_convex_and_cover_it_once),
        cmocka_unit_test(a_polygons_mass_lies_as_its_area_does),
        cmocka_unit_test(a_capsule_has_the_inertia_of_a_box_and_two_half_discs),
        cmocka_unit_test(the_push_between_convex_shapes_parts_them_and_no_shorter_one_does),
        cmocka_unit_test(a_string_of_beads_overlaps_what_any_bead_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
