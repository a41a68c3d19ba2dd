// Bounding boxes, nearest points and times of impact for the pieces of walls.
#include "physics/world/piece.h"

enum { MAX_ADVANCES = 64 };

// A one-way wall stops a body where the normal leans at least this much towards its upper side.
#define ONE_WAY_LEAN 0.1
// A face counts as flat this far past its end, so that rounding opens no crack at a seam.
#define SEAM 1e-6
// Further than anything can be.
#define BEYOND (100 * PHYSICS_MAX_COORDINATE)

// Of the top, right, bottom and left of the bounds.
static const Vec2 INWARD[4] = {{0, 1}, {-1, 0}, {0, -1}, {1, 0}};

uint32_t piece_count(const Wall *wall) {
    if (wall->is_compound) return 0;
    if (wall->shape == WALL_BOUNDS) return 4;
    if (wall_shape_is_filled(wall->shape) || wall->point_count <= 2) return 1;
    return wall->shape == WALL_LOOP ? wall->point_count : wall->point_count - 1;
}

static Vec2 segment_end(const Wall *wall, uint32_t piece) {
    return wall->points[piece + 1 < wall->point_count ? piece + 1 : 0];
}

static Box half_plane_box(const Wall *wall, uint32_t piece) {
    Vec2 edge = vec2_add(wall->def.position, wall->points[piece]);
    Box box = {.low = {piece == 1 ? edge.x : -BEYOND, piece == 2 ? edge.y : -BEYOND},
               .high = {piece == 3 ? edge.x : BEYOND, piece == 0 ? edge.y : BEYOND}};
    return box_grown(box, wall->def.radius + 1e-5);
}

Box piece_box(const Wall *wall, uint32_t piece, double lookahead) {
    if (wall->shape == WALL_BOUNDS) return half_plane_box(wall, piece);

    const WallDef *def = &wall->def;
    Vec2 ends[2] = {wall->points[piece], segment_end(wall, piece)};
    bool is_filled = wall_shape_is_filled(wall->shape);
    const Vec2 *points = is_filled ? wall->points : ends;
    int count = is_filled ? (int)wall->point_count : 2;

    // Turning moves a point by at most the angle times its arm, and never by more than two arms.
    double swing = lesser(fabs(def->spin) * lookahead, 2);
    Box box = {{NEVER, NEVER}, {-NEVER, -NEVER}};
    for (int i = 0; i < count; i++) {
        Vec2 point = vec2_add(def->position, vec2_rotate(points[i], wall->rotation));
        double reach = def->radius + swing * vec2_length(points[i]) + 1e-5;
        Path path = {.position = point, .velocity = def->velocity};
        box = box_union(box, path_box(&path, lookahead, reach));
    }
    return box;
}

// In the wall's own frame.
static Vec2 segment_direction(Vec2 from, Vec2 to, double length) {
    return length > 1e-100 ? vec2_normalized(vec2_sub(to, from)) : (Vec2){1, 0};
}

static Vec2 segment_up(Vec2 along) {
    return vec2_scale(vec2_perpendicular(along), along.x < 0 ? 1 : -1);
}

Vec2 piece_up(const Wall *wall, uint32_t piece) {
    if (wall_shape_is_filled(wall->shape)) return vec2_rotate((Vec2){0, -1}, wall->rotation);

    Vec2 from = wall->points[piece];
    Vec2 to = segment_end(wall, piece);
    Vec2 along = segment_direction(from, to, vec2_distance(from, to));
    return vec2_rotate(segment_up(along), wall->rotation);
}

// These four work in the wall's own frame, and leave out its radius and Face.point.

static inline Face segment_face(Vec2 from, Vec2 to, Vec2 center) {
    double length = vec2_distance(from, to);
    Vec2 along = segment_direction(from, to, length);
    Vec2 up = segment_up(along);

    Vec2 offset = vec2_sub(center, from);
    double progress = vec2_dot(offset, along);
    Face face = {.corner = length < SEAM || progress < -SEAM || progress > length + SEAM};
    if (face.corner) {
        if (progress > 0) offset = vec2_sub(center, to);
        face.distance = vec2_length(offset);
        face.normal = face.distance > 1e-100 ? vec2_scale(offset, 1 / face.distance) : up;
    } else {
        double height = vec2_dot(offset, up);
        face.distance = fabs(height);
        face.normal = height < 0 ? vec2_scale(up, -1) : up;
    }

    face.open = vec2_dot(face.normal, up) < ONE_WAY_LEAN;
    return face;
}

static Face box_face(Vec2 low, Vec2 high, Vec2 center) {
    // On each axis: how far the centre is outside the nearer side, and which side that is.
    Vec2 before = vec2_sub(low, center);
    Vec2 after = vec2_sub(center, high);
    Vec2 out = {greater(before.x, after.x), greater(before.y, after.y)};
    Vec2 side = {before.x >= after.x ? -1 : 1, before.y >= after.y ? -1 : 1};

    Face face = {.corner = out.x > SEAM && out.y > SEAM};
    if (face.corner) {
        face.distance = vec2_length(out);
        face.normal = (Vec2){side.x * out.x / face.distance, side.y * out.y / face.distance};
    } else {
        face.distance = greater(out.x, out.y);
        face.normal = out.x > out.y ? (Vec2){side.x, 0} : (Vec2){0, side.y};
    }

    face.open = -face.normal.y < ONE_WAY_LEAN;
    return face;
}

// The centre faces the side that it is furthest outside of, unless it is beyond an end of that.
static Face convex_face(const Wall *wall, Vec2 center) {
    Face face = {.distance = -NEVER};
    uint32_t side = 0;
    for (uint32_t i = 0; i < wall->point_count; i++) {
        Vec2 along = vec2_normalized(vec2_sub(segment_end(wall, i), wall->points[i]));
        Vec2 normal = {along.y, -along.x};
        double height = vec2_dot(vec2_sub(center, wall->points[i]), normal);
        if (height <= face.distance) continue;
        face = (Face){.normal = normal, .distance = height};
        side = i;
    }

    if (face.distance > 0) face = segment_face(wall->points[side], segment_end(wall, side), center);
    face.open = -face.normal.y < ONE_WAY_LEAN;
    return face;
}

static Face local_face(const Wall *wall, uint32_t piece, Vec2 center) {
    Vec2 first = wall->points[piece];
    if (wall->shape == WALL_BOX) return box_face(first, wall->points[2], center);
    if (wall->shape == WALL_CONVEX) return convex_face(wall, center);
    if (wall->shape != WALL_BOUNDS) return segment_face(first, segment_end(wall, piece), center);
    return (Face){.normal = INWARD[piece],
                  .distance = vec2_dot(vec2_sub(center, first), INWARD[piece])};
}

static Vec2 pivot_at(const Wall *wall, double time) {
    return vec2_add_scaled(wall->def.position, wall->def.velocity, time);
}

Face piece_face(const World *world, uint32_t wall, uint32_t piece, Vec2 center, double time) {
    const Wall *state = world_wall(world, wall);
    double turn = state->def.spin * time;
    Vec2 rotation = turn != 0 ? maths_direction(state->def.angle + turn) : state->rotation;
    Vec2 local = vec2_unrotate(vec2_sub(center, pivot_at(state, time)), rotation);

    Face face = local_face(state, piece, local);
    Vec2 normal = vec2_rotate(face.normal, rotation);
    double distance = face.distance - state->def.radius;
    return (Face){
        .point = vec2_add_scaled(center, normal, -distance),
        .normal = normal,
        .distance = distance,
        .wall = wall,
        .piece = piece,
        .corner = face.corner,
        .open = face.open && state->def.one_way,
    };
}

// Writes its corners, and returns their number.
static uint32_t list_corners(const Wall *wall, uint32_t piece, Vec2 corners[4]) {
    if (wall->shape == WALL_CHAIN || wall->shape == WALL_LOOP) {
        corners[0] = wall->points[piece];
        corners[1] = segment_end(wall, piece);
        return vec2_distance(corners[0], corners[1]) < SEAM ? 1 : 2;
    }

    Box box = {wall->points[0], wall->points[2]};
    if (wall->shape == WALL_BOUNDS) {
        Box room = box;
        box = box_grown(room, 4 * PHYSICS_MAX_RADIUS);
        if (piece == 0) box.high.y = room.low.y;
        if (piece == 1) box.low.x = room.high.x;
        if (piece == 2) box.low.y = room.high.y;
        if (piece == 3) box.high.x = room.low.x;
    }
    corners[0] = box.low;
    corners[1] = (Vec2){box.high.x, box.low.y};
    corners[2] = box.high;
    corners[3] = (Vec2){box.low.x, box.high.y};
    return 4;
}

// As Convex.onward, for a segment with this normal.
static void find_onward(const Wall *wall, uint32_t piece, Vec2 normal, Vec2 onward[2]) {
    uint32_t last = wall->point_count - 1;
    bool is_loop = wall->shape == WALL_LOOP;
    Vec2 start = wall->points[piece];
    Vec2 end = segment_end(wall, piece);
    Vec2 before = piece > 0 || is_loop ? wall->points[piece > 0 ? piece - 1 : last] : start;
    Vec2 after =
        piece + 1 < last || is_loop ? segment_end(wall, piece < last ? piece + 1 : 0) : end;
    onward[0] = vec2_unrotate(vec2_sub(before, start), normal);
    onward[1] = vec2_unrotate(vec2_sub(after, end), normal);
}

MovingConvex piece_convex(const Wall *wall, uint32_t piece, double time, PieceStorage *storage) {
    static const Vec2 BOX_NORMALS[4] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    Convex local = {.points = storage->points, .normals = BOX_NORMALS, .radius = wall->def.radius};
    if (wall->shape == WALL_CONVEX) {
        local.points = wall->points;
        local.count = wall->point_count;
        convex_find_normals(local.points, local.count, storage->normals);
        local.normals = storage->normals;
    } else {
        local.count = list_corners(wall, piece, storage->points);
    }
    if (local.count == 2) {
        Vec2 along = vec2_normalized(vec2_sub(storage->points[1], storage->points[0]));
        storage->normals[0] = (Vec2){along.y, -along.x};
        storage->normals[1] = vec2_perpendicular(along);
        local.normals = storage->normals;
    }
    if (local.count == 2 && wall->point_count > 2) {
        find_onward(wall, piece, storage->normals[0], storage->onward);
        local.onward = storage->onward;
    }

    RigidMotion motion = {.path = {.position = wall->def.position, .velocity = wall->def.velocity},
                          .rotation = wall->rotation,
                          .spin = wall->def.spin};
    return (MovingConvex){.local = local, .motion = motion_after(&motion, time)};
}

Vec2 piece_velocity(const Wall *wall, Vec2 point, double time) {
    Vec2 arm = vec2_sub(point, pivot_at(wall, time));
    return vec2_add_scaled(wall->def.velocity, vec2_perpendicular(arm), wall->def.spin);
}

// At least the acceleration that a turning wall sees in a path, over the next `span` seconds: its
// own, the Coriolis term 2 w v, and the centrifugal term w^2 r.
static double apparent_acceleration(const Wall *wall, const Path *path, double time, double span) {
    double spin = fabs(wall->def.spin);
    double acceleration = vec2_length(path->acceleration);
    double speed = vec2_distance(path->velocity, wall->def.velocity) + acceleration * span;
    double arm = vec2_distance(path->position, pivot_at(wall, time)) + speed * span;
    return acceleration + 2 * spin * speed + spin * spin * arm;
}

// Conservative advancement: a convex piece lies behind each of its tangents, so the time to reach
// the nearest tangent is never late. Against a flat face that does not turn, it is exact.
double piece_time_to_reach(const World *world, const Approach *approach) {
    const Wall *wall = world_wall(world, approach->wall);
    bool moving = !approach->frozen && wall_is_moving(wall);
    double span = approach->end - approach->start;
    double extent =
        vec2_taxicab(approach->path.position) + vec2_taxicab(approach->path.velocity) * span;
    double precision = 1e-9 + 1e-15 * extent;

    double elapsed = 0;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        Path path = path_after(&approach->path, elapsed);
        double time = moving ? approach->start + elapsed : 0;
        Face face = piece_face(world, approach->wall, approach->piece, path.position, time);
        Vec2 velocity = path.velocity;
        if (moving) velocity = vec2_sub(velocity, piece_velocity(wall, face.point, time));

        // A path that starts on the surface and leaves it has not arrived.
        double gap = face.distance - approach->distance;
        double speed = vec2_dot(face.normal, velocity);
        if (gap <= precision && (speed < 0 || i > 0)) break;

        double acceleration = vec2_dot(face.normal, path.acceleration);
        if (moving && wall->def.spin != 0)
            acceleration = -apparent_acceleration(wall, &path, time, span - elapsed);
        elapsed += time_to_close(greater(gap, 0), speed, acceleration);
        if (elapsed > span) return NEVER;
    }
    return elapsed;
}
