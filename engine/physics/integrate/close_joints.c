// The solver's joints are springs, and the sweep and separate.c move each body by itself. So a load
// or a blow can open a joint, and whatever then gets in between would keep it open.
//
// This is post-stabilisation. One truss finds the least move by mass that closes every joint
// without turning, at any ratio of masses. It keeps the centre of mass where it is. Joints between
// centres are its rods and ropes, other joints its pins, and walls and fixed bodies its stops.
#include "physics/integrate/close_joints.h"

#include "physics/integrate/fixed_cast.h"
#include "physics/truss/truss.h"
#include "physics/world/faces.h"
#include "physics/world/wall_manifolds.h"

// A joint may stay open by this share of its size, which is how it bears an ordinary load.
#define SLOP 0.015
// A joint's stiffness for each unit of the whole mass, and how many times stiffer a stop is.
#define STIFFNESS 1e5
#define STOP_STIFFNESS 100

// A move that is cut short goes on in the next round, where the wall that cut it is a stop.
enum { ROUNDS = 3, ITERATIONS = 8 };
// A net with more loops than this is left to the solver. Its joints share their load, and its
// matrix would fill in.
enum { MOST_LOOPS = 64 };
#define IN_A_NET UINT32_MAX

typedef struct Tie {
    uint32_t a, b;  // body indices, or NO_INDEX for what cannot move
    uint32_t joint; // or NO_INDEX for a stop
    double error;   // how far the joint is to be closed
    Bar bar;
} Tie;

typedef struct FixedStop {
    Tie tie;
    const struct FixedStop *next; // of the same body
} FixedStop;

typedef struct Move {
    uint32_t body;
    Vec2 from;
} Move;

typedef struct Closer {
    const Step *step;
    bool is_early;  // the bodies have yet to take the step
    bool is_flying; // see assembly_is_flying
    // By body index: one more than its place in its assembly, IN_A_NET, or 0 if in none yet.
    uint32_t *node_of;
    const FixedStop **fixed_stops; // by body index

    // The assembly in hand: all the bodies that are joined to an open joint, and what holds them.
    ARRAY(uint32_t) bodies;
    ARRAY(Tie) ties;
    ARRAY(Move) moves;  // of all its rounds
    double first_error; // before them
} Closer;

// The index of the body at one end, or NO_INDEX if that cannot move.
static uint32_t mover_at(const World *world, const Joint *joint, uint32_t side) {
    BodyId body = joint_end(joint, side)->body;
    bool moves = body.generation && !(world->bodies[body.index].flags & (BODY_FIXED | BODY_ASLEEP));
    return moves ? body.index : NO_INDEX;
}

// Its length, and the way from each body's centre to its anchor.
static double size_of(const World *world, const JointDef *def) {
    double size = def->length;
    for (int side = 0; side < 2; side++) {
        const JointEnd *end = side ? &def->b : &def->a;
        if (!end->body.generation) continue;
        double arm = vec2_distance(end->point, world->bodies[end->body.index].position);
        size += greater(arm, rigid_thickness(world, end->body.index));
    }
    return size;
}

// How far its end `a` is from where `b` allows. False for one that holds nothing in place now.
static bool find_error(const JointDef *def, Vec2 *error) {
    Vec2 offset = *error = vec2_sub(def->a.point, def->b.point);
    if (joint_holds_a_distance(def->type)) {
        double stretch = vec2_length(offset) - def->length;
        *error = vec2_scale(vec2_normalized(offset), stretch);
        return def->type == JOINT_ROD || (def->type == JOINT_ROPE && stretch > -SLOP * def->length);
    }

    if (def->type == JOINT_SLIDER || def->type == JOINT_WHEEL) {
        double travel = -vec2_dot(offset, def->axis);
        if (def->has_limits) travel = maths_clamp(travel, def->low, def->high);
        *error = vec2_add_scaled(offset, def->axis, travel);
    }
    return true;
}

// The solver restores a joint between the centres of discs, unless a shape is prising them apart.
// It does not see the walls that would stop a shape.
static bool corrects_itself(const Step *step, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (!body.generation) continue;
        if (step->world->bodies[body.index].flags & BODY_SHAPED) return false;
        if (step->was_prised && step->was_prised[body.index]) return false;
    }
    return rigid_joins_centers(step->world, joint);
}

// A joint to the ground that a torque bends past its limits turns its body about that one's centre,
// and so opens by its arm times this angle. Closing that would let it bend further in every step.
static double bend_of(const World *world, uint32_t index, const JointDef *def) {
    if (def->type != JOINT_WELD && !(def->type == JOINT_HINGE && def->has_limits)) return 0;
    double angle = joint_angle(world, joint_at_index(world, index));
    return fabs(def->has_limits ? angle - maths_clamp(angle, def->low, def->high) : angle);
}

// Makes the bar that removes a joint's error beyond the slop. A joint that corrects itself is only
// kept as it is. False for a joint that holds nothing, or bears more than its strength.
static bool make_tie(const Step *step, uint32_t index, Tie *tie) {
    const World *world = step->world;
    const Joint *joint = world_joint(world, index);
    JointDef def = joint_read(world, joint_at_index(world, index));
    Vec2 error;
    if (joint->load > def.strength || !find_error(&def, &error)) return false;

    *tie = (Tie){.a = mover_at(world, joint, 0),
                 .b = mover_at(world, joint, 1),
                 .joint = index,
                 .bar = {.type = BAR_PIN, .size = size_of(world, &def), .normal = {1, 0}}};
    Bar *bar = &tie->bar;
    bool joins_centers = rigid_joins_centers(world, joint);
    double slop = SLOP * (joins_centers ? def.length : bar->size);
    if (tie->a == NO_INDEX || tie->b == NO_INDEX) slop += bend_of(world, index, &def) * bar->size;
    if (!corrects_itself(step, joint)) tie->error = positive_part(vec2_length(error) - slop);
    bar->offset = vec2_scale(vec2_normalized(error), tie->error);
    if (!joins_centers || def.length == 0) return true;

    // As pins, the rods of a braced frame would each keep the others from closing.
    Vec2 span = vec2_sub(def.a.point, def.b.point);
    bar->type = def.type == JOINT_ROD ? BAR_ROD : BAR_ROPE;
    bar->length = vec2_distance(span, bar->offset);
    bar->offset = span;
    if (def.type == JOINT_ROPE) bar->length = greater(bar->length, def.length);
    return true;
}

// A quick test that most hinges and welds pass. A joint's size is at least its body's thickness.
static bool ends_coincide(const World *world, const Joint *joint, uint32_t body) {
    if (joint->def.type != JOINT_HINGE && joint->def.type != JOINT_WELD) return false;
    Vec2 gap = vec2_sub(rigid_joint_end(world, joint, 0), rigid_joint_end(world, joint, 1));
    return vec2_taxicab(gap) < SLOP * rigid_thickness(world, body);
}

// A body of a joint that is open, or NO_INDEX.
static uint32_t body_if_open(const Step *step, uint32_t index) {
    const World *world = step->world;
    const Joint *joint = world_joint(world, index);
    if (!slot_in_use(&joint->slot) || corrects_itself(step, joint)) return NO_INDEX;

    uint32_t body = mover_at(world, joint, 0);
    if (body == NO_INDEX) body = mover_at(world, joint, 1);
    if (body == NO_INDEX || ends_coincide(world, joint, body)) return NO_INDEX;

    Tie tie;
    return make_tie(step, index, &tie) && tie.error > 0 ? body : NO_INDEX;
}

static bool is_in_assembly(const Closer *closer, uint32_t index) {
    uint32_t node = closer->node_of[index] - 1;
    return node < closer->bodies.count && closer->bodies.items[node] == index;
}

static void reach_body(Closer *closer, uint32_t index) {
    if (index == NO_INDEX || is_in_assembly(closer, index)) return;
    *SCRATCH_PUSH(closer->step->scratch, closer->bodies) = index;
    closer->node_of[index] = (uint32_t)closer->bodies.count;
}

// A breadth-first search. Each joint is added from the first of its ends that can move. False
// as soon as the assembly proves to be a net.
static bool follow_joints(Closer *closer) {
    const World *world = closer->step->world;
    for (size_t node = 0; node < closer->bodies.count; node++) {
        if (closer->ties.count > closer->bodies.count + MOST_LOOPS) return false;

        uint32_t edge = world_detail(world, closer->bodies.items[node])->first_joint;
        for (; edge != NO_INDEX; edge = world_next_edge(world, edge)) {
            Tie tie;
            if (!make_tie(closer->step, edge_joint(edge), &tie)) continue;

            uint32_t far = edge_side(edge) ? tie.a : tie.b;
            if (far != NO_INDEX && closer->node_of[far] == IN_A_NET) return false;
            reach_body(closer, far);
            if (edge_side(edge) == 0 || tie.a == NO_INDEX)
                *SCRATCH_PUSH(closer->step->scratch, closer->ties) = tie;
        }
    }
    return true;
}

static bool is_changed(const World *world, uint32_t index) {
    return world->bodies[index].flags & BODY_CHANGED;
}

// `normal` points at the body.
static Tie make_stop(const World *world, uint32_t index, Vec2 normal, double gap) {
    Bar bar = {.type = BAR_STOP,
               .normal = vec2_scale(normal, -1),
               .length = positive_part(gap),
               .size = rigid_thickness(world, index)};
    return (Tie){.a = index, .b = NO_INDEX, .joint = NO_INDEX, .bar = bar};
}

// Wherever the solver last found a body on a joint pressed against a fixed one, unless the scene
// has changed either since.
static void find_fixed_stops(Closer *closer) {
    const World *world = closer->step->world;
    closer->fixed_stops =
        SCRATCH_ZEROED(closer->step->scratch, const FixedStop *, world->details.limit);

    for (uint32_t i = 0; i < world->pair_manifolds.count; i++) {
        const ManifoldWarmStart *pair = &world->pair_manifolds.items[i];
        bool is_body_fixed = world->bodies[pair->body].flags & BODY_FIXED;
        uint32_t loose = is_body_fixed ? pair->other : pair->body;
        uint32_t fixed = is_body_fixed ? pair->body : pair->other;
        if (pair->impulses[0] + pair->impulses[1] == 0 ||
            (closer->is_early && (is_changed(world, loose) || is_changed(world, fixed))) ||
            !(world->bodies[loose].flags & BODY_JOINTED) ||
            !(world->bodies[fixed].flags & BODY_FIXED))
            continue;

        Vec2 normal = vec2_scale((Vec2){pair->nx, pair->ny}, is_body_fixed ? -1 : 1);
        FixedStop *stop = SCRATCH_ARRAY(closer->step->scratch, FixedStop, 1);
        *stop = (FixedStop){.tie = make_stop(world, loose, normal, 0),
                            .next = closer->fixed_stops[loose]};
        closer->fixed_stops[loose] = stop;
    }
}

static void add_stops(Closer *closer) {
    const World *world = closer->step->world;
    Scratch *scratch = closer->step->scratch;
    for (size_t node = 0; node < closer->bodies.count; node++) {
        uint32_t index = closer->bodies.items[node];
        for (const FixedStop *stop = closer->fixed_stops[index]; stop; stop = stop->next)
            *SCRATCH_PUSH(scratch, closer->ties) = stop->tie;

        Solid solid = rigid_solid(world, index);
        WallManifold found[MAX_WALL_MANIFOLDS];
        size_t count =
            wall_manifolds_near(world, index, &solid, 0, NEIGHBOUR_MARGIN * solid.thickness, found);
        for (size_t i = 0; i < count; i++)
            *SCRATCH_PUSH(scratch, closer->ties) =
                make_stop(world, index, found[i].manifold.normal, found[i].manifold.distance);
    }
}

// A truss whose velocities, for a unit of time, are the moves. False if it is too much work.
static bool lay_out(const Closer *closer, Truss *truss) {
    Scratch *scratch = closer->step->scratch;
    uint32_t nodes = (uint32_t)closer->bodies.count;
    uint32_t bars = (uint32_t)closer->ties.count;
    *truss = truss_make(scratch, nodes, bars, 1);

    double total = 0;
    for (uint32_t node = 0; node < nodes; node++)
        total += truss->masses[node] =
            world_detail(closer->step->world, closer->bodies.items[node])->mass;
    for (uint32_t i = 0; i < bars; i++) {
        const Tie *tie = &closer->ties.items[i];
        truss->ends[i] = (GraphEdge){tie->a == NO_INDEX ? nodes : closer->node_of[tie->a] - 1,
                                     tie->b == NO_INDEX ? nodes : closer->node_of[tie->b] - 1};
        truss->bars[i] = tie->bar;
    }

    truss_set_stiffness(truss, STOP_STIFFNESS * STIFFNESS * total);
    for (Bar *bar = truss->bars; bar < truss->bars + bars; bar++)
        if (bar->type != BAR_STOP) bar->stiffness /= STOP_STIFFNESS;
    return cholesky_analyse(&truss->matrix, scratch, nodes, truss->ends, bars,
                            truss_most_work(bars));
}

static double sum_first_errors(const Closer *closer) {
    double sum = 0;
    for (size_t i = 0; i < closer->ties.count; i++) sum += closer->ties.items[i].error;
    return sum;
}

// Stops that are nearly parallel would lever a body a long way, where they no longer hold. Without
// them, none has further to go than all the errors together; twice that is allowed.
// False if that has cut them short.
static bool limit_moves(Truss *truss, double errors) {
    double furthest = 0;
    for (uint32_t node = 0; node < truss->node_count; node++)
        furthest = greater(furthest, vec2_length(truss->velocities[node]));

    for (uint32_t node = 0; furthest > 2 * errors && node < truss->node_count; node++)
        truss->velocities[node] = vec2_scale(truss->velocities[node], 2 * errors / furthest);
    return furthest <= 2 * errors;
}

// A weight that is too much for the solver would gather speed without moving. So the bodies lose
// the part of their motion that the moves undo. All take one share of their moves, which keeps the
// momentum and can only lower the energy.
static void stop_undone_motion(const Closer *closer, const Truss *truss) {
    Body *bodies = closer->step->world->bodies;
    double against = 0;
    double square = 0;
    double most_pull = 0;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 moment = vec2_scale(truss->velocities[node], truss->masses[node]);
        against -= vec2_dot(moment, bodies[closer->bodies.items[node]].velocity);
        square += vec2_dot(moment, truss->velocities[node]);
        most_pull += vec2_length(moment);
    }
    if (!(against > 0)) return;

    // A steady force that moved a body so far from rest has given it twice that in each dt.
    double rate = lesser(against / square, 2 * closer->step->inverse_dt);
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 *velocity = &bodies[closer->bodies.items[node]].velocity;
        *velocity = vec2_add_scaled(*velocity, truss->velocities[node], rate);
        *velocity = vec2_saturate(*velocity, PHYSICS_MAX_SPEED);
    }

    // That took a force, which counts towards breaking. Joints that cannot close also pull on each
    // other, which moves nothing and does not count.
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        uint32_t joint = closer->ties.items[i].joint;
        if (joint == NO_INDEX) continue;
        double pull = lesser(fabs(truss->bars[i].tension), most_pull);
        world_joint(closer->step->world, joint)->load += pull * rate * closer->step->inverse_dt;
    }
}

static void place_body(const Closer *closer, uint32_t index, Vec2 position) {
    World *world = closer->step->world;
    if (closer->is_early)
        world_move_body(world, index, position);
    else
        step_place_body(&world->bodies[index], position);
}

// False if something has kept it from getting there.
static bool move_body(Closer *closer, uint32_t index, Vec2 move) {
    World *world = closer->step->world;
    Body *body = &world->bodies[index];
    Vec2 from = body->position;
    *SCRATCH_PUSH(closer->step->scratch, closer->moves) = (Move){.body = index, .from = from};
    Vec2 wanted = vec2_add(from, move);
    if (closer->is_flying) move = fixed_cast_limit(world, index, move);
    Vec2 goal = vec2_add(from, move);

    // One search of the walls spares most bodies the several of a slide.
    Solid solid = rigid_solid(world, index);
    WallManifold found[MAX_WALL_MANIFOLDS];
    bool is_clear = vec2_length(move) < solid.thickness &&
                    !wall_manifolds_near(world, index, &solid, 0, vec2_length(move), found);
    place_body(closer, index,
               is_clear ? vec2_saturate(goal, PHYSICS_MAX_COORDINATE)
                        : faces_slide(world, index, from, goal));
    return vec2_distance(body->position, wanted) <= TOUCH_GAP * rigid_thickness(world, index);
}

// How far the assembly's joints are open now, beyond their slop.
static double sum_errors(const Closer *closer) {
    double sum = 0;
    for (const Tie *tie = closer->ties.items; tie < closer->ties.items + closer->ties.count;
         tie++) {
        Tie now;
        if (tie->joint != NO_INDEX && make_tie(closer->step, tie->joint, &now)) sum += now.error;
    }
    return sum;
}

// Whether a blow may have opened the assembly by enough to take a body through a fixed one, as
// when a member travels its own width in a step. Any other is let through, as after a teleport or
// where an overlap has prised it open, so that it can close.
static bool assembly_is_flying(const Closer *closer) {
    const Step *step = closer->step;
    bool is_fast = false;
    for (size_t node = 0; !closer->is_early && node < closer->bodies.count; node++) {
        uint32_t index = closer->bodies.items[node];
        if (step->was_prised && step->was_prised[index]) return false;
        double travel = vec2_length(step->world->bodies[index].velocity) * step->dt;
        is_fast |= travel > 2 * rigid_thickness(step->world, index);
    }
    return is_fast;
}

// True if another round could do no better.
static bool take_round(Closer *closer, uint32_t first) {
    closer->bodies.count = closer->ties.count = 0;
    reach_body(closer, first);
    if (!follow_joints(closer)) {
        for (size_t node = 0; node < closer->bodies.count; node++)
            closer->node_of[closer->bodies.items[node]] = IN_A_NET;
        return true;
    }
    add_stops(closer);

    Truss truss;
    if (!lay_out(closer, &truss)) return true;
    double errors = sum_first_errors(closer);
    if (closer->moves.count == 0) {
        closer->first_error = errors;
        closer->is_flying = assembly_is_flying(closer);
    }
    truss_solve(&truss, ITERATIONS);
    bool all_arrive = limit_moves(&truss, errors);
    if (!closer->is_early) stop_undone_motion(closer, &truss);

    for (uint32_t node = 0; node < truss.node_count; node++)
        all_arrive &= move_body(closer, closer->bodies.items[node], truss.velocities[node]);
    return all_arrive;
}

// Closes the joints of all that is joined to a body. Where walls stop some of the bodies and not
// the rest, that can open the joints further, and is then undone.
static void close_assembly(Closer *closer, uint32_t first) {
    closer->moves.count = 0;
    if (take_round(closer, first)) return;
    for (int round = 1; round < ROUNDS; round++)
        if (take_round(closer, first)) break;
    if (sum_errors(closer) <= closer->first_error) return;

    for (size_t i = closer->moves.count; i-- > 0;) {
        const Move *move = &closer->moves.items[i];
        place_body(closer, move->body, move->from);
    }
}

static bool scene_has_changed(const World *world, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (body.generation && is_changed(world, body.index)) return true;
    }
    return joint->written_at == world->steps + 1;
}

static void close_all(const Step *step, bool is_early) {
    const World *world = step->world;
    if (!(world->flags_in_use & BODY_RIGID)) return;

    Closer closer = {.step = step, .is_early = is_early};
    for (uint32_t joint = 0; joint < world->joints.limit; joint++) {
        uint32_t body = body_if_open(step, joint);
        if (body == NO_INDEX) continue;
        if (is_early && !scene_has_changed(world, world_joint(world, joint))) continue;
        if (!closer.node_of) {
            closer.node_of = SCRATCH_ZEROED(step->scratch, uint32_t, world->details.limit);
            find_fixed_stops(&closer);
        }
        if (!closer.node_of[body]) close_assembly(&closer, body);
    }

    // Casts may have indexed the bodies, which have moved since or are about to.
    if (closer.node_of) workspace_forget_bodies(step->workspace);
}

void close_joints(const Step *step) {
    close_all(step, false);
}

void close_changed_joints(const Step *step) {
    if (step->world->joints_changed) close_all(step, true);
    step->world->joints_changed = false;
}
