// Bodies: discs and shapes of uniform density. Setters wake what a change affects.
//
// A body's position is that of its shape's origin, about which its angle is set and its radius is
// measured. Its velocity is that of its centre of mass. For a disc the two points are one.
#pragma once

#include "physics/shape.h"

typedef enum BodyNumber {
    BODY_X,
    BODY_Y,
    BODY_VX,
    BODY_VY,
    BODY_ANGLE,
    BODY_SPIN,
    BODY_RADIUS, // setting it scales a shape; see shape_least_radius
    BODY_MASS,   // setting 0 makes it follow the area again
    BODY_BOUNCE,
    BODY_FRICTION,
    BODY_DAMPING, // speed decays as exp(-damping * t)
    BODY_SPIN_DAMPING,
    BODY_GRAVITY_SCALE, // scales the world's gravity and attraction
    BODY_NUMBER_COUNT,
} BodyNumber;

typedef enum BodyFlag {
    BODY_FIXED = 1 << 0,
    BODY_SENSOR = 1 << 1,
    BODY_SOLID = 1 << 2,
    BODY_ATTRACTS = 1 << 3,
    BODY_UPRIGHT = 1 << 4,
    BODY_PUSHES = 1 << 5,  // overlap moves it, and its velocity is left alone
    BODY_REPORTS = 1 << 6, // its touches are queued
    BODY_SLIDES = 1 << 28, // it is a character; see character.h, and set it by body_set_response
} BodyFlag;

typedef struct BodyDef {
    Vec2 position, velocity;
    double angle, spin;
    const Shape *shape; // NULL for a disc. It is copied
    double radius;      // of a disc
    double mass;        // 0 for the area
    double bounce, friction;
    double rolling; // resistance: on level ground a rolling ball slows at this times gravity
    double damping, spin_damping;
    double gravity_scale;
    double max_slope, step_height; // of a character
    unsigned flags;                // of BodyFlag
    int layer;
    uint64_t ignored_layers; // bit n for layer n
} BodyDef;

#define BODY_DEFAULT_MAX_SLOPE 0.8726646259971648 // 50 degrees

BodyDef body_defaults(void);
BodyId body_create(World *world, const BodyDef *def);
// Removes its joints too, and queues a leave for each reported touch. Ignores a dead handle.
void body_remove(World *world, BodyId body);
bool body_alive(const World *world, BodyId body);
// Counts from 1 in order of creation, over bodies, walls and joints together.
uint64_t body_serial(const World *world, BodyId body);
// With the mass and the radius filled in, and the shape as from body_shape.
BodyDef body_read(const World *world, BodyId body);

double body_number(const World *world, BodyId body, BodyNumber field);
bool body_set_number(World *world, BodyId body, BodyNumber field, double value);
bool body_flag(const World *world, BodyId body, BodyFlag flag);
void body_set_flag(World *world, BodyId body, BodyFlag flag, bool value);
// `response` is BODY_PUSHES, BODY_SLIDES, or 0 for a body that bounces.
bool body_set_response(World *world, BodyId body, unsigned response);
Vec2 body_position(const World *world, BodyId body);
void body_set_position(World *world, BodyId body, Vec2 position);
Vec2 body_velocity(const World *world, BodyId body);
void body_set_velocity(World *world, BodyId body, Vec2 velocity);
int body_layer(const World *world, BodyId body);
void body_set_layer(World *world, BodyId body, int layer);
// A number below QUERY_TAGS, at first 0, by which a QueryFilter can skip it. It does nothing else.
void body_set_tag(World *world, BodyId body, int tag);
// Replaces what it passes through. A pair passes if either side ignores the other.
bool body_set_ignored(World *world, BodyId body, uint64_t layers, const BodyId *bodies,
                      size_t count);
bool body_asleep(const World *world, BodyId body);

// NULL for a disc. Valid until the body's shape or radius is set, or it is removed.
const Shape *body_shape(const World *world, BodyId body);
// Its origin stays where it is. NULL makes it a disc of the radius that it has.
bool body_set_shape(World *world, BodyId body, const Shape *shape);
double body_rolling(const World *world, BodyId body);
bool body_set_rolling(World *world, BodyId body, double rolling);
Vec2 body_center_of_mass(const World *world, BodyId body);
// About its centre of mass.
double body_inertia(const World *world, BodyId body);

// Like setting the position, but it also resets the pose's previous position.
void body_teleport(World *world, BodyId body, Vec2 position);
// These do nothing to a fixed body, and do not turn an upright one. Forces and torques add up, and
// last for the next step. A `point` is in the world; without one, they act at the centre of mass.
void body_apply_impulse(World *world, BodyId body, Vec2 impulse);
void body_apply_impulse_at(World *world, BodyId body, Vec2 impulse, Vec2 point);
bool body_apply_force(World *world, BodyId body, Vec2 force);
bool body_apply_force_at(World *world, BodyId body, Vec2 force, Vec2 point);
bool body_apply_torque(World *world, BodyId body, double torque);
// The velocity of an orbit around `center` whose nearest point is where the body is now.
// Clockwise is as seen with y down. False if they are at one point, or G is negative.
bool body_orbit_velocity(const World *world, BodyId body, BodyId center, bool clockwise,
                         double eccentricity, Vec2 *velocity);

// Steers one body, fixed or not, towards `target` at each step, as far as walls allow. Call it
// again to move the target. On release a body keeps its recent velocity, and a fixed one gets
// back the velocity that it had.
void body_drag(World *world, BodyId body, Vec2 target);
// Call after the first body_drag, with the point of the world by which it was picked up. A shape,
// or a body on a joint that turns it, then hangs from that point, which follows the target as it
// would have if the body did not turn.
void body_hold(World *world, Vec2 point);
void body_release_drag(World *world);
BodyId body_dragged(const World *world);

uint32_t body_count(const World *world);
// Every index is below this.
uint32_t body_index_limit(const World *world);
// Null for an index that is free.
BodyId body_at_index(const World *world, uint32_t index);

// A body's first numbers, from BODY_X to BODY_SPIN, as bits.
enum { BODY_MOTION_NUMBERS = BODY_SPIN + 1, BODY_MOTION_OTHER_BODY = 1 << BODY_MOTION_NUMBERS };
typedef struct BodyMotion {
    uint64_t numbers[BODY_MOTION_NUMBERS];
    uint64_t serial;
} BodyMotion;

// Brings the motions of indices `first` to `first + count - 1` up to date. Each of `changes` gets a
// bit for each number that differed, and BODY_MOTION_OTHER_BODY if the body is a new one.
void body_update_motions(const World *world, uint32_t first, uint32_t count, BodyMotion *motions,
                         uint8_t *changes);

// What drawing needs. The previous values are those at the end of the step before the last, so
// that a move made by hand is interpolated too.
typedef struct BodyPose {
    Vec2 position, previous_position;
    float angle, previous_angle; // shifted together by whole turns, to keep their precision
    float radius;                // 0 for an index that is free
    bool has_shape;
} BodyPose;

// Reads indices `first` to `first + count - 1`. A few hundred at a time stay in the cache.
void body_read_poses(const World *world, uint32_t first, uint32_t count, BodyPose *poses);
