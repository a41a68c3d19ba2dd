// GL programs, built from the embedded shaders/ folder and from a user's source.
#pragma once

#include "base/failure.h"
#include "render/gl/gl.h"

// The first four can take a user's shader.
typedef enum ProgramKind {
    PROGRAM_SHAPE,
    PROGRAM_IMAGE,
    PROGRAM_SCREEN,
    PROGRAM_LAYER,
    PROGRAM_LIGHT,
    PROGRAM_GLOW,
    PROGRAM_DOT,
    PROGRAM_BLUR,
    PROGRAM_BLOOM,
    PROGRAM_KIND_COUNT
} ProgramKind;

enum { PROGRAM_USER_KIND_COUNT = PROGRAM_LAYER + 1 };

// Zero is no program. Its sampler engine_picture reads unit 0, and engine_highlights unit 1.
typedef struct Program {
    GLuint id;
    GLint view, settings; // the locations of engine_view and engine_settings
} Program;

// `source` is a user's, or NULL. A failure begins with `path` and the line in that source.
bool program_build(Program *program, ProgramKind kind, const char *path, const char *source,
                   Failure *failure);
void program_free(Program *program);
// Puts the first error of a driver's log as "path:line: message".
void program_explain(const char *log, const char *path, Failure *failure);
