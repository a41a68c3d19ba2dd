// Shapes of several pieces, with a thin wall between those.
#include "rigid_lab.h"

static void a_star_across_a_thin_wall_leaves_on_the_side_of_its_center(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 200) {
        Lab lab = lab_open(seed, 0);
        if (seed <= 100)
            lab_segment(&lab, (Vec2){-1000, 0}, (Vec2){1000, 0});
        else
            lab_box(&lab, -1000, -2, 2000, 4);

        Vec2 points[12];
        size_t count = 6 + 2 * (seed % 4);
        for (size_t i = 0; i < count; i++)
            points[i] = vec2_scale(maths_direction(MATHS_TAU * i / count), i % 2 ? 16 : 40);
        BodyDef def = block_at(0, lab_random(&lab, -15, 15));
        def.angle = lab_random(&lab, 0, MATHS_TAU);
        BodyId star = lab_add_polygon(&lab, def, points, count);

        lab_run(&lab, 60);
        assert_below(lab_deepest(&lab), 0.5);
        assert_true(lab_get(&lab, star, BODY_Y) * def.position.y > 0);
        lab_close(&lab);
    }
}

// Its centre is below the segment, and its upper arm is made sunk into the segment from above.
static void a_hook_stays_on_the_end_of_a_segment(void **state) {
    (void)state;
    static const Vec2 HOOK[] = {{-30, -8}, {40, -8}, {40, 60}, {-30, 60},
                                {-30, 20}, {32, 20}, {32, 2},  {-30, 2}};
    Lab lab = lab_open(1, 900);
    lab_segment(&lab, (Vec2){-1000, 0}, (Vec2){25, 0});
    BodyId hook = lab_add_polygon(&lab, block_at(0, 0), HOOK, COUNT_OF(HOOK));

    lab_run(&lab, 120);
    assert_near(lab_get(&lab, hook, BODY_Y), -2, 0.5);
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_star_across_a_thin_wall_leaves_on_the_side_of_its_center),
        cmocka_unit_test(a_hook_stays_on_the_end_of_a_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
