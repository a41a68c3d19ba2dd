#include "physics/solver/rigid/rigid_contacts.h"

#include "physics/solver/rigid/recycling.h"
#include "physics/step/floors.h"
#include "physics/world/wall_manifolds.h"

// A warm start holds while the cosine between its normal and the new one is above this.
#define SAME_NORMAL 0.9
// A ball that rolls has this times the inertia of one that slides, so the torque that slows it at
// `rolling * g` is this times rolling, its weight and its radius.
#define ROLLING_INERTIA 1.5
// A contact sinks by at most this times its load and the square of a substep.
#define MOST_SINKING 8
// In thicknesses: the most that a load explains, where either body is on a joint.
#define MOST_JOINTED_SINKING 0.1
// In thicknesses. A manifold that shifts by less in half a step is as good as still.
#define LEAST_SHIFT 0.001
// How many of its radii a body on a joint looks ahead for walls.
#define JOINTED_LOOKAHEAD 2

// Of the passes that the solver makes for rebounds, which a joint has to pass on.
enum { BOUNCE_PASSES = 2, JOINTED_BOUNCE_PASSES = 12 };

// Two things, and what has been decided about their pieces so far.
typedef struct Encounter {
    Step *step;
    Solver *solver; // NULL if nothing is to be added
    ManifoldSet *set;
    const ContactSide *a, *b;
    double thickness, range;
    const ManifoldWarmStart *warm_starts, *warm_starts_end; // of the two, and maybe others

    bool is_found;        // something is for the solver or the sweep
    bool needs_the_sweep; // something is not for the solver
    bool looks_ahead;     // a manifold is taken where they will meet
    double idle_depth;    // of an overlap that they are to be moved out of, or 0; see separate.c
} Encounter;

// A manifold as it will meet.
typedef struct ManifoldApproach {
    Manifold manifold; // its gaps are those of the start of the step
    Vec2 center_a, center_b;
    double speeds[2];    // of approach
    double acceleration; // likewise
    double slip;         // the speed across the normal
} ManifoldApproach;

static void measure_approach(const PiecePair *pair, ManifoldApproach *approach) {
    const RigidMotion *a = &pair->a.motion;
    const RigidMotion *b = &pair->b.motion;
    Vec2 normal = approach->manifold.normal;
    approach->center_a = a->path.position;
    approach->center_b = b->path.position;
    approach->acceleration = vec2_dot(vec2_sub(b->path.acceleration, a->path.acceleration), normal);

    for (int i = 0; i < 2; i++) {
        Vec2 point = approach->manifold.points[i];
        Vec2 velocity = vec2_sub(motion_velocity_at(b, point), motion_velocity_at(a, point));
        approach->speeds[i] = vec2_dot(velocity, normal);
        approach->slip = fabs(vec2_cross(velocity, normal));
    }
}

// The gap that a point would have after the step, if nothing stopped it.
static double last_gap(const ManifoldApproach *approach, int point, double dt) {
    double closing = (approach->speeds[point] + approach->acceleration * dt / 2) * dt;
    return approach->manifold.gaps[point] - positive_part(closing);
}

// The solver keeps one normal for the step. Where the pieces may meet at other features than are
// nearest now, it is taken where they do meet, so that a near miss is not felt. False for a miss.
static bool look_ahead(Encounter *encounter, const PiecePair *pair, ManifoldApproach *approach) {
    double depth = GRAZE_DEPTH * encounter->thickness;
    double time = convex_time_of_impact(&pair->a, &pair->b, -depth, depth / 8, encounter->step->dt);
    if (time == NEVER) return false;

    encounter->looks_ahead = true;
    PiecePair then = pieces_after(pair, time);
    pieces_collide(&then, NEVER, REFERENCE_BIAS * encounter->thickness, &approach->manifold);
    measure_approach(&then, approach);
    for (int i = 0; i < 2; i++) {
        approach->manifold.gaps[i] +=
            (approach->speeds[i] - approach->acceleration * time / 2) * time;
        approach->speeds[i] -= approach->acceleration * time;
    }
    return true;
}

// Counted from `time`, had it no acceleration.
static inline MovingConvex coasted(const MovingConvex *moving, double time) {
    RigidMotion motion = moving->motion;
    motion.path.acceleration = (Vec2){0, 0};
    return (MovingConvex){.local = moving->local, .motion = motion_after(&motion, time)};
}

// The normal and the arms stand still for the step. Taken at its start they would lag, and a load
// that lags feeds any rocking. So those of a shape that bears one are taken halfway, as a leapfrog
// takes its forces. The load is taken to balance the accelerations.
static void take_at_midpoint(const Encounter *encounter, const PiecePair *pair,
                             ManifoldApproach *approach) {
    double half = encounter->step->dt / 2;
    double turn = (fabs(pair->a.motion.spin) + fabs(pair->b.motion.spin)) * half;
    double shift = approach->slip * half + turn * encounter->thickness;
    if (shift < LEAST_SHIFT * encounter->thickness) return;

    PiecePair then = {.a = coasted(&pair->a, half),
                      .b = coasted(&pair->b, half),
                      .piece_a = pair->piece_a,
                      .piece_b = pair->piece_b};
    ManifoldApproach later;
    pieces_collide(&then, NEVER, REFERENCE_BIAS * encounter->thickness, &later.manifold);
    if (later.manifold.count != approach->manifold.count ||
        vec2_dot(later.manifold.normal, approach->manifold.normal) < SAME_NORMAL)
        return;

    // The corner of a tile would push on what has just rolled over it.
    bool is_on_fixed = (encounter->a->flags | encounter->b->flags) & BODY_FIXED;
    if (is_on_fixed && later.manifold.count == 1 && later.manifold.shared_length == 0) return;

    measure_approach(&then, &later);
    for (int i = 0; i < 2; i++) later.manifold.gaps[i] += later.speeds[i] * half;
    *approach = later;
}

static ManifoldWarmStart find_warm_start(const Encounter *encounter, uint32_t pieces,
                                         const Manifold *manifold) {
    const ManifoldWarmStart *found = encounter->warm_starts;
    while (found < encounter->warm_starts_end &&
           (found->other != encounter->b->collider || found->pieces != pieces))
        found++;

    // A new body may have taken the index of one that had a contact here.
    bool is_new = (encounter->a->flags | encounter->b->flags) & BODY_NEW;
    if (is_new || found == encounter->warm_starts_end ||
        vec2_dot((Vec2){found->nx, found->ny}, manifold->normal) < SAME_NORMAL)
        return (ManifoldWarmStart){0};

    // As a body rolls over a corner, that changes from one end of the manifold to the other.
    ManifoldWarmStart warm_start = *found;
    int far = manifold->count == 1 || manifold->gaps[1] > manifold->gaps[0];
    if (manifold->count == 1 || manifold->gaps[far] > NEIGHBOUR_MARGIN * encounter->thickness) {
        warm_start.impulses[!far] += warm_start.impulses[far];
        warm_start.impulses[far] = 0;
    }
    return warm_start;
}

// The speed at which a point is to part if it meets within the step, or 0 if that would not last.
static double rebound_at(const Encounter *encounter, const ManifoldApproach *approach, int point,
                         double load) {
    const Step *step = encounter->step;
    uint32_t flags_a = encounter->a->flags;
    uint32_t flags_b = encounter->b->flags;
    double bounce = rules_bounce(encounter->a->bounce, encounter->b->bounce, flags_a | flags_b);
    double speed = approach->speeds[point];

    // A near miss counts as meeting. Otherwise, if the solver were to find that they do meet, it
    // would stop them with no bounce.
    double miss = load == 0 ? NEIGHBOUR_MARGIN * encounter->thickness : 0;
    if (bounce == 0 || speed <= 0 || last_gap(approach, point, step->dt) > miss) return 0;
    if (rules_jammed(flags_a, flags_b)) return 0;

    double gap = positive_part(approach->manifold.gaps[point]);
    double rebound = bounce * sqrt(positive_part(speed * speed + 2 * approach->acceleration * gap));
    double weight =
        fabs(vec2_dot(step_acceleration(step, encounter->a->collider), approach->manifold.normal));
    double pressure =
        greater(weight, approach->acceleration) + load + RESTING_PRESSURE * step->gravity;
    double depth = -approach->manifold.gaps[point];
    return rules_rebound_clears(rebound, pressure, step->dt, depth) ? rebound : 0;
}

// Rolling resistance is that of the side for which it has the greater moment.
static void set_rolling(const Encounter *encounter, ManifoldContact *contact) {
    double arm_a = fabsf(contact->lever_a) / encounter->a->inverse_radius;
    double arm_b = fabsf(contact->lever_b) / encounter->b->inverse_radius;
    bool is_of_a = encounter->a->rolling * arm_a > encounter->b->rolling * arm_b;
    double arm = is_of_a ? arm_a : arm_b;
    contact->roll_a = (float)(arm * encounter->a->inverse_radius);
    contact->roll_b = (float)(arm * encounter->b->inverse_radius);
    contact->rolling = (float)(ROLLING_INERTIA * (is_of_a ? encounter->a : encounter->b)->rolling);
    encounter->solver->rolls = true;
}

static ManifoldContact *add_contact(const Encounter *encounter, const ManifoldApproach *approach) {
    const ContactSide *a = encounter->a;
    const ContactSide *b = encounter->b;
    const Manifold *manifold = &approach->manifold;
    Vec2 normal = manifold->normal;
    Vec2 from_a[2], from_b[2];
    for (int i = 0; i < 2; i++) {
        from_a[i] =
            vec2_scale(vec2_sub(manifold->points[i], approach->center_a), a->inverse_radius);
        from_b[i] =
            vec2_scale(vec2_sub(manifold->points[i], approach->center_b), b->inverse_radius);
    }

    // Friction acts at the surfaces of the nearer point, which have met by then.
    int nearer = manifold->gaps[1] < manifold->gaps[0];
    double half_gap = positive_part(manifold->distance) / 2;
    ManifoldContact *contact = SCRATCH_PUSH(encounter->step->scratch, encounter->set->contacts);
    *contact = contact_between(a, b, encounter->thickness);
    contact->nx = (float)normal.x;
    contact->ny = (float)normal.y;
    for (int i = 0; i < 2; i++) {
        contact->gaps[i] = i < manifold->count ? (float)manifold->gaps[i] : NO_POINT;
        contact->arms_a[i] = (float)vec2_cross(from_a[i], normal);
        contact->arms_b[i] = (float)vec2_cross(from_b[i], normal);
    }
    contact->lever_a = (float)(vec2_dot(from_a[nearer], normal) + half_gap * a->inverse_radius);
    contact->lever_b = (float)(vec2_dot(from_b[nearer], normal) - half_gap * b->inverse_radius);
    contact->speed = (float)approach->speeds[nearer];
    if (a->rolling > 0 || b->rolling > 0) set_rolling(encounter, contact);
    return contact;
}

// How much of an overlap between bodies its load does not explain. That is opened by moving them,
// which can add no speed. Under a force, a slight overlap is about to bear something.
static double idle_overlap(const Encounter *encounter, const Manifold *manifold, double load,
                           double last_idle_depth) {
    if (manifold->distance >= 0 || collider_is_wall(encounter->b->collider)) return 0;
    double h = encounter->solver->spring_h;
    double borne = PARTING_GAP * encounter->thickness + MOST_SINKING * load * h * h;

    // What is caught within a closed joint bears only that joint's pull, and has to be worked out.
    uint32_t either = encounter->a->flags | encounter->b->flags;
    if (either & BODY_JOINTED) borne = lesser(borne, MOST_JOINTED_SINKING * encounter->thickness);

    // A body that is squeezed would only be moved from one overlap into another, for ever. So under
    // a load, moving is for what the scene has made, and for as long as it gets anywhere.
    bool gives_way =
        (either & (BODY_JOINTED | BODY_CHANGED)) || -manifold->distance < last_idle_depth;
    if (load > 0) return gives_way ? positive_part(-manifold->distance - borne) : 0;

    bool is_weightless = vec2_is_zero(step_acceleration(encounter->step, encounter->a->collider)) &&
                         vec2_is_zero(step_acceleration(encounter->step, encounter->b->collider));
    return is_weightless || -manifold->distance > borne ? -manifold->distance : 0;
}

// Whether one of two points bears a load, or is about to land without a rebound.
static bool pivots(const Encounter *encounter, const ManifoldApproach *approach,
                   const double rebounds[2], double load) {
    if (approach->manifold.count == 1) return false;
    int nearer = approach->manifold.gaps[1] < approach->manifold.gaps[0];
    return load > 0 ||
           (rebounds[nearer] == 0 && last_gap(approach, nearer, encounter->step->dt) < 0);
}

// Gives a manifold to the solver, unless it bounces freely, which the sweep does exactly. A body
// that hangs on a joint, or pivots on one corner, must bounce in the solver.
static void keep_manifold(Encounter *encounter, const PiecePair *pair, ManifoldApproach *approach) {
    uint32_t pieces = manifold_pieces(pair->piece_a, pair->piece_b);
    Manifold *manifold = &approach->manifold;
    ManifoldWarmStart warm_start = find_warm_start(encounter, pieces, manifold);
    double load = warm_start.impulses[0] + warm_start.impulses[1];
    double rebounds[2] = {rebound_at(encounter, approach, 0, load),
                          rebound_at(encounter, approach, 1, load)};

    double idle = idle_overlap(encounter, manifold, load, warm_start.memo.idle_depth);
    if (idle > 0) encounter->idle_depth = greater(encounter->idle_depth, -manifold->distance);

    bool is_jointed = (encounter->a->flags | encounter->b->flags) & BODY_JOINTED;
    if (rebounds[0] > 0 || rebounds[1] > 0) {
        if (!is_jointed && !pivots(encounter, approach, rebounds, load)) {
            encounter->needs_the_sweep = true;
            return;
        }
        int passes = is_jointed ? JOINTED_BOUNCE_PASSES : BOUNCE_PASSES;
        if (passes > encounter->solver->bounce_passes) encounter->solver->bounce_passes = passes;
    }

    bool has_shape = (encounter->a->flags | encounter->b->flags) & BODY_SHAPED;
    if (load > 0 && has_shape && !encounter->looks_ahead)
        take_at_midpoint(encounter, pair, approach);
    for (int i = 0; i < 2; i++) manifold->gaps[i] += idle;

    ManifoldContact *contact = add_contact(encounter, approach);
    contact->pieces = pieces;
    contact->tangent = warm_start.tangent;
    contact->bounce = (float)greater(encounter->a->bounce, encounter->b->bounce);
    for (int i = 0; i < 2; i++) {
        contact->impulses[i] = warm_start.impulses[i];
        contact->rebounds[i] = (float)rebounds[i];
    }
}

// A corner that bears a load is a real one, as at a gap between two tiles.
static bool is_in_a_seam(const Encounter *encounter, const PiecePair *pair,
                         const Manifold *manifold) {
    Pair bodies = {encounter->a->collider, encounter->b->collider};
    if (!floors_hide(encounter->step, bodies, pair, manifold, encounter->thickness)) return false;

    uint32_t pieces = manifold_pieces(pair->piece_a, pair->piece_b);
    ManifoldWarmStart warm_start = find_warm_start(encounter, pieces, manifold);
    return warm_start.impulses[0] + warm_start.impulses[1] == 0;
}

// `approach` has the manifold of the pieces as they lie now.
static void decide(Encounter *encounter, const PiecePair *pair, ManifoldApproach *approach) {
    const Manifold *manifold = &approach->manifold;
    double thickness = encounter->thickness;
    double dt = encounter->step->dt;
    measure_approach(pair, approach);

    double least_gap = lesser(last_gap(approach, 0, dt), last_gap(approach, 1, dt));
    if (least_gap >= NEIGHBOUR_MARGIN * thickness) return;
    bool runs_in = least_gap < lesser(manifold->distance, 0) - GRAZE_DEPTH * thickness &&
                   greater(approach->speeds[0], approach->speeds[1]) * dt > GRAZE_DEPTH * thickness;
    bool grazes = manifold_is_of_corners(manifold, &pair->a.local, &pair->b.local, thickness);
    if ((grazes && !runs_in) || is_in_a_seam(encounter, pair, manifold)) return;

    encounter->is_found = true;
    if (!encounter->solver) return;

    uint32_t either = encounter->a->flags | encounter->b->flags;
    bool is_far = manifold->distance > FURTHEST_GAP * thickness && !(either & BODY_JOINTED);
    bool may_miss =
        runs_in && manifold->distance > 0 && manifold->shared_length <= approach->slip * dt;
    if (is_far || (either & (BODY_ASLEEP | BODY_PUSHES)) ||
        ((grazes || may_miss) &&
         (manifold->distance <= 0 || !look_ahead(encounter, pair, approach)))) {
        encounter->needs_the_sweep = true;
        return;
    }
    keep_manifold(encounter, pair, approach);
}

static void decide_on_pieces(void *context, const PiecePair *pair) {
    Encounter *encounter = context;
    ManifoldApproach approach;
    double bias = REFERENCE_BIAS * encounter->thickness;
    if (pieces_collide(pair, encounter->range, bias, &approach.manifold))
        decide(encounter, pair, &approach);
}

static bool are_single_pieces(const Encounter *encounter) {
    return solid_piece_count(&encounter->a->solid) == 1 &&
           solid_piece_count(&encounter->b->solid) == 1;
}

static void meet_bodies(Encounter *encounter) {
    const Solid *a = &encounter->a->solid;
    const Solid *b = &encounter->b->solid;
    encounter->thickness = lesser(a->thickness, b->thickness);
    encounter->range =
        NEIGHBOUR_MARGIN * encounter->thickness + solids_travel(a, b, encounter->step->dt);
    if (!are_single_pieces(encounter)) {
        solids_visit_near(a, b, encounter->range, decide_on_pieces, encounter);
        return;
    }

    const Convex *placed_a = contact_side_placed(encounter->step, encounter->a->collider);
    const Convex *placed_b = contact_side_placed(encounter->step, encounter->b->collider);
    double bias = REFERENCE_BIAS * encounter->thickness;
    ManifoldApproach approach;
    if (!convex_collide(placed_a, placed_b, encounter->range, bias, &approach.manifold)) return;
    decide(encounter, &(PiecePair){.a = solid_piece(a, 0), .b = solid_piece(b, 0)}, &approach);
}

static Encounter encounter_of(Step *step, Pair pair) {
    const ContactSide *a = contact_side_of_body(step, pair.a);
    return (Encounter){.step = step, .a = a, .b = contact_side_of_body(step, pair.b)};
}

bool rigid_contacts_may_touch(Step *step, Pair pair) {
    Encounter encounter = encounter_of(step, pair);
    meet_bodies(&encounter);
    return encounter.is_found;
}

// Moves a cursor past the warm starts whose keys are below `low`, and takes those up to `high`.
static void take_warm_starts(Encounter *encounter, const ManifoldWarmStarts *list, uint32_t *cursor,
                             Pair low, Pair high) {
    const ManifoldWarmStart *items = list->items;
    uint32_t first = *cursor;
    while (first < list->count &&
           pair_order((Pair){items[first].body, items[first].other}) < pair_order(low))
        first++;
    uint32_t end = first;
    while (end < list->count &&
           pair_order((Pair){items[end].body, items[end].other}) <= pair_order(high))
        end++;

    encounter->warm_starts = items + first;
    encounter->warm_starts_end = items + end;
    *cursor = end;
}

// Adds the manifolds of two bodies, and a memo for each.
static void add_manifolds(Encounter *encounter) {
    Scratch *scratch = encounter->step->scratch;
    ManifoldSet *set = encounter->set;
    const ManifoldWarmStart *last = encounter->warm_starts;

    SCRATCH_RESERVE(scratch, set->contacts, set->contacts.count + 1);
    ManifoldContact *next = &set->contacts.items[set->contacts.count];
    if (last < encounter->warm_starts_end &&
        recycling_renew(encounter->step, encounter->a, encounter->b, last, next)) {
        set->contacts.count++;
        *SCRATCH_PUSH(scratch, set->memos) = last->memo;
        return;
    }

    meet_bodies(encounter);
    bool is_plain = are_single_pieces(encounter) && !encounter->looks_ahead &&
                    encounter->idle_depth == 0 &&
                    (encounter->a->flags & encounter->b->flags & BODY_SHAPED);
    while (set->memos.count < set->contacts.count) {
        const ManifoldContact *contact = &set->contacts.items[set->memos.count];
        *SCRATCH_PUSH(scratch, set->memos) =
            is_plain ? recycling_memo(encounter->a, encounter->b, contact)
                     : (ManifoldMemo){.idle_depth = (float)encounter->idle_depth};
    }
}

// Where the scene has put a shape and a fixed body into each other, the shape leaves as it would a
// wall.
static bool parts_at_once(const Encounter *encounter) {
    uint32_t either = encounter->a->flags | encounter->b->flags;
    if (either & BODY_PUSHES) return encounter->is_found;
    return (either & BODY_FIXED) && (either & BODY_CHANGED) &&
           encounter->idle_depth > PARTING_GAP * encounter->thickness;
}

void rigid_contacts_choose(Solver *solver, const Pair *pairs, size_t count) {
    enum { PREFETCH_AHEAD = 8 };
    Step *step = solver->step;
    Body *bodies = step->world->bodies;
    ManifoldSet *set = &solver->pair_manifolds;
    SCRATCH_RESERVE(step->scratch, set->contacts, count + 1);
    SCRATCH_RESERVE(step->scratch, set->memos, count);

    // Bodies may have been woken since their sides were made.
    step->sides = NULL;

    uint32_t cursor = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        if (pairs + count - pair > PREFETCH_AHEAD)
            rigid_prefetch(step->world, pair[PREFETCH_AHEAD].b);
        Encounter encounter = encounter_of(step, *pair);
        encounter.solver = solver;
        encounter.set = set;
        take_warm_starts(&encounter, &step->world->pair_manifolds, &cursor, *pair, *pair);
        size_t count_before = set->contacts.count;
        add_manifolds(&encounter);

        bool pushes = parts_at_once(&encounter);
        if (pushes || encounter.idle_depth > 0)
            *SCRATCH_PUSH(step->scratch, step->overlaps) =
                (Overlap){.a = pair->a, .b = pair->b, .pushes = pushes};

        uint32_t gained = set->contacts.count > count_before ? BODY_SOLVED : 0;
        uint32_t lost = encounter.needs_the_sweep ? BODY_CALM : 0;
        bodies[pair->a].flags = (bodies[pair->a].flags | gained) & ~lost;
        bodies[pair->b].flags = (bodies[pair->b].flags | gained) & ~lost;
    }
}

bool rigid_contacts_gather_walls(Solver *solver, uint32_t index, uint32_t *warm_start_cursor) {
    Step *step = solver->step;
    const World *world = step->world;
    const ContactSide *side = contact_side_of_body(step, index);
    Solid solid = side->solid;
    Encounter encounter = {.step = step,
                           .solver = solver,
                           .set = &solver->wall_manifolds,
                           .a = side,
                           .thickness = solid.thickness};
    take_warm_starts(&encounter, &world->wall_manifolds, warm_start_cursor, (Pair){index, 0},
                     (Pair){index, UINT32_MAX});

    bool is_jointed = encounter.a->flags & BODY_JOINTED;
    double furthest = is_jointed ? JOINTED_LOOKAHEAD * solid.reach : FURTHEST_GAP * solid.thickness;
    double travel = solid_travel(&solid, &(Path){.position = {0, 0}}, step->dt) + step->wall_travel;
    double range = NEIGHBOUR_MARGIN * solid.thickness + lesser(travel, furthest);

    WallManifold found[MAX_WALL_MANIFOLDS];
    size_t count = wall_manifolds_near(world, index, &solid, 0, range, found);
    for (const WallManifold *wall = found; wall < found + count; wall++) {
        PieceStorage storage;
        PiecePair pair = {.a = solid_piece(&solid, wall->own_piece),
                          .b =
                              piece_convex(world_wall(world, wall->wall), wall->piece, 0, &storage),
                          .piece_a = wall->own_piece,
                          .piece_b = wall->piece};
        ContactSide wall_side = contact_side_of_wall(world, wall->wall);
        encounter.b = &wall_side;
        decide(&encounter, &pair, &(ManifoldApproach){.manifold = wall->manifold});
    }

    // A rope corrects its length by moving its bodies, which can outpace the push of a contact.
    bool is_deep = count > 0 && found[0].manifold.distance < -DEEP_IN_A_WALL * solid.thickness;
    return !encounter.needs_the_sweep && !is_deep && count < MAX_WALL_MANIFOLDS;
}
