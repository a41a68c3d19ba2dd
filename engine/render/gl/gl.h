// OpenGL 3.3 core, or GLES 3.0 on the web. The renderer uses only what both have.
#pragma once

#include <stdbool.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
// Left to its defaults, a phone may give a fragment shader integers of 16 bits.
#define GLSL_VERSION                                                                               \
    "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
#define GL_LARGEST_POINT_RANGE GL_ALIASED_POINT_SIZE_RANGE
#define GL_WINDOW_FORMAT GL_RGBA
static inline void gl_enable_point_size(void) {}
// A browser keeps the picture in another process, out of reach, whatever draws it.
static inline bool gl_is_software(void) {
    return false;
}
#else
#include <epoxy/gl.h>
#define GLSL_VERSION "#version 330 core\n"
#define GL_LARGEST_POINT_RANGE GL_POINT_SIZE_RANGE
#define GL_WINDOW_FORMAT GL_BGRA
static inline void gl_enable_point_size(void) {
    glEnable(GL_PROGRAM_POINT_SIZE);
}
static inline bool gl_is_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}
#endif
