#include "render/gl/shaders.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_TEXTURE_UNIT = 8 };

// A uniform that a program declares and uses.
typedef struct ShaderSlot {
    char name[128];
    GLenum type;
    GLint length, location;
    bool is_array; // then the compiler may have cut its length to what is used
    float initial[DRAW_MAX_UNIFORM_VALUES];
} ShaderSlot;

typedef struct Variant {
    Program program;
    ARRAY(ShaderSlot) slots;
} Variant;

struct UserShader {
    char *path;
    char *good_source; // NULL until a version has compiled
    uint64_t latest;   // the hash of the source seen last, good or not
    uint64_t changes;  // so that a mistake is reported again if it is made again
    Variant variants[PROGRAM_USER_KIND_COUNT];
};

static void forget_programs(UserShader *user) {
    for (int kind = 0; kind < PROGRAM_USER_KIND_COUNT; kind++) {
        program_free(&user->variants[kind].program);
        free(user->variants[kind].slots.items);
        user->variants[kind] = (Variant){0};
    }
    free(user->good_source);
    user->good_source = NULL;
}

void shaders_free(Shaders *shaders) {
    for (int kind = 0; kind < PROGRAM_KIND_COUNT; kind++) program_free(&shaders->built_in[kind]);
    for (size_t i = 0; i < shaders->users.count; i++) {
        forget_programs(&shaders->users.items[i]);
        free(shaders->users.items[i].path);
    }
    free(shaders->users.items);
}

const Program *shaders_use(Shaders *shaders, ProgramKind kind) {
    Program *program = &shaders->built_in[kind];
    Failure failure;
    if (!program->id && !program_build(program, kind, NULL, NULL, &failure)) {
        problems_add(shaders->problems, 0, &failure);
        return NULL;
    }
    glUseProgram(program->id);
    return program;
}

static UserShader *user_at(Shaders *shaders, const char *path) {
    for (size_t i = 0; i < shaders->users.count; i++)
        if (strcmp(shaders->users.items[i].path, path) == 0) return &shaders->users.items[i];

    UserShader *user = ARRAY_PUSH(shaders->users);
    *user = (UserShader){.path = memory_copy_text(path)};
    return user;
}

// The numbers in one value of a type; 0 for a type that cannot be set from numbers.
static GLint components(GLenum type) {
    switch (type) {
    case GL_FLOAT:
    case GL_INT:
    case GL_BOOL: return 1;
    case GL_FLOAT_VEC2: return 2;
    case GL_FLOAT_VEC3: return 3;
    case GL_FLOAT_VEC4: return 4;
    default: return 0;
    }
}

// GL gives an array an element at a time, and their locations need not follow one another.
static void read_initial(GLuint program, ShaderSlot *slot) {
    GLint width = components(slot->type);
    if (width == 0) return;
    if (slot->length > DRAW_MAX_UNIFORM_VALUES / width)
        slot->length = DRAW_MAX_UNIFORM_VALUES / width;

    for (GLint i = 0; i < slot->length; i++) {
        char element[sizeof slot->name + 16];
        (void)snprintf(element, sizeof element, "%s[%d]", slot->name, i);
        GLint location = i == 0 ? slot->location : glGetUniformLocation(program, element);
        if (location >= 0) glGetUniformfv(program, location, slot->initial + (ptrdiff_t)i * width);
    }
}

static bool build_variant(Shaders *shaders, const UserShader *user, ProgramKind kind,
                          const char *source, Variant *variant) {
    Failure failure;
    if (!program_build(&variant->program, kind, user->path, source, &failure)) {
        problems_add(shaders->problems, user->changes, &failure);
        return false;
    }

    GLuint id = variant->program.id;
    GLint count = 0;
    glGetProgramiv(id, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        ShaderSlot slot = {0};
        glGetActiveUniform(id, i, sizeof slot.name, NULL, &slot.length, &slot.type, slot.name);
        slot.location = glGetUniformLocation(id, slot.name);

        // GL names an array by its first element, as "name[0]".
        slot.is_array = strchr(slot.name, '[') != NULL;
        slot.name[strcspn(slot.name, "[")] = '\0';

        read_initial(id, &slot);
        if (strncmp(slot.name, "engine_", 7) != 0) *ARRAY_PUSH(variant->slots) = slot;
    }
    return true;
}

static const Variant *current_variant(Shaders *shaders, const DrawShader *shader,
                                      ProgramKind kind) {
    UserShader *user = user_at(shaders, shader->path);
    uint64_t hash = hash_of(shader->source, strlen(shader->source));
    Variant *variant = &user->variants[kind];
    Variant fresh = {0};

    // A new version replaces the old only if it compiles.
    if (hash != user->latest) {
        user->latest = hash;
        user->changes++;
        if (build_variant(shaders, user, kind, shader->source, &fresh)) {
            forget_programs(user);
            user->good_source = memory_copy_text(shader->source);
            *variant = fresh;
        }
    }

    // The variants for other kinds are built when first wanted.
    if (!variant->program.id && user->good_source)
        build_variant(shaders, user, kind, user->good_source, variant);
    return variant->program.id ? variant : NULL;
}

const DrawUniform *shaders_find_uniform(const DrawList *list, const DrawShader *shader,
                                        const char *name) {
    for (uint32_t i = 0; i < shader->uniform_count; i++) {
        const DrawUniform *uniform = &list->uniforms.items[shader->first_uniform + i];
        if (strcmp(list->text.data + uniform->name, name) == 0) return uniform;
    }
    return NULL;
}

// What is not given goes back to its initial value, so that a frame never depends on those before
// it. False if what is given does not fit the type.
static bool set_numbers(const ShaderSlot *slot, const float *given, uint32_t count) {
    GLint width = components(slot->type);
    if (width == 0) return count == 0;

    GLint length = slot->length;
    float values[DRAW_MAX_UNIFORM_VALUES] = {0};
    memcpy(values, count ? given : slot->initial,
           (count ? count : (uint32_t)(length * width)) * sizeof *given);

    if (slot->type == GL_INT) {
        GLint integers[DRAW_MAX_UNIFORM_VALUES];
        for (GLint i = 0; i < length; i++) integers[i] = (GLint)fmax(-2e9, fmin(values[i], 2e9));
        glUniform1iv(slot->location, length, integers);
    } else if (width == 1) {
        glUniform1fv(slot->location, length, values);
    } else if (width == 2) {
        glUniform2fv(slot->location, length, values);
    } else if (width == 3) {
        glUniform3fv(slot->location, length, values);
    } else {
        glUniform4fv(slot->location, length, values);
    }

    return count % (uint32_t)width == 0 && (slot->is_array || count <= (uint32_t)width);
}

static bool set_sampler(Shaders *shaders, const ShaderSlot *slot, const DrawUniform *given,
                        GLint unit, bool pixel_art) {
    if (unit > LAST_TEXTURE_UNIT) return false;
    GLuint texture = given && given->image ? textures_get(shaders->textures, given->image)->id : 0;
    textures_bind(shaders->textures, unit, texture,
                  pixel_art ? SAMPLER_TILED_NEAREST : SAMPLER_TILED);
    glUniform1i(slot->location, unit);
    return !given || given->image;
}

const Program *shaders_use_user(Shaders *shaders, ProgramKind kind, const DrawList *list,
                                uint32_t shader, double time) {
    const DrawShader *wanted = &list->shaders.items[shader - 1];
    const Variant *variant = wanted->source ? current_variant(shaders, wanted, kind) : NULL;
    if (!variant) return shaders_use(shaders, kind);

    glUseProgram(variant->program.id);
    GLint unit = 0;
    for (size_t i = 0; i < variant->slots.count; i++) {
        const ShaderSlot *slot = &variant->slots.items[i];
        const DrawUniform *given = shaders_find_uniform(list, wanted, slot->name);
        uint32_t count = given ? given->count : 0;

        bool fits = true;
        if (strcmp(slot->name, "scene_time") == 0) {
            glUniform1f(slot->location, (float)time);
        } else if (strcmp(slot->name, "scene_size") == 0) {
            glUniform2f(slot->location, (float)list->width, (float)list->height);
        } else if (slot->type == GL_SAMPLER_2D) {
            fits = set_sampler(shaders, slot, given, ++unit, list->pixel_art);
        } else {
            fits = set_numbers(slot, count ? list->values.items + given->first : NULL, count) &&
                   !(given && given->image);
        }
        if (fits) continue;

        Failure failure;
        failure_set(&failure, "%s: the value given for the uniform '%s' does not fit its type",
                    wanted->path, slot->name);
        problems_add(shaders->problems, hash_of(wanted->source, strlen(wanted->source)), &failure);
    }
    return &variant->program;
}
