// Scans a shader just far enough to find its uniforms.
#include "assets/glsl.h"

#include <stdlib.h>
#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// A word, or one other character. It is empty at the end of the source.
typedef struct GlslToken {
    const char *start;
    size_t size;
} GlslToken;

static GlslToken token_after(GlslToken token) {
    const char *at = token.start + token.size;
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\r\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            size_t size = strspn(at, WORD_LETTERS);
            if (size == 0 && *at != '\0') size = 1;
            return (GlslToken){.start = at, .size = size};
        }
    }
}

static bool reads(GlslToken token, const char *text) {
    return token.size == strlen(text) && memcmp(token.start, text, token.size) == 0;
}

// Reads from the word `uniform` to the end of its declaration, and returns the last token.
static GlslToken read_declaration(Glsl *glsl, GlslToken token) {
    GlslToken type = token_after(token);
    if (reads(type, "lowp") || reads(type, "mediump") || reads(type, "highp"))
        type = token_after(type);

    // A name follows the type, and each comma that is outside brackets.
    bool wants_name = true;
    int depth = 0;
    for (token = token_after(type); token.size && !reads(token, ";"); token = token_after(token)) {
        if (reads(token, "(") || reads(token, "[")) depth++;
        if (reads(token, ")") || reads(token, "]")) depth--;
        if (depth != 0 || reads(token, "]")) continue;

        if (wants_name && token.size <= GLSL_NAME_LIMIT) {
            GlslUniform *uniform = ARRAY_PUSH(glsl->uniforms);
            *uniform = (GlslUniform){.is_sampler = reads(type, "sampler2D"),
                                     .is_vec3 = reads(type, "vec3")};
            memcpy(uniform->name, token.start, token.size);
        }
        wants_name = reads(token, ",");
    }
    return token;
}

static bool read_source(Glsl *glsl, Failure *failure) {
    const Blob *blob = glsl->blob;
    if (blob->size > GLSL_SIZE_LIMIT)
        return failure_set(failure, "%s is too long; a shader can be at most %d KB", blob->path,
                           GLSL_SIZE_LIMIT >> 10);
    if (memchr(blob->data, '\0', blob->size))
        return failure_set(failure, "%s is UTF-16 or not text; save it as UTF-8", blob->path);
    if (!strstr(blob->data, "effect"))
        return failure_set(failure, "%s must define 'vec4 effect(vec2 uv)'", blob->path);

    for (GlslToken token = token_after((GlslToken){.start = blob->data}); token.size;
         token = token_after(token)) {
        if (reads(token, "#") && reads(token_after(token), "version"))
            return failure_set(
                failure, "%s must leave out its #version line, which the engine adds", blob->path);
        if (reads(token, "uniform")) token = read_declaration(glsl, token);
    }

    if (glsl->uniforms.count > GLSL_UNIFORM_LIMIT)
        return failure_set(failure, "%s has more than %d uniforms", blob->path, GLSL_UNIFORM_LIMIT);
    return true;
}

Glsl *glsl_open(const Blob *blob, Failure *failure) {
    Glsl *glsl = memory_zeroed(sizeof *glsl);
    glsl->blob = blob;
    if (read_source(glsl, failure)) return glsl;

    glsl_close(glsl);
    return NULL;
}

void glsl_close(Glsl *glsl) {
    if (glsl) free(glsl->uniforms.items);
    free(glsl);
}
