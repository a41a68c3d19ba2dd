// What can be told of a scene's shader without GL: that it looks like one, and its uniforms.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"

enum { GLSL_SIZE_LIMIT = 256 << 10, GLSL_UNIFORM_LIMIT = 256, GLSL_NAME_LIMIT = 100 };

typedef struct GlslUniform {
    char name[GLSL_NAME_LIMIT + 1];
    bool is_sampler;
    bool is_vec3; // takes a colour without its alpha
} GlslUniform;

typedef struct Glsl {
    const Blob *blob;
    ARRAY(GlslUniform) uniforms;
    bool warned; // the author has been told of a value that no uniform takes
} Glsl;

// NULL, with a failure that names the file, unless it is text that mentions `effect`.
Glsl *glsl_open(const Blob *blob, Failure *failure);
void glsl_close(Glsl *glsl);
