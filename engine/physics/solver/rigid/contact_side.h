// What a manifold needs of a body or a wall. A body has several, so its side is made once a step.
#pragma once

#include "physics/solver/rigid/manifold_constraint.h"
#include "physics/step/step.h"

// As PUSH_RATE. A stack that is pushed out of the floor keeps some of that speed.
#define SHAPE_PUSH_RATE 6.0

typedef struct ContactSide {
    uint32_t collider, flags;
    double inverse_radius; // turns a spin into SolverBody.rim
    double inverse_mass, turn;
    double friction, bounce, rolling;

    // Of a body alone.
    Solid solid;
    Convex *placed; // NULL until contact_side_placed asks
} ContactSide;

ContactSide contact_side_of_wall(const World *world, uint32_t index);
const ContactSide *contact_side_make(Step *step, uint32_t index);

// The flags are as they were when it was first asked for in the step.
static inline const ContactSide *contact_side_of_body(Step *step, uint32_t index) {
    const ContactSide *side = step->sides ? step->sides[index] : NULL;
    return side ? side : contact_side_make(step, index);
}

// The one piece of a body whose side has been made, in the world. A recycled manifold never needs
// it.
const Convex *contact_side_placed(Step *step, uint32_t index);

// A contact with all that does not depend on where the two touch.
static inline ManifoldContact contact_between(const ContactSide *a, const ContactSide *b,
                                              double thickness) {
    return (ManifoldContact){
        .body = a->collider,
        .other = b->collider,
        .friction = (float)rules_friction(a->friction, b->friction),
        .push_speed = (float)(SHAPE_PUSH_RATE * thickness),
        .inverse_mass_a = (float)a->inverse_mass,
        .inverse_mass_b = (float)b->inverse_mass,
        .turn_a = (float)a->turn,
        .turn_b = (float)b->turn,
    };
}
