#include "physics/audit/accounts.h"

#include "physics/audit/audit.h"
#include "physics/step/union_find.h"

// Islands are looked at once in so many steps. They are primes, so as to meet every phase of a
// cycle.
enum { SAMPLE_STEPS = 23, LARGE_SAMPLE_STEPS = 127 };
// In steps. A joint may take as long to get to a length that the scene has given it.
enum { SETTLING_STEPS = 30 };

static bool is_powered(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    uint32_t steered = BODY_DRAGGED | BODY_PUSHES | BODY_SLIDES | BODY_CROWDED;

    // Being made gives a rigid body no speed. A disc may get some, as it did in 1.0.
    if (!(body->flags & BODY_NEW) || !(body->flags & BODY_RIGID))
        steered |= BODY_NEW | BODY_CHANGED;
    return (body->flags & steered) || world_detail(world, index)->bounce > 1 ||
           ((body->flags & BODY_FIXED) && body_is_moving(body));
}

static void open_accounts(const Step *step, Audit *audit) {
    const World *world = step->world;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        audit->parents[index] = index;
        if (!(body->flags & BODY_ALIVE)) continue;

        Account *account = &audit->accounts[index];
        *account = (Account){.path = step_path(step, index),
                             .angle = world_detail(world, index)->angle,
                             .kinetic = kinetic_energy(world, index, body->velocity, body->spin)};
        if (audit->may_have_surged)
            account->allowance = audit_allowance(step, index, account->kinetic);
        if (is_powered(world, index)) account->marks |= POWERED;
        if (body->flags & BODY_SOLVED) account->marks |= IN_SOLVER;
    }

    // A new body may have taken the index of a suspect.
    for (uint32_t i = 0; i < world->suspects.count; i++) {
        Suspect suspect = world->suspects.items[i];
        if (!(world->bodies[suspect.body].flags & BODY_NEW))
            audit->accounts[suspect.body].suspect = suspect;
    }
}

// What is fixed joins no island, and passes on only whether it is powered.
static inline void link_bodies(const World *world, Audit *audit, Pair pair) {
    bool a_is_fixed = world->bodies[pair.a].flags & BODY_FIXED;
    if (!a_is_fixed && !(world->bodies[pair.b].flags & BODY_FIXED)) {
        union_find_unite(audit->parents, pair);
        return;
    }

    const Account *fixed = &audit->accounts[a_is_fixed ? pair.a : pair.b];
    audit->accounts[a_is_fixed ? pair.b : pair.a].marks |= ANCHORED | (fixed->marks & POWERED);
}

static bool has_spring(const JointDef *def) {
    return def->hertz > 0 && def->type != JOINT_ROD && def->type != JOINT_ROPE;
}

uint32_t accounts_holder_of(const World *world, const JointDef *def) {
    if (def->a.body.generation && is_audited(&world->bodies[def->a.body.index]))
        return def->a.body.index;
    if (def->b.body.generation && is_audited(&world->bodies[def->b.body.index]))
        return def->b.body.index;
    return NO_INDEX;
}

static double spring_energy(const World *world, uint32_t index) {
    const Joint *joint = world_joint(world, index);
    JointId id = joint_at_index(world, index);
    double stretch = joint_angle(world, id);
    if (joint->def.type == JOINT_SLIDER || joint->def.type == JOINT_WHEEL)
        stretch = joint_travel(world, id);
    if (joint->def.type == JOINT_SPRING)
        stretch =
            vec2_distance(rigid_joint_end(world, joint, 0), rigid_joint_end(world, joint, 1)) -
            joint->def.length;
    return joint->stiffness * stretch * stretch / 2;
}

void accounts_enter_springs(const World *world, Audit *audit, double share) {
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        if (!slot_in_use(&joint->slot) || !has_spring(&joint->def)) continue;

        uint32_t holder = accounts_holder_of(world, &joint->def);
        if (holder != NO_INDEX) audit->accounts[holder].work += share * spring_energy(world, index);
    }
}

// A joint that the scene has changed is a source of power, as a winch is. A spring between centres
// counts as one too, since what it holds is not measured.
static void link_joint(const World *world, Audit *audit, const Joint *joint) {
    const JointDef *def = &joint->def;
    bool has_both = def->a.body.generation && def->b.body.generation;
    if (has_both) link_bodies(world, audit, (Pair){def->a.body.index, def->b.body.index});

    bool is_changing = joint->written_at > 0 && world->steps < joint->written_at + SETTLING_STEPS;
    bool has_power = (def->has_motor && def->motor_speed != 0) || is_changing ||
                     (has_spring(def) && rigid_joins_centers(world, joint));

    uint32_t marks = (has_power ? POWERED : 0) | (has_both ? 0 : ANCHORED);
    if (def->a.body.generation) audit->accounts[def->a.body.index].marks |= marks;
    if (def->b.body.generation) audit->accounts[def->b.body.index].marks |= marks;
}

// These islands are of neighbours, so that they hold the pairs that are left to the sweep too.
static void find_islands(const Step *step, Audit *audit) {
    const World *world = step->world;
    for (size_t list = 0; list < COUNT_OF(step->neighbours); list++)
        for (size_t i = 0; i < step->neighbours[list].count; i++)
            link_bodies(world, audit, step->neighbours[list].items[i]);

    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        if (slot_in_use(&joint->slot)) link_joint(world, audit, joint);
    }
}

static bool some_body_stirs(const World *world) {
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if ((body->flags & BODY_SOLVED) && is_audited(body) && body->still_time == 0) return true;
    }
    return false;
}

void audit_open(Step *step, bool may_have_surged) {
    const World *world = step->world;
    uint64_t period = audit_world_is_large(world) ? LARGE_SAMPLE_STEPS : SAMPLE_STEPS;
    bool is_sample = world->steps % period == 0 && some_body_stirs(world);
    if (!is_sample && !may_have_surged && world->suspects.count == 0) return;

    Audit *audit = step->audit = SCRATCH_ARRAY(step->scratch, Audit, 1);
    *audit = (Audit){
        .accounts = SCRATCH_ARRAY(step->scratch, Account, world->details.limit),
        .parents = SCRATCH_ARRAY(step->scratch, uint32_t, world->details.limit),
        .is_sample = is_sample,
        .may_have_surged = may_have_surged,
    };
    open_accounts(step, audit);
    find_islands(step, audit);
    accounts_enter_springs(world, audit, 1 + SPRING_DOUBT);
}

void audit_note_impacts(const Step *step) {
    for (uint32_t index = 0; step->audit && index < step->world->details.limit; index++) {
        uint32_t flags = step->world->bodies[index].flags;
        if (!(flags & BODY_TRACKED) || step->tracks[index].impacts == 0) continue;

        // The neighbours of a body that flies free are not known.
        Account *account = &step->audit->accounts[index];
        account->marks |= account->marks & IN_SOLVER ? STRUCK : STRUCK | UNTRACED;
    }
}
