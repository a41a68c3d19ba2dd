// OpenGL 3.3 core, or GLES 3.0 on the web. The renderer uses only what both have.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#define GLSL_VERSION "#version 300 es\nprecision highp float;\n"
#define GL_LARGEST_POINT_RANGE GL_ALIASED_POINT_SIZE_RANGE
static inline void gl_enable_point_size(void) {}
#else
#include <epoxy/gl.h>
#define GLSL_VERSION "#version 330 core\n"
#define GL_LARGEST_POINT_RANGE GL_POINT_SIZE_RANGE
static inline void gl_enable_point_size(void) {
    glEnable(GL_PROGRAM_POINT_SIZE);
}
#endif
