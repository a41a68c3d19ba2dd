#include "physics/character/walker.h"

#include "physics/world/wall_manifolds.h"

// As a share of the thickness, and of the coordinates.
#define SLOP 1e-4
#define RELATIVE_SLOP 1e-13
// The edge of a step is ground where the normal leans up by at least this cosine.
#define LEAST_STEP_LEAN 0.05

typedef struct ObstacleSearch {
    const Walker *walker;
    unsigned sorts;
    Solid solid; // the walker's, on its way
    double range;
    PieceVisitor *visit;
    uint32_t collider; // being visited
    uint32_t ignored;
    Obstacle best;
    double best_score; // the lowest wins
} ObstacleSearch;

unsigned obstacle_sort(const World *world, uint32_t collider) {
    if (collider_is_wall(collider)) {
        bool moves = wall_is_moving(world_wall(world, collider_wall_index(collider)));
        return moves ? OBSTACLES_MOVING : OBSTACLES_STILL;
    }

    const Body *body = &world->bodies[collider];
    if (body->flags & BODY_FIXED) return body_is_moving(body) ? OBSTACLES_MOVING : OBSTACLES_STILL;
    return rules_is_character(body->flags) ? OBSTACLES_CHARACTERS : OBSTACLES_LOOSE;
}

static void list_neighbour(Probe *probe, uint32_t index, uint32_t part) {
    (void)part;
    Walker *walker = probe->context;
    const World *world = walker->step->world;
    uint32_t flags = world->bodies[index].flags;
    if (index != walker->index && !(flags & BODY_SENSOR) &&
        rules_bodies_meet(world, walker->index, index, world->bodies[walker->index].flags, flags))
        *SCRATCH_PUSH(walker->step->scratch, walker->neighbours) = index;
}

Walker walker_begin(Step *step, uint32_t index, Vec2 up, double travel) {
    const Body *body = &step->world->bodies[index];
    const BodyExtra *extra = world_extra(step->world, index);
    Solid solid = rigid_solid(step->world, index);
    solid.motion = (RigidMotion){.rotation = solid.motion.rotation};
    Walker walker = {
        .step = step,
        .index = index,
        .solid = solid,
        .box = solid_box(&solid),
        .position = body->position,
        .velocity = body->velocity,
        .up = up,
        .least_lean = greater(maths_cos(extra->max_slope) - 1e-9, 1e-3),
        .step_height = extra->step_height,
        .slop = SLOP * solid.thickness + RELATIVE_SLOP * vec2_taxicab(body->position),
        .is_dropping = extra->is_dropping,
    };

    // Twice the travel allows for slopes, and for what comes the other way.
    double reach = solid.reach + solid.thickness + extra->step_height + 2 * travel;
    Probe probe = {
        .box = box_around(body->position, reach), .visit = list_neighbour, .context = &walker};
    workspace_search_bodies(step->world, &probe);
    return walker;
}

static void visit_wall(Probe *probe, uint32_t index, uint32_t piece) {
    ObstacleSearch *search = probe->context;
    const World *world = search->walker->step->world;
    const Wall *wall = world_wall(world, index);
    search->collider = COLLIDER_WALL | index;
    if (!(obstacle_sort(world, search->collider) & search->sorts) ||
        !rules_wall_blocks(world, search->walker->index, wall))
        return;

    PieceStorage storage;
    MovingConvex convex = piece_convex(wall, piece, 0, &storage);
    double range = search->range + (wall_is_moving(wall) ? search->walker->step->wall_travel : 0);
    solid_visit_near(&search->solid, &convex, piece, range, search->visit, search);
}

static void visit_body(ObstacleSearch *search, uint32_t index) {
    const Step *step = search->walker->step;
    const Body *body = &step->world->bodies[index];
    unsigned sort = obstacle_sort(step->world, index);
    if (!(sort & search->sorts)) return;

    double range = search->range;
    if (sort == OBSTACLES_MOVING)
        range += (vec2_length(body->velocity) + fabs(body->spin) * body->radius) * step->dt;
    double reach = search->solid.reach + body->radius + range;
    if (vec2_length2(vec2_sub(body->position, search->walker->position)) > reach * reach) return;

    Solid other = rigid_solid(step->world, index);
    search->collider = index;
    solids_visit_near(&search->solid, &other, range, search->visit, search);
}

// Visits each pair of pieces that may meet while the walker moves by `motion` in a unit of time.
static Obstacle find_obstacle(ObstacleSearch search, Vec2 motion) {
    const Walker *walker = search.walker;
    search.solid = walker->solid;
    search.solid.motion.path = (Path){.position = walker->position, .velocity = motion};
    search.range = vec2_length(motion) + walker->slop;
    search.best = (Obstacle){.collider = NO_INDEX, .fraction = 1};
    search.best_score = NEVER;

    Box box = {vec2_add(walker->box.low, walker->position),
               vec2_add(walker->box.high, walker->position)};
    Probe probe = {.shape = vec2_is_zero(motion) ? PROBE_BOX : PROBE_SWEEP,
                   .box = box_grown(box, walker->slop),
                   .motion = motion,
                   .limit = 1,
                   .visit = visit_wall,
                   .context = &search};
    workspace_search_walls(walker->step->world, &probe);
    for (size_t i = 0; i < walker->neighbours.count; i++)
        visit_body(&search, walker->neighbours.items[i]);
    return search.best;
}

// A round foot meets the edge of a low step at a steep angle, and walks over it all the same.
static bool is_ground(const Walker *walker, const PiecePair *pair, const Obstacle *obstacle) {
    double lean = vec2_dot(obstacle->normal, walker->up);
    if (lean >= walker->least_lean) return true;
    if (lean < LEAST_STEP_LEAN || walker->step_height == 0) return false;

    ConvexStorage storage[2];
    Convex own = moving_convex_placed(&pair->a, &storage[0]);
    Convex other = moving_convex_placed(&pair->b, &storage[1]);
    double foot = -convex_support(&own, vec2_scale(walker->up, -1));
    double top = convex_support(&other, walker->up);
    double below_top = top - vec2_dot(obstacle->point, walker->up);
    return top - foot <= walker->step_height + 2 * walker->slop &&
           below_top <= other.radius + 2 * walker->slop;
}

// Keeps the lowest score. Ties go by id, so that the order of the search does not matter.
static Obstacle *offer(ObstacleSearch *search, const PiecePair *pair, const Manifold *manifold,
                       double score) {
    Obstacle *best = &search->best;
    uint32_t pieces = manifold_pieces(pair->piece_a, pair->piece_b);
    bool is_first = pair_order((Pair){search->collider, pieces}) <
                    pair_order((Pair){best->collider, best->piece});
    if (score > search->best_score || (score == search->best_score && !is_first)) return NULL;

    Vec2 point = manifold_point(manifold, search->walker->slop);
    search->best_score = score;
    *best = (Obstacle){.collider = search->collider,
                       .piece = pieces,
                       .point = point,
                       .normal = manifold->normal,
                       .velocity = motion_velocity_at(&pair->b.motion, point)};
    best->is_ground = is_ground(search->walker, pair, best);
    return best;
}

// NULL unless the collider being visited is one.
static const Wall *one_way_wall(const ObstacleSearch *search) {
    if (!collider_is_wall(search->collider)) return NULL;
    const Wall *wall =
        world_wall(search->walker->step->world, collider_wall_index(search->collider));
    return wall->def.one_way ? wall : NULL;
}

// Whether the walker is already on its way through a one-way wall.
static bool is_passing_through(const ObstacleSearch *search, const PiecePair *pair,
                               const Manifold *now) {
    const Wall *wall = one_way_wall(search);
    if (!wall || now->distance > PARTING_GAP * search->solid.thickness) return false;
    if (search->walker->is_dropping) return true;
    return now->distance < -2 * search->walker->slop &&
           wall_lets_through(wall, &search->solid, pair, now);
}

static bool meets_open_side(const ObstacleSearch *search, const PiecePair *pair,
                            const Manifold *manifold) {
    const Wall *wall = one_way_wall(search);
    return wall && wall_lets_through(wall, &search->solid, pair, manifold);
}

static void cast_at_piece(void *context, const PiecePair *pair) {
    ObstacleSearch *search = context;
    double slop = search->walker->slop;
    Manifold manifold;
    if (!pieces_collide(pair, search->range, 0, &manifold)) return;
    if (is_passing_through(search, pair, &manifold)) return;

    // Find when it has sunk in, which a graze never does. One that is squeezed may go no deeper.
    PiecePair frozen = *pair;
    frozen.b.motion = (RigidMotion){.path.position = pair->b.motion.path.position,
                                    .rotation = pair->b.motion.rotation};
    double sunk = lesser(-slop, manifold.distance - slop / 8);
    double time = convex_time_of_impact(&frozen.a, &frozen.b, sunk, slop / 64, 1);
    if (time > lesser(search->best_score, 1)) return;

    PiecePair then = *pair;
    then.a.motion = motion_after(&pair->a.motion, time);
    pieces_collide(&then, NEVER, 0, &manifold);
    double approach = -vec2_dot(pair->a.motion.path.velocity, manifold.normal);
    if (approach <= 0 || meets_open_side(search, &then, &manifold)) return;

    // A face wins a near tie with a corner, which may be a seam. Then go back to when they touched.
    double delay = manifold.shared_length > 0 ? 0 : slop / 4 / approach;
    Obstacle *obstacle = offer(search, &then, &manifold, time + delay);
    if (obstacle) obstacle->fraction = maths_clamp(time + manifold.distance / approach, 0, 1);
}

Obstacle walker_cast(const Walker *walker, Vec2 motion, unsigned sorts) {
    if (vec2_is_zero(motion)) return (Obstacle){.collider = NO_INDEX, .fraction = 1};
    return find_obstacle((ObstacleSearch){.walker = walker, .sorts = sorts, .visit = cast_at_piece},
                         motion);
}

Obstacle walker_feel(const Walker *walker, Vec2 direction) {
    double reach = PARTING_GAP * walker->solid.thickness / 2 + 2 * walker->slop;
    return walker_cast(walker, vec2_scale(direction, reach), OBSTACLES_ALL);
}

static void measure_overlap(void *context, const PiecePair *pair) {
    ObstacleSearch *search = context;
    const Walker *walker = search->walker;
    uint32_t other = search->collider;
    if (!collider_is_wall(other) && world_extra(walker->step->world, other)->awaits_move) return;

    Manifold manifold;
    if (!pieces_collide(pair, -walker->slop / 4, 0, &manifold)) return;

    // A one-way wall lifts only what has come to rest a little inside it.
    if (one_way_wall(search) && (walker->is_dropping || meets_open_side(search, pair, &manifold) ||
                                 vec2_dot(walker->velocity, walker->up) > 0))
        return;

    Obstacle *obstacle = offer(search, pair, &manifold, manifold.distance);
    if (obstacle) obstacle->depth = -manifold.distance;
}

Obstacle walker_find_overlap(const Walker *walker, unsigned sorts) {
    ObstacleSearch search = {.walker = walker, .sorts = sorts, .visit = measure_overlap};
    return find_obstacle(search, (Vec2){0, 0});
}

static void await_piece(void *context, const PiecePair *pair) {
    ObstacleSearch *search = context;
    double slop = search->walker->slop;
    double dt = search->walker->step->dt;
    Manifold manifold;
    pieces_collide(pair, NEVER, 0, &manifold);
    if (search->collider == search->ignored || is_passing_through(search, pair, &manifold)) return;

    double time = convex_time_of_impact(&pair->a, &pair->b, -slop, slop / 64, dt);
    if (time == NEVER) return;
    PiecePair then = pieces_after(pair, time);
    pieces_collide(&then, NEVER, 0, &manifold);
    if (meets_open_side(search, &then, &manifold)) return;

    Vec2 velocity = motion_velocity_at(&then.b.motion, manifold_point(&manifold, slop));
    double push = vec2_dot(velocity, manifold.normal) * (dt - time);
    Obstacle *obstacle = push > 0 ? offer(search, &then, &manifold, -push) : NULL;
    if (obstacle) obstacle->depth = push;
}

Obstacle walker_find_striker(const Walker *walker, uint32_t ignored) {
    ObstacleSearch search = {
        .walker = walker, .sorts = OBSTACLES_MOVING, .visit = await_piece, .ignored = ignored};
    return find_obstacle(search, (Vec2){0, 0});
}

static void find_one_way(void *context, const PiecePair *pair) {
    ObstacleSearch *search = context;
    Manifold manifold;
    if (one_way_wall(search) &&
        pieces_collide(pair, PARTING_GAP * search->solid.thickness, 0, &manifold) &&
        !meets_open_side(search, pair, &manifold))
        offer(search, pair, &manifold, 0);
}

bool walker_is_on_one_way(const Walker *walker) {
    ObstacleSearch search = {.walker = walker, .sorts = OBSTACLES_FIRM, .visit = find_one_way};
    Vec2 down = vec2_scale(walker->up, -PARTING_GAP * walker->solid.thickness);
    return find_obstacle(search, down).collider != NO_INDEX;
}
