// Takes a sweeper's events in time order, a bucket at a time. The plain bounces of a bucket are
// worked out together, and made in between its other events; that changes no result.
#include "physics/kernels.h"
#include "physics/sweep/sweeper.h"

// Where most of a bucket is foreseen in vain, as in a fast or dense crowd, so many are not tried.
enum { PAUSE = 16 };

static inline bool is_band(const Sweeper *sweeper) {
    return sweeper->finder.end_slot != 0;
}

static bool is_in_band(const Sweeper *band, uint32_t index) {
    uint32_t slot = band->step->grid.slots[index];
    return slot >= band->finder.first_slot && slot < band->finder.end_slot;
}

// Whether a band may look at the body: it is the band's, or no band's.
static bool is_readable(const Sweeper *band, uint32_t party) {
    return party_is_wall(party) || is_in_band(band, party) ||
           band->step->grid.level_numbers[party] > 0;
}

static bool is_own(const Sweeper *band, uint32_t party) {
    if (party_is_wall(party)) return true;
    uint32_t slot = band->step->grid.slots[party], flags = band->world->bodies[party].flags;
    if (flags & BODY_FIXED) return true;
    return slot >= band->first_own && slot < band->end_own &&
           !(flags & (BODY_DEFERRED | BODY_ASLEEP));
}

static void defer(Sweeper *band, const Event *event) {
    *SCRATCH_PUSH(band->agenda.scratch, band->deferred) = *event;
    if (is_in_band(band, event->a)) band->world->bodies[event->a].flags |= BODY_DEFERRED;
    if (!party_is_wall(event->b) && is_in_band(band, event->b))
        band->world->bodies[event->b].flags |= BODY_DEFERRED;
}

static inline bool is_stale(const Sweeper *sweeper, const Event *event) {
    bool stale = sweeper_track(sweeper, event->a)->impacts != event->impacts_a;
    if (party_is_wall(event->b)) return stale;
    return stale | (sweeper_track(sweeper, event->b)->impacts != event->impacts_b);
}

static inline bool is_known_stale(const Sweeper *sweeper, const Event *event) {
    if (is_band(sweeper) && !(is_readable(sweeper, event->a) && is_readable(sweeper, event->b)))
        return false;
    return is_stale(sweeper, event);
}

static inline bool is_for_another(const Sweeper *sweeper, const Event *event) {
    return is_band(sweeper) && !(is_readable(sweeper, event->a) && is_readable(sweeper, event->b) &&
                                 is_own(sweeper, event->a) && is_own(sweeper, event->b));
}

// `skip` is left to the caller.
static void predict_again(Sweeper *sweeper, uint32_t index, uint32_t skip) {
    if (sweeper_is_over_budget(sweeper)) return;
    const Track *track = &sweeper->step->tracks[index];
    Finder *finder = &sweeper->finder;
    if (grid_search(finder, index, skip, (float)(track->time * sweeper->step->inverse_dt)))
        predict_pairs(sweeper, finder->pairs.items, finder->pairs.count);
    else
        defer(sweeper,
              &(Event){track->time, index, index, track->impacts, track->impacts, EVENT_SEARCH});
}

static bool bounce_plainly(Sweeper *sweeper, const Event *event) {
    if (!event_is_pair_impact(event) || sweeper_is_over_budget(sweeper)) return false;
    const Step *step = sweeper->step;
    Body *bodies = sweeper->world->bodies;
    if (bounce_is_ruled_out(&bodies[event->a], &bodies[event->b],
                            world_detail(sweeper->world, event->a),
                            world_detail(sweeper->world, event->b)))
        return false;
    Bouncers sides[2];
    for (int side = 0; side < 2; side++) {
        uint32_t index = side ? event->b : event->a;
        FOR_WIDE(lane) {
            sides[side].bodies[lane] = &bodies[index];
            sides[side].details[lane] = world_detail(sweeper->world, index);
            sides[side].tracks[lane] = sweeper_track(sweeper, index);
        }
        const Track *track = sides[side].tracks[0];
        if (track->strain >= WORN_STRAIN || track->loss >= WORN_LOSS) return false;
    }
    Rebounds rebounds[2];
    if (!bounce_work_out(&sides[0], &sides[1], wide_of(event->time), rebounds)) return false;
    for (int side = 0; side < 2; side++) {
        uint32_t index = side ? event->b : event->a;
        const Rebounds *all = &rebounds[side];
        const Track *old = sides[side].tracks[0];
        Quad more = {(float)all->shift.x[0], (float)all->shift.y[0], (float)all->strain[0],
                     (float)all->loss[0]};
        Rebound rebound = {{all->position.x[0], all->position.y[0]},
                           {all->velocity.x[0], all->velocity.y[0]},
                           old->acceleration,
                           old->sums + more};
        bounce_make(&bodies[index], &step->tracks[index], &rebound, event->time, old->impacts);
        Path path = step_path(step, index);
        grid_update(&sweeper->finder, index, &path, bodies[index].radius, step->dt,
                    event->time * step->inverse_dt);
    }
    sweeper->bounces++;
    return true;
}

// `foresight` is NULL if none of its bounces is left.
static void take_unforeseen(Sweeper *sweeper, const Event *event, Foresight *foresight) {
    const Step *step = sweeper->step;
    if (is_known_stale(sweeper, event)) return;
    if (is_for_another(sweeper, event)) {
        defer(sweeper, event);
        return;
    }
    sweeper->now = event->time;
    if (event->kind == EVENT_SEARCH) {
        predict_again(sweeper, event->a, event->a);
        return;
    }
    sweeper->finder.work += WORK_OF_AN_IMPACT;
    bool turned[2] = {true, true};
    if (!bounce_plainly(sweeper, event)) impact_resolve(sweeper, event, turned);
    uint32_t parties[2] = {event->a, event->b};
    for (int side = 0; side < 2; side++) {
        uint32_t index = parties[side];
        if (!turned[side]) continue;
        if (foresight)
            step->grid.kernels->spoil(&sweeper->finder, foresight, index,
                                      (float)(step->tracks[index].time * step->inverse_dt));
        if (!grid_is_in_the_clear(&step->grid, index) &&
            !(sweeper->world->bodies[index].flags & BODY_HALTED))
            predict_walls(sweeper, index);
        predict_again(sweeper, index, parties[!side]);
    }
    // Two that have just parted can meet again only if their paths curve differently.
    if (!party_is_wall(event->b) && (turned[0] || turned[1]) &&
        !vec2_equal(step_acceleration(step, event->a), step_acceleration(step, event->b)))
        predict_pair(sweeper, event->a, event->b);
}

// Does what grid_update would.
static inline void take_turn(const Grid *grid, float *reach, const Foresight *foresight,
                             size_t place, int side) {
    size_t slot = foresight->slots[side][place], level = foresight->levels[side][place];
    grid->x[slot] = foresight->x[side][place];
    grid->y[slot] = foresight->y[side][place];
    grid->dx[slot] = foresight->dx[side][place];
    grid->dy[slot] = foresight->dy[side][place];
    grid->radius[slot] = foresight->radius[side][place];
    float wanted = foresight->reach[side][place];
    reach[level] = wanted > reach[level] ? wanted : reach[level];
}

// The progress through a bucket. Masks are as in Foresight.
typedef struct Round {
    Sweeper *sweeper;
    Foresight *foresight;
    uint64_t waiting; // not made yet, and free to be made in any order
    uint64_t made;
    uint32_t coming; // the next event of the next bucket to fetch
} Round;

// Starts loading what an event will need, and returns the next in its bucket.
static inline uint32_t fetch(const Sweeper *sweeper, uint32_t number) {
    const Event *events = sweeper->agenda.events.items, *event = &events[number];
    uint32_t a = event->a, b = party_is_wall(event->b) ? a : event->b, next = event->next;
    __builtin_prefetch(&events[next == NO_INDEX ? number : next]);
    sweeper_fetch(sweeper, a);
    sweeper_fetch(sweeper, b);
    return next;
}

static void make_bounces(Round *round, uint64_t bounces) {
    Sweeper *sweeper = round->sweeper;
    const Foresight *foresight = round->foresight;
    const Grid grid = sweeper->step->grid;
    Body *bodies = sweeper->world->bodies;
    Track *tracks = sweeper->step->tracks;
    float *reach = sweeper->finder.reach;
    uint32_t coming = round->coming, count = 0;
    round->waiting &= ~bounces;
    round->made |= bounces;
    for (; bounces; bounces &= bounces - 1, count++) {
        size_t place = (size_t)__builtin_ctzll(bounces);
        if (coming != NO_INDEX) coming = fetch(sweeper, coming);
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            size_t index = foresight->bodies[side][place];
            take_turn(&grid, reach, foresight, place, side);
            bounce_make(&bodies[index], &tracks[index], &foresight->rebounds[side][place],
                        foresight->times[place], foresight->impacts[side][place]);
        }
    }
    round->coming = coming;
    sweeper->finder.work += (uint64_t)WORK_OF_AN_IMPACT * count;
    sweeper->bounces += count;
}

// Gives waiting bounces their places in the order of time.
static void make_due(Round *round, uint64_t bounces) {
    for (bounces &= round->waiting, round->waiting &= ~bounces; bounces; bounces &= bounces - 1) {
        uint32_t place = (uint32_t)__builtin_ctzll(bounces);
        agenda_make_due(&round->sweeper->agenda, round->foresight->numbers[place], place);
    }
}

// Makes the waiting bounces that come before a time.
static void catch_up(Round *round, double time) {
    uint64_t earlier = 0, level = 0;
    for (size_t first = 0; first < round->foresight->count; first += WIDE_WIDTH) {
        Wide times;
        memcpy(&times, round->foresight->times + first, sizeof times);
        earlier |= (uint64_t)wide_bits((WideMask)(times < time)) << first;
        level |= (uint64_t)wide_bits((WideMask)(times == time)) << first;
    }
    make_bounces(round, earlier & round->waiting);
    make_due(round, level);
}

// A body that has been deferred takes its later bounces with it.
static void spoil_deferred(Round *round) {
    const Body *bodies = round->sweeper->world->bodies;
    Foresight *foresight = round->foresight;
    for (uint32_t i = 0; i < foresight->count; i++)
        if ((bodies[foresight->bodies[0][i]].flags | bodies[foresight->bodies[1][i]].flags) &
            BODY_DEFERRED)
            foresight->spoiled |= 1ULL << i;
}

static void take_due(Round *round) {
    Sweeper *sweeper = round->sweeper;
    Foresight *foresight = round->foresight;
    if (round->waiting) catch_up(round, agenda_next_time(&sweeper->agenda));
    Event event = agenda_take(&sweeper->agenda);
    if (sweeper_is_over_budget(sweeper)) foresight->spoiled = UINT64_MAX;
    uint64_t sound = foresight_all(foresight) & ~(foresight->spoiled | round->made);
    if (event.note != NO_INDEX && (sound >> event.note & 1)) {
        sweeper->now = event.time;
        make_bounces(round, 1ULL << event.note);
        if (foresight->outside[0] >> event.note & 1) predict_walls(sweeper, event.a);
        if (foresight->outside[1] >> event.note & 1) predict_walls(sweeper, event.b);
    } else {
        size_t deferred = sweeper->deferred.count;
        take_unforeseen(sweeper, &event, sound ? foresight : NULL);
        if (sweeper->deferred.count > deferred) spoil_deferred(round);
    }
    make_due(round, foresight->spoiled);
}

static void take_bucket(Sweeper *sweeper, Foresight *foresight) {
    Agenda *agenda = &sweeper->agenda;
    Round round = {sweeper, foresight, foresight_all(foresight), 0, agenda_coming(agenda)};
    for (uint32_t i = 0; i < foresight->other_count; i++)
        agenda_make_due(agenda, foresight->others[i], NO_INDEX);
    if (sweeper_is_over_budget(sweeper)) foresight->spoiled = UINT64_MAX;
    // One that may go on to meet a wall can set off more within the bucket.
    make_due(&round, foresight->spoiled | foresight->outside[0] | foresight->outside[1]);
    while (agenda->due.count > 0) take_due(&round);
    make_bounces(&round, round.waiting);
    while (round.coming != NO_INDEX) round.coming = fetch(sweeper, round.coming);
    for (size_t i = 0; i < foresight->sequel_count; i++)
        if (round.made >> foresight->sequels[i].note & 1)
            agenda_add(agenda, &foresight->sequels[i]);
}

void events_take_all(Sweeper *sweeper) {
    Agenda *agenda = &sweeper->agenda;
    if (agenda->events.count == 0) return;
    Foresight *foresight = SCRATCH_ZEROED(agenda->scratch, Foresight, 1);
    agenda_open(agenda, sweeper->step->dt);
    uint32_t numbers[FORESIGHT_BOUNCES], pause = 0;
    for (uint32_t count; (count = agenda_open_bucket(agenda, numbers, FORESIGHT_BOUNCES)) > 0;) {
        uint64_t barred = pause > 0 ? UINT64_MAX : 0;
        pause -= pause > 0;
        for (uint32_t i = 0; is_band(sweeper) && i < count; i++)
            barred |= (uint64_t)is_for_another(sweeper, &agenda->events.items[numbers[i]]) << i;
        sweeper->step->grid.kernels->foresee(sweeper->step, &sweeper->finder, agenda, numbers,
                                             count, barred, foresight);
        take_bucket(sweeper, foresight);
        uint32_t spoiled =
            (uint32_t)__builtin_popcountll(foresight->spoiled & foresight_all(foresight));
        if (2 * spoiled > foresight->count) pause = PAUSE;
    }
}
