// Seeded structures of rods and ropes, each held to the promises of docs/physics.md. ORRERY_SEED is
// the first seed, and ORRERY_SEEDS is how many of each kind to try.
#include "rigid_lab.h"

#include <stdio.h>
#include <stdlib.h>

#define SECONDS 2.5
#define MOST_STRETCH 0.02

typedef struct Trial {
    Lab lab;
    uint64_t seed;
    double dt, gravity;
    double link; // the length of one
    double size; // of the whole
    JointType type;
    double load;  // in links' masses
    Vec2 drift;   // the velocity of the anchors
    double shake; // if not 0, that velocity swings to and fro at this many radians a second
    bool is_free; // of gravity and anchors
    bool has_contacts;
    bool may_shiver; // its load may keep it awake, at up to 2 links a second
} Trial;

static bool chance(Trial *trial, double odds) {
    return lab_random(&trial->lab, 0, 1) < odds;
}

static Trial open_trial(uint64_t seed) {
    Trial trial = {.lab = lab_open(seed, 0), .seed = seed};
    const double rates[] = {30, 60, 60, 60, 120, 240};
    trial.dt = 1 / rates[(int)lab_random(&trial.lab, 0, 6)];
    trial.link = lab_magnitude(&trial.lab, 0.1, 1000);
    trial.gravity = trial.link * lab_magnitude(&trial.lab, 10, 300);
    trial.type = chance(&trial, 0.5) ? JOINT_ROD : JOINT_ROPE;
    trial.load = lab_magnitude(&trial.lab, 1, 10000);
    return trial;
}

// Links that pass through each other, unless a caller makes them solid.
static BodyDef knot_at(const Trial *trial, Vec2 position, double mass) {
    BodyDef def = ball_at(position.x, position.y, trial->link * 0.4);
    def.mass = mass;
    def.flags = 0;
    def.velocity = trial->drift;
    return def;
}

static JointEnd add_knot(Trial *trial, Vec2 position, double mass) {
    return (JointEnd){.body = lab_add(&trial->lab, knot_at(trial, position, mass))};
}

// A disc, or a box that is tied at its centre.
static JointEnd add_weight(Trial *trial, Vec2 position) {
    if (chance(trial, 0.7)) return add_knot(trial, position, trial->load);
    BodyDef def = knot_at(trial, position, trial->load);
    return (JointEnd){.body = lab_add_box(&trial->lab, def, trial->link, trial->link / 2)};
}

static void tie(Trial *trial, JointEnd a, JointEnd b, double length) {
    JointDef def = joint_defaults(trial->type);
    def.a = a;
    def.b = b;
    def.length = length;
    joint_create(trial->lab.world, &def);
}

static JointEnd add_anchor(Trial *trial, Vec2 position) {
    if (trial->drift.x == 0) return (JointEnd){.point = position};
    BodyDef def = knot_at(trial, position, 1);
    def.flags = BODY_FIXED;
    return (JointEnd){.body = lab_add(&trial->lab, def)};
}

static void maybe_drift(Trial *trial) {
    if (chance(trial, 0.3)) trial->drift.x = trial->link * lab_random(&trial->lab, -30, 30);
    if (trial->drift.x != 0 && chance(trial, 0.5)) trial->shake = lab_magnitude(&trial->lab, 1, 25);
}

// A weight on a chain that is straight, or folded so that it snaps tight.
static void build_chain(Trial *trial) {
    int links = (int)lab_magnitude(&trial->lab, 3, 501);
    double angle = lab_random(&trial->lab, 0, MATHS_TAU);
    double fold = chance(trial, 0.5) ? 0 : lab_random(&trial->lab, 0, 1.4);
    double tightness = trial->type == JOINT_ROPE && chance(trial, 0.3) ? 0.6 : 1;
    maybe_drift(trial);

    Vec2 at = {0, 0};
    JointEnd last = add_anchor(trial, at);
    for (int i = 1; i <= links; i++) {
        Vec2 direction = maths_direction(angle + (i % 2 ? fold : -fold));
        at = vec2_add_scaled(at, direction, trial->link * tightness);
        JointEnd next = i == links ? add_weight(trial, at) : add_knot(trial, at, 1);
        tie(trial, last, next, trial->link);
        last = next;
    }
    trial->size = links * trial->link;
}

// A tapering chain in empty space, whose handle is thrown.
static void build_whip(Trial *trial) {
    int links = (int)lab_magnitude(&trial->lab, 3, 100);
    JointEnd last = {0};
    for (int i = 0; i <= links; i++) {
        double mass = pow(trial->load, 1 - (double)i / links);
        JointEnd next = add_knot(trial, (Vec2){i * trial->link, 0}, mass);
        if (i > 0) tie(trial, last, next, -1);
        last = next;
    }

    Vec2 direction = maths_direction(lab_random(&trial->lab, 0, MATHS_TAU));
    Vec2 velocity = vec2_scale(direction, trial->link * lab_magnitude(&trial->lab, 5, 100));
    body_set_velocity(trial->lab.world, body_at_index(trial->lab.world, 0), velocity);
    trial->gravity = 0;
    trial->is_free = true;
}

// Knots in rows, tied to their neighbours and, if `is_braced`, across both diagonals of each
// square.
static void add_lattice(Trial *trial, int columns, int rows, bool is_braced, JointEnd *knots) {
    int loaded = (int)lab_random(&trial->lab, 0, columns * rows);
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        Vec2 position = {column * trial->link, row * trial->link};
        knots[i] = i == loaded ? add_weight(trial, position) : add_knot(trial, position, 1);
        if (column > 0) tie(trial, knots[i], knots[i - 1], -1);
        if (row > 0) tie(trial, knots[i], knots[i - columns], -1);
        if (!is_braced || row == 0 || column == 0) continue;
        tie(trial, knots[i], knots[i - columns - 1], -1);
        tie(trial, knots[i - 1], knots[i - columns], -1);
    }
    trial->size = (columns + rows) * trial->link;
}

static void build_net(Trial *trial) {
    JointEnd knots[14 * 14];
    int columns = (int)lab_magnitude(&trial->lab, 3, 15),
        rows = (int)lab_magnitude(&trial->lab, 2, 15);
    maybe_drift(trial);
    add_lattice(trial, columns, rows, false, knots);

    int spacing = chance(trial, 0.5) ? columns - 1 : 1;
    for (int i = 0; i < columns; i += spacing)
        tie(trial, knots[i], add_anchor(trial, (Vec2){i * trial->link, -trial->link}), -1);
}

// A cantilever, or a beam that swings from one corner.
static void build_truss(Trial *trial) {
    JointEnd knots[24 * 3];
    int columns = (int)lab_magnitude(&trial->lab, 2, 25), rows = chance(trial, 0.7) ? 2 : 3;
    trial->type = JOINT_ROD;
    maybe_drift(trial);
    add_lattice(trial, columns, rows, true, knots);

    tie(trial, knots[0], add_anchor(trial, (Vec2){-trial->link, 0}), -1);
    if (chance(trial, 0.3)) return;
    tie(trial, knots[columns], add_anchor(trial, (Vec2){-trial->link, 0}), -1);
    tie(trial, knots[columns], add_anchor(trial, (Vec2){-trial->link, trial->link}), -1);
}

// A rim with spokes to a heavy hub, dropped on a floor.
static void build_wheel(Trial *trial) {
    enum { MOST_SPOKES = 24 };
    int spokes = (int)lab_random(&trial->lab, 4, MOST_SPOKES + 1);
    double radius = trial->link / (2 * maths_sin(MATHS_TAU / 2 / spokes));
    double turn = lab_random(&trial->lab, 0, 1);
    double height = radius + trial->link * lab_random(&trial->lab, 0.5, 4);
    trial->type = JOINT_ROD;
    trial->size = height + radius;
    trial->load = lab_magnitude(&trial->lab, 1, 1000);
    trial->has_contacts = true;
    lab_box(&trial->lab, -1000 * radius, height, 2000 * radius, 10 * radius);

    JointEnd hub = add_knot(trial, (Vec2){0, 0}, trial->load), rim[MOST_SPOKES];
    for (int i = 0; i < spokes; i++) {
        Vec2 position = vec2_scale(maths_direction(turn + MATHS_TAU * i / spokes), radius);
        BodyDef def = knot_at(trial, position, 1);
        def.flags = BODY_SOLID | BODY_UPRIGHT;
        rim[i] = (JointEnd){.body = lab_add(&trial->lab, def)};
        tie(trial, hub, rim[i], -1);
    }
    for (int i = 0; i < spokes; i++) tie(trial, rim[i], rim[(i + 1) % spokes], -1);
}

// Solid beads between two banks, with bouncing balls dropped on them.
static void build_bridge(Trial *trial) {
    int links = (int)lab_magnitude(&trial->lab, 10, 65);
    double slack = chance(trial, 0.5) ? 1 : lab_random(&trial->lab, 1, 1.1);
    double span = trial->size = links * trial->link / slack;
    double sag = sqrt(slack * slack - 1) * span / links;

    JointEnd last = {0};
    for (int i = 1; i <= links; i++) {
        Vec2 position = {span * i / links, sag * fmin(i, links - i)};
        BodyDef def = knot_at(trial, position, 1);
        def.radius = trial->link / 2;
        def.flags = BODY_SOLID;
        JointEnd next = {.point = position};
        if (i < links) next.body = lab_add(&trial->lab, def);
        tie(trial, last, next, -1);
        last = next;
    }

    lab_segment(&trial->lab, (Vec2){0, -9 * span}, (Vec2){0, span});
    lab_segment(&trial->lab, (Vec2){span, -9 * span}, (Vec2){span, span});
    trial->has_contacts = true;
    trial->load = lab_magnitude(&trial->lab, 1, 100);
    trial->may_shiver = true;
    for (int i = 0, balls = (int)lab_magnitude(&trial->lab, 1, 20); i < balls; i++) {
        int row = i / 4;
        double x = span / 2 + trial->link * (2.1 * (i % 4 - 1.5) + lab_random(&trial->lab, 0, 0.1));
        BodyDef def = ball_at(x, -trial->link * (3 + 2.2 * row), trial->link * 0.8);
        def.mass = trial->load;
        def.bounce = lab_random(&trial->lab, 0, 0.8);
        if (chance(trial, 0.8))
            lab_add(&trial->lab, def);
        else
            lab_add_box(&trial->lab, def, 1.6 * trial->link, 1.2 * trial->link);
    }
}

static double most_stretch(const Lab *lab) {
    double most = 0;
    for (uint32_t index = 0; index < joint_index_limit(lab->world); index++) {
        JointDef def = joint_read(lab->world, joint_at_index(lab->world, index));
        double stretch = vec2_distance(def.a.point, def.b.point) / def.length - 1;
        most = fmax(most, def.type == JOINT_ROD ? fabs(stretch) : stretch);
    }
    return most;
}

static double moving_mass(const Lab *lab) {
    double mass = 0;
    FOR_EACH_BODY(body, lab) {
        if (!body_flag(lab->world, body, BODY_FIXED)) mass += lab_get(lab, body, BODY_MASS);
    }
    return mass;
}

// As the anchors see it, since there they do no work.
static double energy_of(const Trial *trial) {
    const Lab *lab = &trial->lab;
    double energy = lab_energy(lab);
    FOR_EACH_BODY(body, lab) {
        if (body_flag(lab->world, body, BODY_FIXED)) continue;
        double speed = lab_get(lab, body, BODY_VX) - trial->drift.x / 2;
        energy -= lab_get(lab, body, BODY_MASS) * speed * trial->drift.x;
    }
    return energy;
}

typedef struct Outcome {
    double stretch;   // the most, of any joint
    double stretched; // the longest time for which some joint was out by more than MOST_STRETCH
    double gain;      // the most that energy rose, as a share of what the structure has to spend
    double momentum;  // its error, as a share
    bool is_restless;
} Outcome;

static void step_trial(Trial *trial) {
    Failure failure;
    assert_true(physics_step(trial->lab.world, trial->dt, &failure));
}

static void shake_anchors(Trial *trial, double time) {
    Vec2 velocity = {trial->drift.x * maths_cos(trial->shake * time),
                     trial->drift.x * maths_sin(0.7 * trial->shake * time)};
    FOR_EACH_BODY(body, &trial->lab) {
        if (body_flag(trial->lab.world, body, BODY_FIXED))
            body_set_velocity(trial->lab.world, body, velocity);
    }
}

// With air that damps its slowest swing critically, it must fall asleep. What has fallen through
// a bridge never slows down.
static bool comes_to_rest(Trial *trial) {
    Lab *lab = &trial->lab;
    double swing_time = fmax(sqrt(trial->size / trial->gravity), 0.25);
    FOR_EACH_BODY(body, lab) {
        body_set_number(lab->world, body, BODY_DAMPING, 2 / swing_time);
        body_set_number(lab->world, body, BODY_SPIN_DAMPING, 2 / swing_time);
    }
    for (int tick = 0; tick * trial->dt < 40 * swing_time && !lab_all_asleep(lab); tick++) {
        step_trial(trial);
    }
    return lab_all_asleep(lab) || (trial->may_shiver && lab_top_speed(lab) < 2 * trial->link);
}

static Outcome run_trial(Trial *trial) {
    Lab *lab = &trial->lab;
    WorldSettings settings = physics_settings(lab->world);
    // Enough that the longest chain falls its whole length.
    if (!trial->is_free) trial->gravity = fmax(trial->gravity, trial->size / 2);
    settings.gravity.y = trial->gravity;
    physics_set_settings(lab->world, &settings);

    double least = energy_of(trial), stretched = 0;
    double scale = trial->is_free ? least : moving_mass(lab) * trial->gravity * trial->size;
    Vec2 momentum = lab_momentum(lab);
    Outcome outcome = {0};
    for (int tick = 0; tick * trial->dt < SECONDS; tick++) {
        if (trial->shake != 0) shake_anchors(trial, tick * trial->dt);
        step_trial(trial);

        // Contacts store energy and give it back, so with them only the start is a bound.
        double energy = energy_of(trial), stretch = most_stretch(lab);
        if (!trial->has_contacts) least = fmin(least, energy);
        if (trial->shake == 0) outcome.gain = fmax(outcome.gain, (energy - least) / scale);
        stretched = stretch > MOST_STRETCH ? stretched + trial->dt : 0;
        outcome.stretch = fmax(outcome.stretch, stretch);
        outcome.stretched = fmax(outcome.stretched, stretched);
    }

    assert_all_finite(lab);
    if (trial->is_free)
        outcome.momentum = vec2_distance(lab_momentum(lab), momentum) / vec2_length(momentum);
    else if (trial->drift.x == 0)
        outcome.is_restless = !comes_to_rest(trial);
    return outcome;
}

// A blow can stretch a joint for a moment, and nothing else may.
static bool is_kept(const Trial *trial, Outcome outcome) {
    return outcome.stretched <= (trial->has_contacts ? 0.5 : 0) && outcome.gain < 0.02 &&
           outcome.momentum < 1e-3 && !outcome.is_restless;
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void hold_to_the_promises(void (*build)(Trial *)) {
    int broken = 0;
    FOR_EACH_SEED(number, setting("ORRERY_SEEDS", 5)) {
        Trial trial = open_trial(setting("ORRERY_SEED", 1) + number - 1);
        build(&trial);
        Outcome outcome = run_trial(&trial);
        if (!is_kept(&trial, outcome)) {
            printf(
                "seed %d: %u %s, load %.0f, %.0f Hz, gravity %.0f links: stretch %.4f for %.2f s, "
                "gain %.4f, momentum %.1e%s\n",
                (int)trial.seed, joint_count(trial.lab.world),
                trial.type == JOINT_ROD ? "rods" : "ropes", trial.load, 1 / trial.dt,
                trial.gravity / trial.link, outcome.stretch, outcome.stretched, outcome.gain,
                outcome.momentum, outcome.is_restless ? ", restless" : "");
            broken++;
        }
        lab_close(&trial.lab);
    }
    assert_int_equal(broken, 0);
}

static void chains_hold_their_weights(void **state) {
    (void)state;
    hold_to_the_promises(build_chain);
}

static void whips_keep_their_length_and_momentum(void **state) {
    (void)state;
    hold_to_the_promises(build_whip);
}

static void nets_hold_their_loads(void **state) {
    (void)state;
    hold_to_the_promises(build_net);
}

static void trusses_keep_their_shape(void **state) {
    (void)state;
    hold_to_the_promises(build_truss);
}

static void wheels_land_in_one_piece(void **state) {
    (void)state;
    hold_to_the_promises(build_wheel);
}

static void bridges_catch_bouncing_balls(void **state) {
    (void)state;
    hold_to_the_promises(build_bridge);
}

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_hold_their_weights),
        cmocka_unit_test(whips_keep_their_length_and_momentum),
        cmocka_unit_test(nets_hold_their_loads),
        cmocka_unit_test(trusses_keep_their_shape),
        cmocka_unit_test(wheels_land_in_one_piece),
        cmocka_unit_test(bridges_catch_bouncing_balls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
