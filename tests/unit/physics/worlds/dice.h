// What ingredients are made with: random choices, and parts that suit the plan's scale.
#pragma once

#include "base/math/maths.h"
#include "plan.h"

// C leaves the order of arguments and initialisers open, so draw once in a statement.
double dice_between(Plan *plan, double low, double high);
// Each factor of ten is as likely as any other.
double dice_magnitude(Plan *plan, double low, double high);
int dice_count(Plan *plan, int low, int high);
bool dice_chance(Plan *plan, double probability);
// Of at most this length, evenly over the disc.
Vec2 dice_vector(Plan *plan, double length);
// Goes to and fro along both axes, at most `reach` from where it starts.
Drive dice_shake(Plan *plan, double reach);

// A body of the plan's sizes, masses and materials, at rest at the origin.
BodyDef dice_body(Plan *plan);
// Whether it overlaps no body or wall of the plan, and is within Plan.size of the origin.
bool dice_is_free(const Plan *plan, const BodyDef *def);
// Moves it to where it overlaps no body or wall of the plan. False if no such place was found.
bool dice_place(Plan *plan, BodyDef *def);

// These append to the plan. What does not fit takes the place of the last part.
PlannedBody *plan_add_body(Plan *plan, BodyDef def);
PlannedWall *plan_add_wall(Plan *plan, WallShape shape, const Vec2 *points, int count);
PlannedJoint *plan_add_joint(Plan *plan, JointType type, int a, int b);
