#include "lab.h"

Lab lab_open_with_threads(uint64_t seed, double gravity, int threads) {
    Lab lab = {heap_create((size_t)512 << 20), jobs_create(threads), .rng = rng_seeded(seed)};
    assert_non_null(lab.heap);
    lab.workspace = physics_workspace_create(lab.jobs);
    lab.world = physics_create(lab.heap, lab.workspace);
    WorldSettings settings = physics_default_settings();
    settings.gravity.y = gravity;
    physics_set_settings(lab.world, &settings);
    return lab;
}

Lab lab_open(uint64_t seed, double gravity) {
    return lab_open_with_threads(seed, gravity, 1);
}

void lab_close(Lab *lab) {
    physics_workspace_destroy(lab->workspace);
    jobs_destroy(lab->jobs);
    heap_destroy(lab->heap);
}

double lab_random(Lab *lab, double low, double high) {
    return rng_range(&lab->rng, low, high);
}

double lab_magnitude(Lab *lab, double low, double high) {
    return low * maths_pow(high / low, lab_random(lab, 0, 1));
}

void lab_set_sleep(Lab *lab, bool sleep) {
    WorldSettings settings = physics_settings(lab->world);
    settings.sleep = sleep;
    physics_set_settings(lab->world, &settings);
}

void lab_step(Lab *lab) {
    Failure failure;
    if (!physics_step(lab->world, TICK, &failure)) fail_msg("%s", failure.message);
}

void lab_run(Lab *lab, int steps) {
    for (int i = 0; i < steps; i++) {
        lab_step(lab);
        for (Touch touch; physics_next_touch(lab->world, &touch);)
            ++*(touch.begins ? &lab->hits : &lab->leaves);
    }
}

BodyDef ball_at(double x, double y, double radius) {
    BodyDef def = body_defaults();
    def.position = (Vec2){x, y};
    def.radius = radius;
    return def;
}

BodyDef elastic_ball_at(double x, double y, double radius) {
    BodyDef def = ball_at(x, y, radius);
    def.bounce = 1;
    def.friction = 0;
    return def;
}

BodyId lab_add(Lab *lab, BodyDef def) {
    BodyId body = body_create(lab->world, &def);
    assert_true(body.generation);
    return body;
}

BodyId lab_scatter(Lab *lab, BodyDef def, double side, double speed) {
    do {
        def.position.x = lab_random(lab, def.radius, side - def.radius);
        def.position.y = lab_random(lab, def.radius, side - def.radius);
    } while (query_overlaps(lab->world, def.position, def.radius, NULL));
    def.velocity.x = lab_random(lab, -speed, speed);
    def.velocity.y = lab_random(lab, -speed, speed);
    return lab_add(lab, def);
}

static WallId add_wall(Lab *lab, WallShape shape, Vec2 from, Vec2 to) {
    WallDef def = wall_defaults();
    def.position = from;
    WallId wall = wall_create(lab->world, &def, shape, (Vec2[]){from, to}, 2);
    assert_true(wall.generation);
    return wall;
}

WallId lab_segment(Lab *lab, Vec2 from, Vec2 to) {
    return add_wall(lab, WALL_CHAIN, from, to);
}

WallId lab_box(Lab *lab, double x, double y, double width, double height) {
    return add_wall(lab, WALL_BOX, (Vec2){x, y}, (Vec2){x + width, y + height});
}

WallId lab_bounds(Lab *lab, double width, double height) {
    return add_wall(lab, WALL_BOUNDS, (Vec2){0, 0}, (Vec2){width, height});
}

JointId lab_join(Lab *lab, JointType type, JointEnd a, JointEnd b) {
    JointDef def = joint_defaults(type);
    def.a = a;
    def.b = b;
    JointId joint = joint_create(lab->world, &def);
    assert_true(joint.generation);
    return joint;
}

BodyId lab_next(const Lab *lab, uint32_t index) {
    while (index < body_index_limit(lab->world) && !body_at_index(lab->world, index).generation)
        index++;
    return body_at_index(lab->world, index);
}

double lab_get(const Lab *lab, BodyId body, BodyNumber field) {
    return body_number(lab->world, body, field);
}

double lab_speed(const Lab *lab, BodyId body) {
    return vec2_length(body_velocity(lab->world, body));
}

double lab_top_speed(const Lab *lab) {
    double top = 0;
    FOR_EACH_BODY(body, lab) top = fmax(top, lab_speed(lab, body));
    return top;
}

double lab_energy(const Lab *lab) {
    double energy = 0;
    Vec2 gravity = physics_settings(lab->world).gravity;
    FOR_EACH_BODY(body, lab) {
        BodyDef def = body_read(lab->world, body);
        if (def.flags & BODY_FIXED) continue;
        energy += def.mass * (vec2_length2(def.velocity) / 2 -
                              vec2_dot(gravity, body_center_of_mass(lab->world, body)));
        energy += body_inertia(lab->world, body) * def.spin * def.spin / 2;
    }
    return energy;
}

Vec2 lab_momentum(const Lab *lab) {
    Vec2 sum = {0, 0};
    FOR_EACH_BODY(body, lab) {
        sum = vec2_add_scaled(sum, body_velocity(lab->world, body), lab_get(lab, body, BODY_MASS));
    }
    return sum;
}

uint64_t lab_hash(const Lab *lab) {
    Hasher hasher = {0};
    physics_hash(lab->world, &hasher);
    return hasher.value;
}

Overlaps lab_overlaps(const Lab *lab) {
    Overlaps overlaps = {0};
    int pairs = 0;
    FOR_EACH_BODY(body, lab) {
        BodyDef def = body_read(lab->world, body);
        size_t count;
        const BodyId *others = query_within(lab->world, def.position, def.radius, NULL, &count);
        for (size_t i = 0; i < count; i++) {
            if (others[i].index <= body.index) continue;
            BodyDef other = body_read(lab->world, others[i]);
            double depth = def.radius + other.radius - vec2_distance(def.position, other.position);
            overlaps.mean += depth / fmin(def.radius, other.radius);
            overlaps.most = fmax(overlaps.most, depth / fmin(def.radius, other.radius));
            pairs++;
        }
    }
    if (pairs > 0) overlaps.mean /= pairs;
    return overlaps;
}

void assert_all_finite(const Lab *lab) {
    FOR_EACH_BODY(body, lab) {
        // The limit is on a shape's origin when it is set, and on its centre of mass as it moves.
        const Shape *shape = body_shape(lab->world, body);
        double furthest = PHYSICS_MAX_COORDINATE + (shape ? shape_radius(shape) : 0);
        assert_below(lab_get(lab, body, BODY_X), furthest);
        assert_below(lab_get(lab, body, BODY_Y), furthest);
        assert_below(lab_get(lab, body, BODY_VX), PHYSICS_MAX_SPEED);
        assert_below(lab_get(lab, body, BODY_VY), PHYSICS_MAX_SPEED);
        assert_below(lab_get(lab, body, BODY_SPIN), PHYSICS_MAX_SPIN);
        assert_below(lab_get(lab, body, BODY_ANGLE), PHYSICS_MAX_NUMBER);
    }
}

void assert_all_within(const Lab *lab, double width, double height) {
    FOR_EACH_BODY(body, lab) {
        double radius = lab_get(lab, body, BODY_RADIUS);
        assert_near(lab_get(lab, body, BODY_X), width / 2, width / 2 - radius + 1e-9);
        assert_near(lab_get(lab, body, BODY_Y), height / 2, height / 2 - radius + 1e-9);
    }
}
