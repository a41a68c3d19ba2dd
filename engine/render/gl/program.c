#include "render/gl/program.h"

#include "base/embedded.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const EmbeddedFile embedded_shaders[];

static const struct {
    const char *vertex, *fragment;
} files[PROGRAM_KIND_COUNT] = {
    [PROGRAM_SHAPE] = {"mesh.vert", "shape.frag"},
    [PROGRAM_IMAGE] = {"mesh.vert", "image.frag"},
    [PROGRAM_SCREEN] = {"screen.vert", "screen.frag"},
    [PROGRAM_LAYER] = {"screen.vert", "layer.frag"},
    [PROGRAM_LIGHT] = {"mesh.vert", "light.frag"},
    [PROGRAM_GLOW] = {"mesh.vert", "glow.frag"},
    [PROGRAM_DOT] = {"dot.vert", "dot.frag"},
    [PROGRAM_BLUR] = {"screen.vert", "blur.frag"},
    [PROGRAM_BLOOM] = {"screen.vert", "bloom.frag"},
};

// Skips ": error C0000: " and its variations.
static const char *skip_label(const char *text) {
    text += strspn(text, ": ");
    if (strncmp(text, "error", 5) == 0 && strcspn(text, ":") < 16) text += strcspn(text, ":");
    return text + strspn(text, ": ");
}

// Drivers write "0:12(5): error: text", "ERROR: 0:12: text" or "0(12) : error C0000: text".
void program_explain(const char *log, const char *path, Failure *failure) {
    // Find the start of the first line that tells of an error.
    const char *line = log;
    while (*line && strncasecmp(line, "error", 5) != 0) line++;
    if (!*line) line = log;
    while (line > log && line[-1] != '\n') line--;
    if (strncmp(line, "ERROR: ", 7) == 0) line += 7;

    if (isdigit((unsigned char)line[0]) && (line[1] == ':' || line[1] == '(')) {
        char *rest;
        long number = strtol(line + 2, &rest, 10);
        const char *text = skip_label(rest + strspn(rest, "(0123456789)"));
        failure_set(failure, "%s:%ld: %.*s", path, number, (int)strcspn(text, "\n"), text);
    } else {
        const char *text = skip_label(line);
        failure_set(failure, "%s: %.*s", path, (int)strcspn(text, "\n"), text);
    }
}

static const char *embedded(const char *name) {
    return embedded_find(embedded_shaders, name)->data;
}

static bool attach(GLuint program, GLenum stage, const char *const *parts, GLsizei count,
                   const char *path, Failure *failure) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[4096] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        program_explain(log, path, failure);
    }

    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, const char *path, Failure *failure) {
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return true;

    char log[4096] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (strstr(log, "effect"))
        return failure_set(failure, "%s:1: a shader must define 'vec4 effect(vec2 uv)'", path);
    program_explain(log, path, failure);
    return false;
}

bool program_build(Program *program, ProgramKind kind, const char *path, const char *source,
                   Failure *failure) {
    if (!source) path = files[kind].fragment;
    if (source && strncmp(source, "\xEF\xBB\xBF", 3) == 0) source += 3;

    // The user's source goes last, after "#line 1", so that errors carry its own line numbers.
    const char *vertex[] = {GLSL_VERSION, embedded(files[kind].vertex)};
    const char *fragment[] = {GLSL_VERSION, source ? embedded("user.glsl") : "",
                              embedded(files[kind].fragment), "#line 1\n", source ? source : ""};

    GLuint id = glCreateProgram();
    if (!attach(id, GL_VERTEX_SHADER, vertex, COUNT_OF(vertex), files[kind].vertex, failure) ||
        !attach(id, GL_FRAGMENT_SHADER, fragment, COUNT_OF(fragment), path, failure) ||
        !link_program(id, path, failure)) {
        glDeleteProgram(id);
        return false;
    }

    *program = (Program){
        .id = id,
        .view = glGetUniformLocation(id, "engine_view"),
        .settings = glGetUniformLocation(id, "engine_settings"),
    };

    glUseProgram(id);
    glUniform1i(glGetUniformLocation(id, "engine_highlights"), 1);
    return true;
}

void program_free(Program *program) {
    if (program->id) glDeleteProgram(program->id);
    *program = (Program){0};
}
