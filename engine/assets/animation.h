// The frames, tags and layers of a picture that has them, as an Aseprite file does.
#pragma once

#include "base/buffer.h"

typedef struct AnimationTag {
    char *name;
    uint32_t first, last; // frames, from 0
    bool reverses;        // it starts from the last
    bool bounces;         // it goes there and back
    uint32_t repeats;     // how often it plays, each way counting as one; 0 is for ever
} AnimationTag;

// The frames lie in rows, on one sheet. Zero is an empty one.
typedef struct Animation {
    int width, height; // of a frame
    uint32_t columns;
    ARRAY(double) durations; // of each frame, in seconds
    ARRAY(AnimationTag) tags;
    ARRAY(char *) layers; // their names
} Animation;

void animation_free(Animation *animation);
// The steps in all a tag's repeats, or in one round if they never end, and the frame that each
// shows. NULL stands for all the frames.
uint32_t animation_step_count(const Animation *animation, const AnimationTag *tag);
uint32_t animation_frame(const AnimationTag *tag, uint32_t step);
