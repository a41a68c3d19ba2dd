// Motion between two ticks, for displays that show more frames than there are ticks.
//
// Bodies carry their previous place with them. Other commands have no identity, so each is matched
// with a command of the previous list that came from the same site and lies close by. One with no
// plausible match is shown where it is now.
#pragma once

#include "draw/draw.h"

typedef struct MotionGroup {
    uint64_t key;    // 0 for an empty slot
    uint32_t next;   // 1 + the index of its first command not yet matched, or 0
    int32_t surplus; // how many more commands it had than it has now
} MotionGroup;

// Zero is ready for motion_begin.
typedef struct Motion {
    const DrawList *list;
    const DrawList *previous; // NULL when commands are not interpolated
    double alpha;
    Camera camera;
    Vec2 rounding;            // in pixel art, how far the camera was moved to a whole pixel
    ARRAY(uint32_t) partners; // by command: 1 + the index of its match, or 0
    ARRAY(uint32_t) links;    // by previous command: 1 + the index of its group's next, or 0
    ARRAY(MotionGroup) groups;
    ARRAY(Vec2) points;
} Motion;

// One command as it stands between the ticks.
typedef struct Pose {
    DrawCommand command;
    Matrix transform;   // to the world, or to the screen in the HUD
    const Vec2 *points; // valid until the next motion_pose
} Pose;

void motion_free(Motion *motion);
// `previous` may be NULL. `alpha` runs from 0, the previous tick, to 1, this one.
void motion_begin(Motion *motion, const DrawList *list, const DrawList *previous, double alpha);
void motion_pose(Motion *motion, uint32_t command, Pose *pose);
Camera motion_camera(const DrawList *list, const DrawList *previous, double alpha);
// Goes the shorter way round.
double motion_angle(double from, double to, double alpha);

// A body that keeps pace with a rounded camera is moved with it, so that it does not shiver on the
// screen. Each axis counts by itself, since a runner may also be jumping.
static inline Vec2 motion_position(const Motion *motion, const DrawBody *body) {
    Vec2 position = vec2_lerp(body->previous, body->pos, motion->alpha);
    if (!motion->list->pixel_art) return position;

    Vec2 pace = motion->list->camera_step;
    Vec2 gain = vec2_sub(vec2_sub(body->pos, body->previous), pace);
    if (fabs(gain.x) < fabs(pace.x) / 2) position.x += motion->rounding.x;
    if (fabs(gain.y) < fabs(pace.y) / 2) position.y += motion->rounding.y;
    return position;
}
