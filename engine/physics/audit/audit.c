// Sums the accounts of each island once the step is over, judges it, and takes back what it owes.
#include "physics/audit/audit.h"

#include "physics/audit/accounts.h"
#include "physics/step/union_find.h"
#include <string.h>

// A gain counts if it would add so many times an island's kinetic energy in a second, and that of
// its lightest moving body at this many pixels a second.
#define LEAST_GAIN_RATE 1.0
#define LEAST_SPEED 3.0

// In seconds. A body that has gone on gaining for PATIENCE, with no longer pause than SHORT_PAUSE,
// is restless. It pays back every gain from then on, until it has made none for LONG_PAUSE.
#define PATIENCE 2.0F
#define SHORT_PAUSE 1.0F
#define LONG_PAUSE 4.0F
// One that then trembles in one place for this long counts as still. Lulls over LULL do not count.
#define TRAPPED_TIME 0.5F
#define LULL 0.25F
// An island that is still awake when a body of it has been trapped for this long is held in place.
#define HOLDING_TIME 1.5F
// The seconds in which a debt fades, since a body that was lifted for good never falls to pay it.
#define DEBT_LIFE 0.25

// An island may get back this share of what it has lost, over about so many seconds.
#define RETURNED 0.7
#define BALANCE_LIFE 1.0

// A surge is a rebound that should not have happened at all. If only its gain were taken back, it
// would be elastic, and could repeat for ever. So this many times the gain is.
#define SURGE_FINE 2

typedef enum Verdict { VERDICT_NONE, VERDICT_GAINS, VERDICT_SURGES } Verdict;

// The sums of an island.
struct Ledger {
    double first_kinetic, kinetic, work, allowance;
    double inverse_mass; // of its lightest body that is restless or not still
    double debt;
    uint32_t marks;
    Verdict verdict;

    // Of the members that pay.
    uint32_t payers;
    double payers_mass, payers_kinetic;
    Vec2 payers_momentum;
};

static bool is_restless(const Suspect *suspect) {
    return suspect->watched - suspect->quiet >= PATIENCE;
}

static uint32_t marks_of_wall(const World *world, uint32_t index) {
    const Wall *wall = world_wall(world, index);
    return wall_is_moving(wall) || wall->def.bounce > 1 ? ANCHORED | POWERED : ANCHORED;
}

static void mark_resting_on_walls(const World *world, Audit *audit) {
    for (uint32_t i = 0; i < world->wall_warm_starts.count; i++) {
        const WarmStart *contact = &world->wall_warm_starts.items[i];
        audit->accounts[contact->body].marks |=
            marks_of_wall(world, collider_wall_index(contact->other));
    }
    for (uint32_t i = 0; i < world->wall_manifolds.count; i++) {
        const ManifoldWarmStart *contact = &world->wall_manifolds.items[i];
        audit->accounts[contact->body].marks |=
            marks_of_wall(world, collider_wall_index(contact->other));
    }
}

static Ledger *ledger_of(const Audit *audit, uint32_t index) {
    return &audit->ledgers[union_find_root(audit->parents, index)];
}

// The factor that undoes half a step's damping. It falls short where that took most of a speed.
static double undamping(const Step *step, double rate) {
    return rate == 0 ? 1 : maths_exp(lesser(rate * step->dt / 2, 1));
}

// Whether the corrections of overlaps and joints have moved a shape further than its speed would.
// That does work on it, though it may show as no gain.
static bool is_jostled(const Step *step, const Body *body, const Path *first) {
    double speed = greater(vec2_length(first->velocity), vec2_length(body->velocity));
    return (body->flags & BODY_RIGID) &&
           vec2_distance(body->position, first->position) > (speed + LEAST_SPEED) * step->dt;
}

// Adds what the step has done to a body, leaving out the second half of its damping.
static void enter_body(const Step *step, uint32_t index, Ledger *ledger) {
    const World *world = step->world;
    const Account *account = &step->audit->accounts[index];
    Body body = world->bodies[index];
    if (body.flags & BODY_FORCED) {
        const BodyExtra *extra = world_extra(world, index);
        body.velocity = vec2_scale(body.velocity, undamping(step, extra->damping));
        body.spin *= undamping(step, extra->spin_damping);
    }

    // A substep moves a body at its last velocity, where the work goes by the mean of the two.
    Vec2 motion = vec2_sub(body.position, account->path.position);
    if ((account->marks & IN_SOLVER) && (body.flags & BODY_NEAR)) {
        Vec2 change = vec2_sub(body.velocity, account->path.velocity);
        motion = vec2_add_scaled(motion, change, -step->dt / world->settings.substeps / 2);
    }

    double mass = world_detail(world, index)->mass;
    ledger->first_kinetic += account->kinetic;
    ledger->kinetic += kinetic_energy(world, index, body.velocity, body.spin);
    ledger->work += account->work + mass * vec2_dot(account->path.acceleration, motion);
    ledger->allowance += account->allowance;
    if (is_jostled(step, &body, &account->path)) ledger->marks |= JOSTLED;
    ledger->debt += account->suspect.debt;
    ledger->marks |= account->marks;
    if (!(body.flags & BODY_ASLEEP) && (body.still_time == 0 || is_restless(&account->suspect)))
        ledger->inverse_mass = greater(ledger->inverse_mass, 1 / mass);
}

static double gain_of(const Ledger *ledger) {
    return ledger->kinetic - ledger->first_kinetic - ledger->work;
}

// Lifting a body out of an overlap gains energy too, but that is no surge.
static double kinetic_gain_of(const Ledger *ledger) {
    return ledger->kinetic - ledger->first_kinetic - positive_part(ledger->work);
}

static Verdict judge(const Step *step, const Ledger *ledger) {
    if ((ledger->marks & (POWERED | UNTRACED)) || ledger->inverse_mass == 0) return VERDICT_NONE;
    if (step->audit->may_have_surged && kinetic_gain_of(ledger) > ledger->allowance)
        return VERDICT_SURGES;
    if (ledger->marks & JOSTLED) return VERDICT_GAINS;

    double least = ledger->kinetic + LEAST_SPEED * LEAST_SPEED / ledger->inverse_mass / 2;
    return gain_of(ledger) > LEAST_GAIN_RATE * step->dt * least ? VERDICT_GAINS : VERDICT_NONE;
}

typedef struct WallSearch {
    const World *world;
    uint32_t body, marks;
} WallSearch;

static void mark_near_wall(Probe *probe, uint32_t wall, uint32_t piece) {
    (void)piece;
    WallSearch *search = probe->context;
    if (rules_wall_blocks(search->world, search->body, world_wall(search->world, wall)))
        search->marks |= marks_of_wall(search->world, wall);
}

// Of the walls that may have struck a body in the sweep.
static uint32_t marks_of_walls_near(const Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    const Path *first = &step->audit->accounts[index].path;
    double speed = greater(vec2_length(first->velocity), vec2_length(body->velocity));
    double reach = body->radius * (1 + NEIGHBOUR_MARGIN) + speed * step->dt + step->wall_travel;

    WallSearch search = {.world = step->world, .body = index};
    Probe probe = {
        .box = box_around(body->position, reach), .visit = mark_near_wall, .context = &search};
    workspace_search_walls(step->world, &probe);
    return search.marks;
}

// The most that impacts from outside can have brought to an island.
static double energy_at_large(const Step *step) {
    double sum = 0;
    for (uint32_t index = 0; index < step->world->details.limit; index++) {
        const Account *account = &step->audit->accounts[index];
        if (!(step->world->bodies[index].flags & BODY_ALIVE)) continue;
        if (step->walls_move || (account->marks & POWERED)) return NEVER;
        sum += account->kinetic;
    }
    return sum;
}

static void balance_ledgers(const Step *step) {
    const World *world = step->world;
    Audit *audit = step->audit;
    audit->ledgers = SCRATCH_ARRAY(step->scratch, Ledger, world->details.limit);
    mark_resting_on_walls(world, audit);
    accounts_enter_springs(world, audit, SPRING_DOUBT - 1);

    // An island's root is its lowest index, so it comes first.
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_audited(&world->bodies[index])) continue;
        if (audit->parents[index] == index) audit->ledgers[index] = (Ledger){0};
        enter_body(step, index, ledger_of(audit, index));
    }

    double at_large = energy_at_large(step);
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_audited(&world->bodies[index]) || !(audit->accounts[index].marks & STRUCK))
            continue;
        Ledger *ledger = ledger_of(audit, index);
        if (kinetic_gain_of(ledger) > at_large) ledger->marks &= ~UNTRACED;
        if (!(ledger->marks & (POWERED | UNTRACED)) && gain_of(ledger) + ledger->debt > 0)
            ledger->marks |= marks_of_walls_near(step, index);
    }

    for (uint32_t index = 0; index < world->details.limit; index++)
        if (is_audited(&world->bodies[index]) && audit->parents[index] == index)
            audit->ledgers[index].verdict = judge(step, &audit->ledgers[index]);
}

// A heap of discs that is being poured on gives back a part of each landing, and is not restless.
static bool is_absorbing(const Step *step, Suspect *suspect, const Ledger *ledger) {
    double gain = gain_of(ledger);
    double fading = positive_part(1 - step->dt / BALANCE_LIFE);
    suspect->balance = (float)(suspect->balance * fading + (gain > 0 ? gain / RETURNED : gain));
    return suspect->balance < 0 && !(step->world->flags_in_use & BODY_RIGID);
}

// Only a sample makes new suspects, so that one island does not bring on the audit of another.
// True if the body is one now.
static bool update_suspect(const Step *step, uint32_t index, const Ledger *ledger) {
    Suspect *suspect = &step->audit->accounts[index].suspect;
    bool gains = ledger->verdict != VERDICT_NONE;
    if (suspect->watched == 0 && !(gains && step->audit->is_sample)) return false;

    bool is_excused = !is_restless(suspect) && is_absorbing(step, suspect, ledger);
    suspect->watched += (float)step->dt;
    suspect->quiet = gains ? 0 : suspect->quiet + (float)step->dt;
    if (is_excused && is_restless(suspect)) suspect->watched = PATIENCE - (float)step->dt;

    float pause = is_restless(suspect) ? LONG_PAUSE : SHORT_PAUSE;
    bool is_asleep = step->world->bodies[index].flags & BODY_ASLEEP;
    if (suspect->quiet > pause || (ledger->marks & POWERED) || is_asleep) *suspect = (Suspect){0};
    return suspect->watched > 0;
}

// A body that is squeezed has no speed left, but is still moved from one overlap into another.
// Sleep ends that, or else hold_in_place. True if it is ready for sleep.
static bool count_time_trapped(const Step *step, uint32_t index, const Ledger *ledger) {
    Body *body = &step->world->bodies[index];
    Suspect *suspect = &step->audit->accounts[index].suspect;

    // The longer that it goes on, the further it has to go to be getting anywhere.
    double leash = body->radius * greater(suspect->watched - PATIENCE, 1);
    if (!is_restless(suspect) || vec2_distance(body->position, suspect->place) > leash) {
        suspect->place = body->position;
        suspect->trapped = 0;
        return false;
    }

    // It may tremble in fits, or hop, and the times between do not count.
    if (!(body->flags & BODY_NEAR) || suspect->quiet >= LULL) return false;
    suspect->trapped += (float)step->dt;

    // Sleep would take the momentum of an island that is adrift.
    if (!(ledger->marks & ANCHORED)) return false;
    body->still_time = fmaxf(body->still_time, suspect->trapped - TRAPPED_TIME);
    return body->still_time >= SLEEP_DELAY;
}

// What has touched nothing in the step has had no part in the gain.
static bool pays(const Step *step, uint32_t index, const Ledger *ledger) {
    const Account *account = &step->audit->accounts[index];
    if ((ledger->marks & (POWERED | UNTRACED)) || !(step->world->bodies[index].flags & BODY_NEAR))
        return false;
    return is_restless(&account->suspect) ||
           (ledger->verdict == VERDICT_SURGES && (account->marks & IN_SOLVER));
}

static void enter_payer(const World *world, uint32_t index, Ledger *ledger) {
    const Body *body = &world->bodies[index];
    double mass = world_detail(world, index)->mass;
    ledger->payers++;
    ledger->payers_mass += mass;
    ledger->payers_kinetic += kinetic_energy(world, index, body->velocity, body->spin);
    ledger->payers_momentum = vec2_add_scaled(ledger->payers_momentum, body->velocity, mass);
}

// Puts a body back where the step found it, but for the drift of its island.
static void hold_in_place(const Step *step, uint32_t index, Vec2 drift) {
    const Account *account = &step->audit->accounts[index];
    Body *body = &step->world->bodies[index];
    step_place_body(body, vec2_add_scaled(account->path.position, drift, step->dt));
    if (rigid_turning(step->world, index) == 0) return;

    BodyDetail *detail = world_detail(step->world, index);
    detail->turn -= (float)(detail->angle - account->angle);
    detail->angle = account->angle;
    body->flags |= BODY_TURNED;
    if (body->flags & BODY_RIGID) detail->extra->rotation = maths_direction(detail->angle);
}

// All that pay are slowed by one factor, which their contacts and joints do not resist. Where
// nothing anchors them, it is towards their mean velocity, which keeps their momentum.
static void pay_back(const Step *step, uint32_t index, const Ledger *ledger) {
    Suspect *suspect = &step->audit->accounts[index].suspect;
    double owed = ledger->marks & RESTLESS ? positive_part(gain_of(ledger) + ledger->debt)
                                           : SURGE_FINE * kinetic_gain_of(ledger);
    Vec2 mean = {0, 0};
    if (!(ledger->marks & ANCHORED))
        mean = vec2_scale(ledger->payers_momentum, 1 / ledger->payers_mass);
    double spare = ledger->payers_kinetic - ledger->payers_mass * vec2_length2(mean) / 2;

    double fading = positive_part(1 - step->dt / DEBT_LIFE);
    suspect->debt = (float)(positive_part(owed - spare) * fading / ledger->payers);
    if (!(owed > 0)) return;

    Body *body = &step->world->bodies[index];
    double factor = owed < spare ? sqrt(1 - owed / spare) : 0;
    body->velocity = vec2_lerp(mean, body->velocity, factor);
    if (rigid_turning(step->world, index) > 0) body->spin *= factor;
    if (factor == 0 && (ledger->marks & TRAPPED)) hold_in_place(step, index, mean);
}

// A joint would start the next step from the impulses that made the surge.
static void forget_surges(const Step *step) {
    const World *world = step->world;
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        Joint *joint = world_joint(world, index);
        if (!slot_in_use(&joint->slot) || rigid_joins_centers(world, joint)) continue;

        uint32_t holder = accounts_holder_of(world, &joint->def);
        if (holder == NO_INDEX) continue;
        const Ledger *ledger = ledger_of(step->audit, holder);
        if (ledger->verdict == VERDICT_SURGES && !(ledger->marks & RESTLESS))
            memset(joint->warm_starts, 0, sizeof joint->warm_starts);
    }
}

// Without the memory for them, there are none.
static void store_suspects(const Step *step, uint32_t most) {
    World *world = step->world;
    Suspects *suspects = &world->suspects;
    if (most == 0) return;
    Suspect *items =
        pool_fit_array(world->heap, suspects->items, &suspects->capacity, most, sizeof *items);
    if (!items) return;

    suspects->items = items;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Suspect *suspect = &step->audit->accounts[index].suspect;
        if (!is_audited(&world->bodies[index]) || suspect->watched == 0) continue;
        suspect->body = index;
        items[suspects->count++] = *suspect;
    }
}

static void collect_debts(const Step *step) {
    const World *world = step->world;
    Audit *audit = step->audit;
    bool any_pays = false;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_audited(&world->bodies[index])) continue;
        Suspect *suspect = &audit->accounts[index].suspect;
        Ledger *ledger = ledger_of(audit, index);
        suspect->debt = 0;
        if (!pays(step, index, ledger)) continue;

        enter_payer(world, index, ledger);
        if (is_restless(suspect)) ledger->marks |= RESTLESS;
        if (suspect->trapped >= HOLDING_TIME) ledger->marks |= TRAPPED;
        any_pays = true;
    }
    if (!any_pays) return;

    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_audited(&world->bodies[index])) continue;
        const Ledger *ledger = ledger_of(audit, index);
        if (pays(step, index, ledger)) pay_back(step, index, ledger);
    }
    forget_surges(step);
}

bool audit_close(Step *step) {
    World *world = step->world;
    world->suspects.count = 0;
    if (!step->audit) return false;

    balance_ledgers(step);

    uint32_t suspects = 0;
    bool some_may_sleep = false;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_audited(&world->bodies[index])) continue;
        const Ledger *ledger = ledger_of(step->audit, index);
        if (!update_suspect(step, index, ledger)) continue;

        suspects++;
        some_may_sleep |= count_time_trapped(step, index, ledger);
    }

    collect_debts(step);
    store_suspects(step, suspects);
    return some_may_sleep;
}
