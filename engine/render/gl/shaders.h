// The programs in use: the built-in ones, and for each of a user's files its last good version.
#pragma once

#include "draw/draw.h"
#include "render/gl/program.h"
#include "render/gl/textures.h"

typedef struct UserShader UserShader;

// Zero, with `textures` and `problems` set, is ready.
typedef struct Shaders {
    Textures *textures;
    Problems *problems;
    Program built_in[PROGRAM_KIND_COUNT];
    ARRAY(UserShader) users;
} Shaders;

void shaders_free(Shaders *shaders);
// Makes a built-in program current. NULL if the driver cannot build it.
const Program *shaders_use(Shaders *shaders, ProgramKind kind);
// Makes one of a list's shaders current and sets its uniforms. One that has never compiled gives
// way to the built-in program.
const Program *shaders_use_user(Shaders *shaders, ProgramKind kind, const DrawList *list,
                                uint32_t shader, double time);
// NULL if the shader was not given that uniform.
const DrawUniform *shaders_find_uniform(const DrawList *list, const DrawShader *shader,
                                        const char *name);
