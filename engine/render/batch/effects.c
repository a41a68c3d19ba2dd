#include "render/batch/effects.h"

#include "base/math/maths.h"

// The bloom is worked out at this many pixels on the shorter side, so it looks the same at any
// size.
#define BLOOM_SIDE 180.0

void effects_free(Effects *effects) {
    for (int i = 0; i < BLOOM_LEVELS; i++) target_free(&effects->levels[i]);
}

static void begin_pass(Batch *batch, Surface to) {
    batch_begin(batch, to, batch->list, batch->time);
}

static void cover(Batch *batch, const Program *program, const Target *from, bool blended) {
    textures_bind(batch->shaders->textures, 0, from->texture, SAMPLER_SMOOTH);
    batch_cover(batch, program, blended);
}

// One pass of the bloom, which keeps only what is brighter than `threshold`. `spread` is the blur's
// reach in the pixels of `to`, and `share` is how much of what is there it replaces.
static void blur(Batch *batch, const Target *from, Surface to, double spread, double threshold,
                 double share) {
    begin_pass(batch, to);
    const Program *program = shaders_use(batch->shaders, PROGRAM_BLUR);
    if (!program) return;

    float spread_u = (float)(spread / to.box.width);
    float spread_v = (float)(spread / to.box.height);
    glUniform4f(program->settings, spread_u, spread_v, (float)threshold, (float)share);
    cover(batch, program, from, true);
}

static double setting(const DrawList *list, const DrawShader *shader, const char *name,
                      double otherwise) {
    const DrawUniform *uniform = shaders_find_uniform(list, shader, name);
    return uniform && uniform->count ? list->values.items[uniform->first] : otherwise;
}

static void bloom(Effects *effects, Batch *batch, const DrawShader *shader, const Target *from,
                  Surface to) {
    double threshold = maths_clamp(setting(batch->list, shader, "threshold", 0.4), 0, 0.99);
    double strength = fmax(setting(batch->list, shader, "strength", 1), 0);

    // A chain of targets, each half the size of the one before.
    Target *levels = effects->levels;
    Surface surfaces[BLOOM_LEVELS];
    double first_scale = fmin(BLOOM_SIDE / fmin(from->width, from->height), 1);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        double scale = first_scale / (1 << i);
        int width = (int)ceil(from->width * scale);
        int height = (int)ceil(from->height * scale);
        surfaces[i] = target_prepare(&levels[i], width, height);
    }

    // Shrink the highlights a level at a time, then blend each level into the one above it.
    blur(batch, from, surfaces[0], 0.25, threshold, 1);
    for (int i = 1; i < BLOOM_LEVELS; i++) blur(batch, &levels[i - 1], surfaces[i], 0.5, 0, 1);
    for (int i = BLOOM_LEVELS - 1; i > 0; i--)
        blur(batch, &levels[i], surfaces[i - 1], 1.2, 0, 0.7);

    // Add the result to the picture.
    begin_pass(batch, to);
    const Program *program = shaders_use(batch->shaders, PROGRAM_BLOOM);
    if (!program) return;
    glUniform4f(program->settings, (float)(2.5 * strength), 0, 0, 0);
    textures_bind(batch->shaders->textures, 1, levels[0].texture, SAMPLER_SMOOTH);
    cover(batch, program, from, false);
}

void effects_apply(Effects *effects, Batch *batch, uint32_t shader, const Target *from,
                   Surface to) {
    // The bloom is the one shader that has no source.
    const DrawShader *given = shader ? &batch->list->shaders.items[shader - 1] : NULL;
    if (given && !given->source) {
        bloom(effects, batch, given, from, to);
        return;
    }

    begin_pass(batch, to);
    const Program *program =
        shader ? shaders_use_user(batch->shaders, PROGRAM_SCREEN, batch->list, shader, batch->time)
               : shaders_use(batch->shaders, PROGRAM_SCREEN);
    cover(batch, program, from, false);
}
