// What the tests of shapes and their joints add to the lab.
#pragma once

#include "lab.h"

#define DEGREE (MATHS_PI / 180)

// With no bounce.
BodyDef block_at(double x, double y);
// These give `def` the shape.
BodyId lab_add_box(Lab *lab, BodyDef def, double width, double height);
BodyId lab_add_capsule(Lab *lab, BodyDef def, double length, double radius);
BodyId lab_add_polygon(Lab *lab, BodyDef def, const Vec2 *points, size_t count);
// A floor whose top is at y = 0.
WallId lab_floor(Lab *lab);

// A joint at a point. A null body is the world.
JointDef joint_at(JointType type, BodyId a, BodyId b, Vec2 point);
JointId lab_add_joint(Lab *lab, JointDef def);
// How far apart its two ends are.
double lab_joint_gap(const Lab *lab, JointId joint);

// About the origin.
double lab_angular_momentum(const Lab *lab);
bool lab_all_asleep(const Lab *lab);
// The deepest that any body is in anything.
double lab_deepest(const Lab *lab);
// Runs so many steps, and returns the furthest that any body then is from where it was.
double lab_run_and_measure_drift(Lab *lab, int steps);
