#include "assets/animation.h"

#include <stdlib.h>

void animation_free(Animation *animation) {
    for (size_t i = 0; i < animation->tags.count; i++) free(animation->tags.items[i].name);
    for (size_t i = 0; i < animation->layers.count; i++) free(animation->layers.items[i]);
    free(animation->durations.items);
    free(animation->tags.items);
    free((void *)animation->layers.items);
    *animation = (Animation){0};
}

uint32_t animation_step_count(const Animation *animation, const AnimationTag *tag) {
    if (!tag) return (uint32_t)animation->durations.count;

    // There and back shows neither end twice.
    uint32_t span = tag->last - tag->first;
    if (tag->bounces && span > 0) return tag->repeats ? tag->repeats * span + 1 : 2 * span;
    return (tag->repeats ? tag->repeats : 1) * (span + 1);
}

uint32_t animation_frame(const AnimationTag *tag, uint32_t step) {
    if (!tag) return step;

    uint32_t span = tag->last - tag->first;
    step %= tag->bounces && span > 0 ? 2 * span : span + 1;
    uint32_t along = step <= span ? step : 2 * span - step;
    return tag->reverses ? tag->last - along : tag->first + along;
}
