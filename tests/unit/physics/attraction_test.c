#include "lab.h"

#include <stdlib.h>

static BodyId add_star(Lab *lab, Vec2 position, Vec2 velocity, double mass) {
    BodyDef def = ball_at(position.x, position.y, 1);
    def.velocity = velocity;
    def.mass = mass;
    def.flags |= BODY_ATTRACTS;
    return lab_add(lab, def);
}

static void a_circular_orbit_keeps_its_radius_for_a_thousand_turns(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    double radius = 300, rate = MATHS_TAU / (200 * TICK);
    BodyId sun = add_star(&lab, (Vec2){0, 0}, (Vec2){0, 0}, rate * rate * radius * radius * radius);
    BodyDef def = ball_at(radius, 0, 5);
    def.velocity.y = rate * radius;
    BodyId planet = lab_add(&lab, def);
    Vec2 velocity;
    assert_true(body_orbit_velocity(lab.world, planet, sun, true, 0, &velocity));
    assert_below(vec2_distance(velocity, def.velocity), 1e-9);
    for (int tick = 0; tick < 200 * 1000; tick++) {
        lab_step(&lab);
        assert_near(vec2_length(body_position(lab.world, planet)) / radius, 1, 0.001);
    }
    lab_close(&lab);
}

// Chenciner and Montgomery, "A remarkable periodic solution of the three-body problem", 2000.
static void three_stars_follow_the_figure_of_eight(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 5) {
        Lab lab = lab_open(seed, 0);
        int ticks = (int)lab_random(&lab, 300, 900);
        double size = lab_random(&lab, 100, 400), speed = size * 6.32591398 / (ticks * TICK);
        Vec2 place = vec2_scale((Vec2){0.97000436, -0.24308753}, size);
        Vec2 velocity = vec2_scale((Vec2){-0.93240737, -0.86473146}, speed);
        for (int side = -1; side <= 1; side++)
            add_star(&lab, vec2_scale(place, side), vec2_scale(velocity, side ? -0.5 : 1),
                     speed * speed * size);
        lab_run(&lab, ticks);
        FOR_EACH_BODY(star, &lab) {
            Vec2 start = vec2_scale(place, (double)star.index - 1);
            assert_below(vec2_distance(body_position(lab.world, star), start), 0.005 * size);
        }
        lab_close(&lab);
    }
}

static Vec2 exact_pull(const BodyDef *stars, uint32_t count, Vec2 position) {
    Vec2 pull = {0, 0};
    for (const BodyDef *star = stars; star < stars + count; star++) {
        Vec2 offset = vec2_sub(star->position, position);
        double square = vec2_length2(offset) + 4;
        if (star->flags & BODY_ATTRACTS)
            pull = vec2_add_scaled(pull, offset, star->mass / (square * sqrt(square)));
    }
    return pull;
}

static void the_tree_is_within_a_hundredth_of_the_exact_sum(void **state) {
    (void)state;
    enum { STARS = 3000 };
    BodyDef *stars = calloc(STARS, sizeof *stars);
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 0);
        WorldSettings settings = physics_settings(lab.world);
        settings.softening = 2;
        physics_set_settings(lab.world, &settings);
        // A disc; one with a core; one far from the origin, with an outlier; one of mixed kinds.
        for (int i = 0; i < STARS; i++) {
            double distance = 500 * maths_pow(lab_random(&lab, 0, 1), seed == 2 ? 2 : 0.5);
            Vec2 place = vec2_scale(maths_direction(lab_random(&lab, 0, MATHS_TAU)), distance);
            stars[i] = ball_at(place.x + (seed == 3 && i > 0 ? 1e8 : 0), place.y, 1);
            stars[i].mass = seed == 4 ? maths_pow(10, lab_random(&lab, 0, 4)) : 100;
            stars[i].flags = seed == 4 && i % 2 ? 0 : BODY_ATTRACTS;
            lab_add(&lab, stars[i]);
        }
        lab_step(&lab);
        double missed = 0, whole = 0;
        for (uint32_t i = 0; i < STARS; i += 7) {
            Vec2 wanted = vec2_scale(exact_pull(stars, STARS, stars[i].position), TICK);
            missed += vec2_length2(
                vec2_sub(body_velocity(lab.world, body_at_index(lab.world, i)), wanted));
            whole += vec2_length2(wanted);
        }
        assert_below(sqrt(missed / whole), 0.01);
        lab_close(&lab);
    }
    free(stars);
}

// The sums of m r and of m r x v, over a total mass of 1.
static void weigh_clump(const Lab *lab, int count, Vec2 *center, double *spin) {
    *center = (Vec2){0, 0};
    *spin = 0;
    FOR_EACH_BODY(body, lab) {
        Vec2 position = body_position(lab->world, body);
        *center = vec2_add_scaled(*center, position, 1.0 / count);
        *spin += vec2_cross(position, body_velocity(lab->world, body)) / count;
    }
}

static void the_tree_keeps_momentum_once_its_error_would_show(void **state) {
    (void)state;
    enum { STARS = 300 };
    FOR_EACH_SEED(seed, 2) {
        Lab lab = lab_open(seed, 0);
        WorldSettings settings = physics_settings(lab.world);
        settings.softening = 4;
        physics_set_settings(lab.world, &settings);
        for (int i = 0; i < STARS; i++) {
            BodyDef def = ball_at(lab_random(&lab, -200, 200), lab_random(&lab, -200, 200), 1);
            def.mass = 1e5;
            def.flags = BODY_ATTRACTS;
            lab_add(&lab, def);
        }

        Vec2 centers[3];
        double spins[3];
        for (int i = 0; i < 3; i++) {
            if (i > 0) lab_run(&lab, 600);
            weigh_clump(&lab, STARS, &centers[i], &spins[i]);
        }
        assert_below(vec2_distance(centers[2], centers[0]), 1.05);
        assert_below(vec2_distance(centers[2], centers[1]), 1e-6);
        assert_near(spins[2], spins[1], 1e-6);
        lab_close(&lab);
    }
}

static void a_ball_comes_to_rest_on_a_planet(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef planet = ball_at(0, 0, 200);
    planet.mass = 500.0 * 200 * 200;
    planet.flags |= BODY_ATTRACTS | BODY_FIXED;
    lab_add(&lab, planet);
    BodyId ball = lab_add(&lab, ball_at(180, 240, 10));
    lab_run(&lab, 400);
    assert_below(vec2_distance(body_position(lab.world, ball), (Vec2){126, 168}), 0.1);
    assert_below(lab_speed(&lab, ball), 0.01);
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circular_orbit_keeps_its_radius_for_a_thousand_turns),
        cmocka_unit_test(three_stars_follow_the_figure_of_eight),
        cmocka_unit_test(the_tree_is_within_a_hundredth_of_the_exact_sum),
        cmocka_unit_test(the_tree_keeps_momentum_once_its_error_would_show),
        cmocka_unit_test(a_ball_comes_to_rest_on_a_planet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
