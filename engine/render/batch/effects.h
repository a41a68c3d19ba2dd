// Passes over the whole picture: a user's shader, the bloom, and the enlarging of pixel art.
#pragma once

#include "render/batch/target.h"

enum { BLOOM_LEVELS = 4 };

// Zero is ready.
typedef struct Effects {
    Target levels[BLOOM_LEVELS];
} Effects;

void effects_free(Effects *effects);
// Copies `from` to `to` through one of the shaders of the batch's list, or with 0, enlarges it.
// The batch is left on `to`.
void effects_apply(Effects *effects, Batch *batch, uint32_t shader, const Target *from, Surface to);
