// How a body is stored. It is split three ways by how often each part is read: Body by every
// phase, BodyDetail at a contact, and BodyExtra only for the few bodies that have one.
#pragma once

#include "physics/body.h"
#include "physics/character.h"
#include "physics/core/geometry.h"
#include "physics/core/pool.h"

// The bits of Body.flags above those of BodyFlag.
enum {
    BODY_PUBLIC_FLAGS = ((1 << 7) - 1) | BODY_SLIDES,
    BODY_ALIVE = 1 << 7,
    BODY_ASLEEP = 1 << 8,
    BODY_FORCED = 1 << 9, // its BodyExtra may change how it moves
    BODY_HAS_EXTRA = 1 << 10,
    BODY_JOINTED = 1 << 11,
    BODY_DRAGGED = 1 << 12,
    BODY_TURNED = 1 << 13, // BodyDetail.turn is not zero

    // These carry news to the next step.
    BODY_NEW = 1 << 14,
    BODY_CHANGED = 1 << 15, // in place, size or what it collides with
    BODY_NUDGED = 1 << 16,  // BodyDetail.nudge or nudge_turn is not zero
    BODY_PENDING_FLAGS = BODY_NEW | BODY_CHANGED | BODY_NUDGED, // last until a whole step ends
    BODY_NEAR = 1 << 17,   // it may be resting on something, so the solver looks at it
    BODY_JAMMED = 1 << 18, // bouncing would get it nowhere; see rules_jammed

    // These hold only within a step.
    BODY_TRACKED = 1 << 19,  // it has a Track
    BODY_SOLVED = 1 << 20,   // it takes part in the solver
    BODY_DRIVEN = 1 << 21,   // the solver has changed its motion
    BODY_CALM = 1 << 22,     // the solver has every contact that it may make, so the sweep has none
    BODY_CROWDED = 1 << 23,  // it overlaps too many others to solve, and is spread out instead
    BODY_HALTED = 1 << 24,   // it met too many impacts, and stays put for the rest of the step
    BODY_DEFERRED = 1 << 25, // its band has left it to the last round of the sweep
    BODY_PASSING_FLAGS = (1 << 26) - BODY_TRACKED,

    // A rigid body has a shape, rolling resistance or a joint that turns it, or is a character. Its
    // contacts are manifolds, and its angle is followed through the step. It has a BodyExtra.
    BODY_RIGID = 1 << 26,
    BODY_SHAPED = 1 << 27,

    BODY_LEANS = 1 << 29,   // within a step: a character that pushes a loose body, or stands on one
    BODY_IGNORES = 1 << 30, // it has been told to pass through some layers or bodies
};

// What every step reads, in one cache line. For a shape, the position is its centre of mass, and
// the radius is that of the circle about it that holds the shape.
typedef struct Body {
    Vec2 position, velocity;
    double radius, spin;
    // How far the last step moved it, with the nudge before that step; in a step of several parts,
    // how far those so far have. The sweep reads it, as well as drawing.
    float motion[2];
    uint32_t flags;
    union {
        float still_time;     // while awake: the seconds for which it has hardly moved
        uint32_t next_asleep; // while asleep: the bodies of an island form a ring
    };
} Body;

// What few bodies have.
typedef struct BodyExtra {
    double damping, spin_damping, gravity_scale;
    Vec2 force;
    double torque;
    uint64_t ignored_layers;
    BodyId *ignored;
    uint32_t ignored_count;

    // For a rigid body.
    uint32_t turning_joints; // how many of its joints turn it
    Shape *shape;            // or NULL
    Vec2 rotation;           // the cosine and sine of its angle
    double rolling;
    double spin_drift; // within a step: as Track.drift, for the spin

    // Copies of the shape's, so that most steps need not fetch it from memory.
    double thickness, gyration;
    Vec2 center;

    // For a character.
    double max_slope, step_height;
    CharacterStatus character;
    bool is_dropping; // through a one-way wall
    bool awaits_move; // within a step

    bool is_newly_forced;     // it has been given a force or a torque since the last step
    bool was_forced_in_pause; // it was given one for the last step, which took no time
} BodyExtra;

typedef struct BodyDetail {
    PoolSlot slot;
    double mass, bounce, friction, angle;
    BodyExtra *extra;
    float nudge[2], nudge_turn; // how far setters have moved and turned it since the last step
    float turn;                 // as Body.motion, for the angle
    uint32_t first_joint;       // a joint edge; see joint_state.h
    bool own_mass;              // or else the mass follows the area
    uint8_t layer, tag;
} BodyDetail;

static inline bool body_is_moving(const Body *body) {
    return !vec2_is_zero(body->velocity) || body->spin != 0;
}
