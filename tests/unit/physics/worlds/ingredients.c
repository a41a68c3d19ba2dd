// Turns a seed into a plan: a scale, perhaps a container, and then each ingredient by its chance.
// Each has random numbers of its own, so a new one changes only the worlds that it is in.
#include "dice.h"

#include <string.h>

// In Plan.size. Nothing gets round the ends of a wall this long, however the container moves.
#define ENDLESS 12

// Its walls are all at least Plan.size from the origin.
static PlannedWall *add_loop(Plan *plan) {
    int count = dice_chance(plan, 0.4) ? 4 : dice_count(plan, 3, PLAN_POINTS);
    double corner = plan->size / maths_cos(MATHS_PI / count);
    bool is_star = count >= 8 && dice_chance(plan, 0.4);

    Vec2 points[PLAN_POINTS];
    for (int i = 0; i < count; i++) {
        double reach = corner * (is_star && i % 2 ? dice_between(plan, 1, 1.8) : 1);
        points[i] = vec2_scale(maths_direction(MATHS_TAU * (i + 0.5) / count), reach);
    }
    return plan_add_wall(plan, WALL_LOOP, points, count);
}

static void add_container(Plan *plan) {
    plan->enclosed = true;
    if (dice_chance(plan, 0.15)) {
        Vec2 corners[] = {{-plan->size, -plan->size}, {plan->size, plan->size}};
        plan_add_wall(plan, WALL_BOUNDS, corners, 2);
        return;
    }

    PlannedWall *wall = add_loop(plan);
    if (dice_chance(plan, 0.4)) wall->drive = dice_shake(plan, plan->size / 2);
    if (dice_chance(plan, 0.3)) {
        wall->drive.spin = dice_magnitude(plan, 0.3, 15);
        wall->drive.spin_rate = dice_chance(plan, 0.5) ? 0 : dice_magnitude(plan, 1, 20);
    }
}

// A thin or thick wall right across the container, which may go far enough to crush.
static void add_piston(Plan *plan) {
    double half = ENDLESS * plan->size;
    bool is_box = dice_chance(plan, 0.3);
    Vec2 ends[] = {{-half, 0}, {half, is_box ? dice_between(plan, 0.01, 0.3) * plan->size : 0}};
    PlannedWall *wall = plan_add_wall(plan, is_box ? WALL_BOX : WALL_CHAIN, ends, 2);
    wall->divides = !is_box;

    wall->def.angle = dice_chance(plan, 0.5) ? 0 : dice_between(plan, 0, MATHS_TAU);
    double rate = dice_magnitude(plan, 1, 15);
    double stroke = dice_between(plan, 0.1, 1.1) * plan->size;
    Vec2 forward = vec2_perpendicular(maths_direction(wall->def.angle));
    wall->drive = (Drive){.velocity = vec2_scale(forward, stroke * rate), .rate = {rate, rate}};
}

// Boxes and bars, of which some turn like paddles and some go to and fro like platforms.
static PlannedWall *add_obstacle(Plan *plan) {
    Vec2 middle = dice_vector(plan, plan->size * 0.7);
    Vec2 half = {dice_between(plan, 0.1, 0.5) * plan->size, 0};
    bool is_box = dice_chance(plan, 0.5);
    if (is_box) half.y = dice_between(plan, 0.02, 0.15) * plan->size;

    Vec2 ends[] = {vec2_sub(middle, half), vec2_add(middle, half)};
    PlannedWall *wall = plan_add_wall(plan, is_box ? WALL_BOX : WALL_CHAIN, ends, 2);
    wall->def.position = middle;
    if (dice_chance(plan, 0.5)) wall->def.angle = dice_between(plan, -1, 1);
    if (dice_chance(plan, 0.2)) wall->drive = dice_shake(plan, plan->size / 2);
    if (dice_chance(plan, 0.2)) wall->drive.spin = dice_magnitude(plan, 0.5, 25);
    return wall;
}

static void add_obstacles(Plan *plan) {
    for (int count = dice_count(plan, 1, 6); count > 0; count--) add_obstacle(plan);
}

// Short ones, and a lift right across the container.
static void add_one_way_platforms(Plan *plan) {
    for (int count = dice_count(plan, 1, 4); count > 0; count--)
        add_obstacle(plan)->def.one_way = true;
    if (!plan->enclosed) return;

    double height = dice_between(plan, -0.5, 0.8) * plan->size;
    Vec2 ends[] = {{-ENDLESS * plan->size, height}, {ENDLESS * plan->size, height}};
    PlannedWall *lift = plan_add_wall(plan, WALL_CHAIN, ends, 2);
    lift->def.one_way = lift->divides = true;
    if (dice_chance(plan, 0.5)) lift->drive = dice_shake(plan, plan->size / 3);
}

// Adds bodies in free places, and returns the index of the first.
static int scatter(Plan *plan, int count, unsigned flags) {
    int first = plan->body_count;
    for (; count > 0; count--) {
        BodyDef def = dice_body(plan);
        def.flags |= flags;
        if (!(flags & BODY_FIXED)) def.velocity = dice_vector(plan, plan->speed);
        if (dice_place(plan, &def)) plan_add_body(plan, def);
    }
    return first;
}

static void add_fixed_bodies(Plan *plan) {
    for (int i = scatter(plan, dice_count(plan, 1, 8), BODY_FIXED); i < plan->body_count; i++)
        if (dice_chance(plan, 0.5)) plan->bodies[i].drive = dice_shake(plan, plan->size / 2);
}

static void add_sensors(Plan *plan) {
    scatter(plan, dice_count(plan, 1, 6), BODY_SENSOR | BODY_REPORTS);
    if (plan->enclosed) add_obstacle(plan)->def.sensor = true;
}

// Their script sets their velocity at every tick, whatever is in the way.
static void add_pushing_bodies(Plan *plan) {
    for (int i = scatter(plan, dice_count(plan, 1, 40), BODY_PUSHES); i < plan->body_count; i++)
        plan->bodies[i].drive = dice_shake(plan, plan->size * 2);
}

static void add_growing_bodies(Plan *plan) {
    double seconds = (double)plan->busy_ticks / plan->tick_rate;
    for (int i = scatter(plan, dice_count(plan, 1, 4), 0); i < plan->body_count; i++)
        plan->bodies[i].growth = dice_between(plan, 0, plan->size / 4) / seconds;
}

// Made late, in a heap, on top of whatever is there.
static void add_overlapping_bodies(Plan *plan) {
    Vec2 middle = dice_vector(plan, plan->size);
    int born = (int)dice_between(plan, 0, plan->busy_ticks);
    for (int count = dice_count(plan, 1, 30); count > 0; count--) {
        BodyDef def = dice_body(plan);
        def.position = vec2_add(middle, dice_vector(plan, 3 * plan->radius));
        PlannedBody *body = plan_add_body(plan, def);
        body->born = born;
        body->is_misplaced = true;
    }
}

static void add_bullets(Plan *plan) {
    for (int i = scatter(plan, dice_count(plan, 1, 5), 0); i < plan->body_count; i++)
        plan->bodies[i].def.velocity = dice_vector(plan, 20000);
}

static void add_loose_bodies(Plan *plan) {
    scatter(plan, dice_count(plan, 3, 250), 0);
}

// Regular, or a star, which is concave.
static PlannedShape choose_polygon(Plan *plan, double radius) {
    PlannedShape shape = {.form = FORM_POLYGON, .point_count = dice_count(plan, 3, PLAN_CORNERS)};
    bool is_star = shape.point_count > 4 && shape.point_count % 2 == 0 && dice_chance(plan, 0.5);
    for (int i = 0; i < shape.point_count; i++) {
        Vec2 direction = maths_direction(MATHS_TAU * i / shape.point_count);
        shape.points[i] = vec2_scale(direction, is_star && i % 2 ? 0.4 * radius : radius);
    }
    return shape;
}

// It fits within the radius. Boxes and capsules are up to ten times as long as they are thick.
static PlannedShape choose_shape(Plan *plan, double radius) {
    double thickness = dice_magnitude(plan, 0.1, 1);
    if (dice_chance(plan, 0.3)) return choose_polygon(plan, radius);
    if (dice_chance(plan, 0.3)) {
        double half = 0.9 * thickness * radius;
        return (PlannedShape){.form = FORM_CAPSULE, .size = {2 * (radius - half), half}};
    }
    Vec2 diagonal = vec2_normalized((Vec2){1, thickness});
    return (PlannedShape){.form = FORM_BOX, .size = vec2_scale(diagonal, 2 * radius)};
}

// Gives some of the bodies so far a shape, whatever their part in the world.
static void add_shapes(Plan *plan) {
    int count = dice_count(plan, 1, 60);
    for (PlannedBody *body = plan->bodies; body < plan->bodies + plan->body_count; body++) {
        if (!dice_chance(plan, (double)count / plan->body_count)) continue;
        body->shape = choose_shape(plan, body->def.radius);
        body->def.angle = dice_between(plan, 0, MATHS_TAU);
    }
}

// Bodies in a free row, a little apart. Returns the index of the first, and ends where there is no
// room.
static int add_row(Plan *plan, int count) {
    int first = plan->body_count;
    BodyDef def = dice_body(plan);
    def.velocity = dice_vector(plan, plan->speed);
    if (!dice_place(plan, &def)) return first;

    double angle = dice_between(plan, 0, MATHS_TAU);
    for (; count > 0 && plan->body_count < PLAN_BODIES && dice_is_free(plan, &def); count--) {
        plan_add_body(plan, def);
        angle += dice_between(plan, -0.5, 0.5);
        double reach = def.radius;
        Vec2 from = def.position;
        def = dice_body(plan);
        def.position = vec2_add_scaled(from, maths_direction(angle), 1.1 * (reach + def.radius));
        def.velocity = dice_vector(plan, plan->speed);
    }
    return first;
}

// Of rods and ropes between centres. Some are braced into frames.
static void add_chains(Plan *plan) {
    for (int count = dice_count(plan, 1, 3); count > 0; count--) {
        int first = add_row(plan, dice_count(plan, 2, 16));
        JointType type = dice_chance(plan, 0.5) ? JOINT_ROD : JOINT_ROPE;
        bool is_braced = dice_chance(plan, 0.3);
        for (int i = first + 1; i < plan->body_count; i++) {
            plan_add_joint(plan, type, i - 1, i);
            if (is_braced && i > first + 1) plan_add_joint(plan, type, i - 2, i);
        }
    }
}

// Shapes on hinges and welds, as in a ragdoll.
static void add_limbs(Plan *plan) {
    for (int count = dice_count(plan, 1, 3); count > 0; count--) {
        int first = add_row(plan, dice_count(plan, 2, 8));
        for (int i = first; i < plan->body_count; i++) {
            PlannedBody *body = &plan->bodies[i];
            body->shape = choose_shape(plan, body->def.radius);
            if (i == first) continue;

            JointDef *def =
                &plan_add_joint(plan, dice_chance(plan, 0.8) ? JOINT_HINGE : JOINT_WELD, i - 1, i)
                     ->def;
            const BodyDef *last = &body[-1].def;
            double share = last->radius / (last->radius + body->def.radius);
            def->a = def->b = (JointEnd){
                .point = vec2_lerp(last->position, body->def.position, share), .anchored = true};
            def->has_limits = def->type == JOINT_HINGE && dice_chance(plan, 0.5);
            def->high = dice_between(plan, 0.2, 1.5);
            def->low = -def->high;
        }
    }
}

typedef struct Ingredient {
    const char *name; // it seeds the ingredient's random numbers
    double chance;
    bool needs_container;
    void (*add)(Plan *plan);
} Ingredient;

// Walls come first, so that bodies are placed clear of them. The container is the first wall.
static const Ingredient INGREDIENTS[] = {
    {"container", 0.88, false, add_container},
    {"piston", 0.2, true, add_piston},
    {"obstacles", 0.3, true, add_obstacles},
    {"one-way platforms", 0.2, true, add_one_way_platforms},
    {"fixed bodies", 0.2, true, add_fixed_bodies},
    {"sensors", 0.15, false, add_sensors},
    {"pushing bodies", 0.12, false, add_pushing_bodies},
    {"growing bodies", 0.15, false, add_growing_bodies},
    {"bullets", 0.15, false, add_bullets},
    {"chains", 0.15, false, add_chains},
    {"limbs", 0.15, false, add_limbs},
    {"loose bodies", 1, false, add_loose_bodies},
    {"overlapping bodies", 0.25, false, add_overlapping_bodies},
    {"shapes", 0.3, false, add_shapes},
};

static void choose_scale(Plan *plan) {
    plan->radius = dice_magnitude(plan, 2, 30);
    plan->size = plan->radius * dice_magnitude(plan, 6, 30);
    plan->speed = dice_magnitude(plan, 10, 3000);
    plan->radius_spread = dice_chance(plan, 0.4) ? 1 : dice_magnitude(plan, 1, 10);
    plan->density_spread = dice_chance(plan, 0.7) ? 1 : dice_magnitude(plan, 1, 1000);

    plan->settings = physics_default_settings();
    if (dice_chance(plan, 0.75)) plan->settings.gravity.y = dice_magnitude(plan, 200, 3000);
    plan->settings.sleep = dice_chance(plan, 0.8);
}

static void choose_times(Plan *plan) {
    static const int RATES[] = {10, 20, 30, 50, 60, 60, 60, 60, 60, 120, 144, 240};
    plan->tick_rate = RATES[rng_integer(&plan->rng, 0, COUNT_OF(RATES) - 1)];
    plan->settles = dice_chance(plan, 0.25);
    plan->most_bounce = fmin(fmax(dice_between(plan, -0.2, 1.2), 0), plan->settles ? 0.8 : 1);

    plan->busy_ticks = (int)(dice_between(plan, 1, 2.5) * plan->tick_rate);
    plan->ticks = plan->busy_ticks + (plan->settles ? SETTLING_SECONDS : 1) * plan->tick_rate;
}

void plan_generate(Plan *plan, uint64_t seed) {
    *plan = (Plan){.seed = seed, .rng = rng_seeded(seed)};
    choose_scale(plan);
    choose_times(plan);

    for (size_t i = 0; i < COUNT_OF(INGREDIENTS); i++) {
        const Ingredient *ingredient = &INGREDIENTS[i];
        Hasher hasher = {seed};
        hash_bytes(&hasher, ingredient->name, strlen(ingredient->name));
        plan->rng = rng_seeded(hasher.value);

        bool suits = plan->enclosed || !ingredient->needs_container;
        if (dice_chance(plan, ingredient->chance) && suits) ingredient->add(plan);
    }
}
