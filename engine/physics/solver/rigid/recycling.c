#include "physics/solver/rigid/recycling.h"

// As shares of the thickness: how far a point may shift, and how far it may move in a step.
#define MOST_SHIFT 0.02
#define MOST_TRAVEL (NEIGHBOUR_MARGIN / 2)

// Where `a` is in the frame of `b`.
static inline Transform relative_pose(const ContactSide *a, const ContactSide *b) {
    const RigidMotion *own = &a->solid.motion;
    const RigidMotion *frame = &b->solid.motion;
    return (Transform){
        .position =
            vec2_unrotate(vec2_sub(own->path.position, frame->path.position), frame->rotation),
        .rotation = vec2_unrotate(own->rotation, frame->rotation),
    };
}

ManifoldMemo recycling_memo(const ContactSide *a, const ContactSide *b,
                            const ManifoldContact *contact) {
    Transform pose = relative_pose(a, b);
    Vec2 normal = vec2_unrotate((Vec2){contact->nx, contact->ny}, b->solid.motion.rotation);
    return (ManifoldMemo){
        .position = {(float)pose.position.x, (float)pose.position.y},
        .rotation = {(float)pose.rotation.x, (float)pose.rotation.y},
        .normal = {(float)normal.x, (float)normal.y},
        .gaps = {contact->gaps[0], contact->gaps[1]},
        .arms_a = {contact->arms_a[0], contact->arms_a[1]},
        .arms_b = {contact->arms_b[0], contact->arms_b[1]},
        .lever_a = contact->lever_a,
        .lever_b = contact->lever_b,
    };
}

// Whether they move so slowly that they can neither bounce nor meet at another feature.
static inline bool are_resting(const Step *step, const ContactSide *a, const ContactSide *b,
                               double thickness, double load) {
    Vec2 velocity = vec2_sub(a->solid.motion.path.velocity, b->solid.motion.path.velocity);
    double speed = vec2_taxicab(velocity) + solid_rim_speed(&a->solid) + solid_rim_speed(&b->solid);
    double pressure = load + RESTING_PRESSURE * step->gravity;
    return speed * step->dt < MOST_TRAVEL * thickness &&
           !rules_rebound_lives(greater(a->bounce, b->bounce) * speed, pressure, step->dt);
}

bool recycling_renew(const Step *step, const ContactSide *a, const ContactSide *b,
                     const ManifoldWarmStart *last, ManifoldContact *contact) {
    double thickness = lesser(a->solid.thickness, b->solid.thickness);
    double load = last->impulses[0] + last->impulses[1];
    if (((a->flags | b->flags) & (BODY_PENDING_FLAGS | BODY_ASLEEP | BODY_PUSHES)) ||
        a->rolling + b->rolling > 0 || !are_resting(step, a, b, thickness, load))
        return false;

    // A memo of zeros, which is none, fails the test of the turn's cosine.
    const ManifoldMemo *memo = &last->memo;
    Transform pose = relative_pose(a, b);
    Vec2 shift = vec2_sub(pose.position, (Vec2){memo->position[0], memo->position[1]});
    Vec2 turn = vec2_unrotate(pose.rotation, (Vec2){memo->rotation[0], memo->rotation[1]});
    double rim = turn.y * a->solid.reach;
    if (turn.x <= 0 || vec2_taxicab(shift) + fabs(rim) > MOST_SHIFT * thickness) return false;

    Vec2 local_normal = {memo->normal[0], memo->normal[1]};
    Vec2 normal = vec2_rotate(local_normal, b->solid.motion.rotation);
    *contact = contact_between(a, b, thickness);
    contact->nx = (float)normal.x;
    contact->ny = (float)normal.y;
    contact->lever_a = memo->lever_a;
    contact->lever_b = memo->lever_b;
    contact->tangent = last->tangent;
    for (int i = 0; i < 2; i++) {
        contact->gaps[i] =
            memo->gaps[i] + (float)(vec2_dot(shift, local_normal) + rim * memo->arms_a[i]);
        contact->arms_a[i] = memo->arms_a[i];
        contact->arms_b[i] = memo->arms_b[i];
        contact->impulses[i] = last->impulses[i];
    }
    return true;
}
