// Things that meet slowly, or are steered into each other at every step, as in a top-down game.
// What each step lets pass as a tolerance must not add up.
#include "rigid_lab.h"

typedef enum Form { DISC, SQUARE, CAPSULE, STAR, FORMS } Form;
typedef enum Obstacle { SEGMENT, BLOCK, FIXED_BODY, LOOSE_BODY, OBSTACLES } Obstacle;

// Until it is turned, it reaches `size` to each side.
static BodyId add_form(Lab *lab, BodyDef def, Form form, double size) {
    def.radius = size;
    if (form == DISC) return lab_add(lab, def);
    if (form == SQUARE) return lab_add_box(lab, def, 2 * size, 2 * size);
    if (form == CAPSULE) return lab_add_capsule(lab, def, size, size / 2);

    Vec2 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = vec2_scale(maths_direction(MATHS_TAU * i / 8), i % 2 ? size / 2 : size);
    return lab_add_polygon(lab, def, points, COUNT_OF(points));
}

// Its face is at x = 0, and it comes the other way at `speed`. Returns its body, if it is one.
static BodyId add_obstacle(Lab *lab, Obstacle obstacle, double size, double speed) {
    if (obstacle == FIXED_BODY || obstacle == LOOSE_BODY) {
        BodyDef def = block_at(size, 0);
        def.velocity.x = -speed;
        if (obstacle == FIXED_BODY) def.flags |= BODY_FIXED;
        return add_form(lab, def, lab_random(lab, 0, 1) < 0.5 ? DISC : SQUARE, size);
    }

    WallId wall = obstacle == BLOCK ? lab_box(lab, 0, -9 * size, size, 18 * size)
                                    : lab_segment(lab, (Vec2){0, -9 * size}, (Vec2){0, 9 * size});
    WallDef def = wall_read(lab->world, wall);
    def.velocity.x = -speed;
    wall_write(lab->world, wall, &def);
    return (BodyId){0};
}

static void a_slow_impact_obeys_the_law_of_restitution(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 400) {
        Lab lab = lab_open(seed, 0);
        double size = lab_magnitude(&lab, 5, 300);
        double speed = lab_magnitude(&lab, 3e-5, 0.1) * size / TICK;
        double share = lab_random(&lab, 0, 1) < 0.5; // of the speed, that is the body's own

        // A loose obstacle has had time to fall asleep.
        BodyDef def = block_at(-size - lab_random(&lab, 1, 60) * speed * TICK, 0);
        def.velocity.x = share * speed;
        def.bounce = seed / 3 % 3 ? lab_random(&lab, 0.3, 1) : 0;
        BodyId body = add_form(&lab, def, (Form)(seed % STAR), size);
        BodyId other =
            add_obstacle(&lab, (Obstacle)(seed / 9 % OBSTACLES), size, (1 - share) * speed);
        lab_run(&lab, 400);

        double other_speed = other.generation ? lab_get(&lab, other, BODY_VX) : (share - 1) * speed;
        double parting = other_speed - lab_get(&lab, body, BODY_VX);

        // What does not bounce sinks a little, and is eased out again.
        double easing = def.bounce == 0 ? 0.002 * size : 0;
        assert_near(parting, def.bounce * speed, 0.01 * speed + easing);
        assert_below(lab_deepest(&lab), 0.005 * size);
        lab_close(&lab);
    }
}

// It would go right in, were nothing to stop it.
static void nothing_creeps_into_anything(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 300) {
        Lab lab = lab_open(seed, 0);
        double size = lab_magnitude(&lab, 5, 300);
        int steps = (int)lab_magnitude(&lab, 30, 3000);
        double seconds = steps * TICK;
        double speed = size / seconds;
        int cause = (int)lab_random(&lab, 0, 4);

        BodyDef def = block_at(-1.5 * size, lab_random(&lab, -0.5, 0.5) * size);
        def.angle = lab_random(&lab, 0, 1) < 0.3 ? 0 : lab_random(&lab, 0, MATHS_TAU);
        def.spin = lab_random(&lab, 0, 1) < 0.5 ? 0 : lab_random(&lab, -1, 1) / seconds;
        def.bounce = fmax(lab_random(&lab, -0.5, 1), 0);
        def.velocity.x = cause == 0 ? 1.5 * speed : 0;
        BodyId body = add_form(&lab, def, (Form)(seed % FORMS), size);
        add_obstacle(&lab, (Obstacle)(seed / FORMS % OBSTACLES), size,
                     cause == 1 ? 1.5 * speed : 0);

        double push = 3 * speed / seconds;
        for (int step = 0; step < steps; step++) {
            if (cause == 2)
                body_apply_force(lab.world, body, (Vec2){push * lab_get(&lab, body, BODY_MASS), 0});
            if (cause == 3) body_set_velocity(lab.world, body, (Vec2){1.5 * speed, 0});
            lab_run(&lab, 1);
            assert_below(lab_deepest(&lab), 0.05 * size);
        }
        lab_close(&lab);
    }
}

// As a player does, whose velocity is set at every tick. It may be on a floor.
static void a_steered_body_pushes_nothing_through_anything(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 90) {
        Lab lab = lab_open(seed, seed % 2 ? 900 : 0);
        double size = lab_magnitude(&lab, 5, 60);
        double speed = lab_magnitude(&lab, 20, 600);
        lab_box(&lab, -99 * size, size, 200 * size, size);
        lab_box(&lab, -99 * size, -2.2 * size, 200 * size, size);
        add_obstacle(&lab, (Obstacle)(seed / 2 % LOOSE_BODY), size, 0);

        BodyId last = {0};
        int count = (int)lab_random(&lab, 1, 5);
        double bounce = fmax(lab_random(&lab, -0.5, 1), 0);
        for (int i = 0; i < count; i++) {
            BodyDef def = block_at(-(1.1 + 2.1 * i) * size, 0);
            def.bounce = bounce;
            if (lab_random(&lab, 0, 1) < 0.3) def.flags |= BODY_UPRIGHT;
            last = add_form(&lab, def, (Form)lab_random(&lab, 0, FORMS), size);
        }

        for (int step = 0; step < 600; step++) {
            body_set_number(lab.world, last, BODY_VX, speed);
            lab_run(&lab, 1);
        }
        if (count == 1) assert_below(lab_deepest(&lab), 0.03 * size);
        FOR_EACH_BODY(body, &lab)
        assert_true(body_flag(lab.world, body, BODY_FIXED) || lab_get(&lab, body, BODY_X) < 0);
        lab_close(&lab);
    }
}

// Damping slows each one after every bounce, so the row never stops bouncing.
static void a_row_that_a_wall_shoves_keeps_its_length(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 24) {
        Lab lab = lab_open(seed, 0);
        add_obstacle(&lab, (Obstacle)(seed % FIXED_BODY), 20, lab_magnitude(&lab, 10, 400));
        for (int i = 0; i < 2 + (int)(seed % 4); i++) {
            BodyDef def = block_at(-21 - 41 * i, 0);
            def.bounce = 0.5;
            def.damping = 1;
            def.flags |= BODY_UPRIGHT;
            add_form(&lab, def, SQUARE, 20);
        }

        lab_run(&lab, 1800);
        assert_below(lab_deepest(&lab), 0.05 * 20);
        lab_close(&lab);
    }
}

static void a_slow_fixed_body_moves_what_sleeps_in_its_way(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 40) {
        Lab lab = lab_open(seed, 900);
        double size = lab_magnitude(&lab, 5, 100);
        lab_box(&lab, -99 * size, size, 200 * size, size);
        BodyDef def = block_at(-1.01 * size, 0);
        def.bounce = seed % 2 ? 0 : 0.5;
        def.damping = 2;
        BodyId ball = add_form(&lab, def, DISC, size);
        BodyId peg = add_obstacle(&lab, FIXED_BODY, size, 0);
        lab_run(&lab, 90);
        assert_true(body_asleep(lab.world, ball));

        int steps = (int)lab_magnitude(&lab, 30, 2000);
        body_set_number(lab.world, peg, BODY_VX, -size / (steps * TICK));
        lab_run(&lab, steps);
        assert_true(lab_get(&lab, ball, BODY_X) < -1.95 * size);
        lab_close(&lab);
    }
}

// The last of the row has the response "push", and walks on regardless.
static void a_push_takes_nothing_through_a_fixed_door(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 60) {
        Lab lab = lab_open(seed, 0);
        lab_box(&lab, -1000, 16.5, 2000, 16);
        lab_box(&lab, -1000, -32.5, 2000, 16);
        BodyDef door = block_at(4, 0);
        door.flags |= BODY_FIXED;
        lab_add_box(&lab, door, 8, 200);

        BodyId row[4];
        int count = 2 + (int)(seed % 3);
        bool is_heavy = count == 2 && seed % 2;
        for (int i = 0; i < count; i++) {
            BodyDef def = block_at(-20 - 40 * i, 0);
            def.damping = 5;
            if (i == count - 1) def.flags |= BODY_PUSHES;
            if (i == 1 && is_heavy) def.mass = 100 * lab_get(&lab, row[0], BODY_MASS);
            row[i] = add_form(&lab, def, lab_random(&lab, 0, 1) < 0.5 ? DISC : SQUARE, 16);
        }

        double speed = lab_magnitude(&lab, 50, 400);
        for (int step = 0; step < 300; step++) {
            body_set_velocity(lab.world, row[count - 1], (Vec2){speed, 0});
            lab_run(&lab, 1);
        }
        assert_near(lab_get(&lab, row[0], BODY_X), -16, 1);

        // One that is a hundred times heavier gives way too slowly to keep its own place.
        for (int i = 1; i < count && !is_heavy; i++)
            assert_true(lab_get(&lab, row[i], BODY_X) < lab_get(&lab, row[i - 1], BODY_X) - 16);
        lab_close(&lab);
    }
}

// Setting an angle is not swept, so each turn puts it into the bar.
static void a_shape_that_is_aimed_stays_on_its_side_of_a_fixed_bar(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 30) {
        Lab lab = lab_open(seed, 0);
        BodyDef bar = block_at(8, 0);
        bar.flags |= BODY_FIXED;
        lab_add_box(&lab, bar, 16, 4000);
        BodyDef def = block_at(-30, 0);
        def.bounce = seed % 2 ? 0 : 0.5;
        BodyId ship = lab_add_box(&lab, def, 32, 3.2);

        double speed = lab_random(&lab, 50, 400), turning = lab_random(&lab, 1, 6);
        for (int step = 0; step < 600; step++) {
            body_set_velocity(lab.world, ship, (Vec2){speed, 0});
            body_set_number(lab.world, ship, BODY_ANGLE, turning * step * TICK);
            body_set_number(lab.world, ship, BODY_SPIN, 0);
            lab_run(&lab, 1);
        }
        assert_true(lab_get(&lab, ship, BODY_X) < 0);
        lab_close(&lab);
    }
}

// As one that follows the mouse.
static void a_paddle_that_is_moved_by_hand_shoves_a_row_of_crates(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 900);
        lab_floor(&lab);
        BodyId row[5];
        BodyDef def = block_at(0, -31);
        def.flags |= BODY_FIXED;
        row[0] = lab_add_box(&lab, def, 30, 60);
        for (int i = 1; i < 5; i++) row[i] = lab_add_box(&lab, block_at(31 * i, -15), 30, 30);
        lab_run(&lab, 60);

        double speed = lab_magnitude(&lab, 10, 600);
        for (int step = 0; step < 90; step++) {
            body_set_number(lab.world, row[0], BODY_X, speed * step * TICK);
            lab_run(&lab, 1);
        }
        lab_run(&lab, 30);
        for (int i = 1; i < 5; i++)
            assert_true(lab_get(&lab, row[i], BODY_X) > lab_get(&lab, row[i - 1], BODY_X) + 29);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_impact_obeys_the_law_of_restitution),
        cmocka_unit_test(nothing_creeps_into_anything),
        cmocka_unit_test(a_steered_body_pushes_nothing_through_anything),
        cmocka_unit_test(a_row_that_a_wall_shoves_keeps_its_length),
        cmocka_unit_test(a_slow_fixed_body_moves_what_sleeps_in_its_way),
        cmocka_unit_test(a_push_takes_nothing_through_a_fixed_door),
        cmocka_unit_test(a_shape_that_is_aimed_stays_on_its_side_of_a_fixed_bar),
        cmocka_unit_test(a_paddle_that_is_moved_by_hand_shoves_a_row_of_crates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
