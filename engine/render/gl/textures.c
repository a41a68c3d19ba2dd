#include "render/gl/textures.h"

#include <stdlib.h>
#include <string.h>

// Beyond this many bytes, textures that have not been drawn for a while are given up.
enum { BUDGET = 256 << 20, IDLE_FRAMES = 120 };
enum { MOST_KEPT_BYTES = 16 << 20 };

static void texture_free(Texture *texture) {
    glDeleteTextures(1, &texture->id);
    free(texture->texels.pixels);
}

void textures_free(Textures *textures) {
    for (size_t i = 0; i < textures->items.count; i++) texture_free(&textures->items.items[i]);
    free(textures->items.items);
    free((void *)textures->canvases.items);
    glDeleteSamplers(SAMPLER_COUNT, textures->samplers);
}

GLuint texture_create(int width, int height, const void *pixels) {
    GLuint id;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return id;
}

int texture_largest_side(void) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    return side;
}

static bool upload(Texture *texture, const Image *image, bool keep, Failure *failure) {
    int largest = texture_largest_side();
    if (image->width > largest || image->height > largest)
        return failure_set(failure,
                           "%s is %dx%d pixels, and this graphics driver allows at most %dx%d",
                           image->blob->path, image->width, image->height, largest, largest);

    Bitmap bitmap;
    if (!image_pixels(image, &bitmap, failure)) return false;

    // Premultiply by alpha.
    size_t size = (size_t)bitmap.width * (size_t)bitmap.height * 4;
    for (uint8_t *pixel = bitmap.pixels; pixel < bitmap.pixels + size; pixel += 4)
        for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);

    texture->id = texture_create(bitmap.width, bitmap.height, bitmap.pixels);
    texture->bytes = size;
    glGenerateMipmap(GL_TEXTURE_2D);

    // The raster's bilinear filter reads one row and one texel past the end.
    if (keep && size <= MOST_KEPT_BYTES) {
        size_t spare = ((size_t)bitmap.width + 1) * 4;
        texture->texels = (Bitmap){
            .width = bitmap.width,
            .height = bitmap.height,
            .pixels = memory_resize(bitmap.pixels, size + spare),
        };
        memset(texture->texels.pixels + size, 0, spare);
    } else {
        free(bitmap.pixels);
    }
    return true;
}

// One that cannot be made is kept too, so that it is tried only once.
static void insert(Textures *textures, size_t index, const Image *image) {
    Failure failure;
    Texture made = {.key = image->key};
    if (!upload(&made, image, textures->software, &failure))
        problems_add(textures->problems, image->key, &failure);

    size_t later = textures->items.count - index;
    (void)ARRAY_PUSH(textures->items);
    Texture *place = &textures->items.items[index];
    memmove(place + 1, place, later * sizeof *place);
    *place = made;
}

// NULL if there was no room for it.
static Texture *find_canvas(const Textures *textures, const Image *image) {
    for (size_t i = textures->canvases.count; i-- > 0;)
        if (textures->canvases.items[i]->key == image->key) return textures->canvases.items[i];
    return NULL;
}

void textures_need_mipmaps(Textures *textures, const Image *image) {
    Texture *texture = image->painting ? find_canvas(textures, image) : NULL;
    if (!texture || !texture->lacks_mipmaps) return;

    glBindTexture(GL_TEXTURE_2D, texture->id);
    glGenerateMipmap(GL_TEXTURE_2D);
    texture->lacks_mipmaps = false;
}

const Texture *textures_get(Textures *textures, const Image *image) {
    if (image->painting) {
        static const Texture NONE = {0};
        const Texture *canvas = find_canvas(textures, image);
        return canvas ? canvas : &NONE;
    }

    size_t index = ARRAY_LOWER_BOUND(textures->items, key, image->key);
    bool exists = index < textures->items.count && textures->items.items[index].key == image->key;
    if (!exists) insert(textures, index, image);

    Texture *texture = &textures->items.items[index];
    texture->last_used = textures->frame;
    return texture;
}

static GLuint create_sampler(Sampler sampler) {
    GLint filter =
        sampler == SAMPLER_NEAREST || sampler == SAMPLER_TILED_NEAREST ? GL_NEAREST : GL_LINEAR;
    GLint wrap = sampler >= SAMPLER_TILED ? GL_REPEAT : GL_CLAMP_TO_EDGE;

    GLuint id;
    glGenSamplers(1, &id);
    glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER,
                        sampler == SAMPLER_SHRUNK ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_T, wrap);
    return id;
}

void textures_bind(Textures *textures, int unit, GLuint texture, Sampler sampler) {
    if (!textures->samplers[sampler]) textures->samplers[sampler] = create_sampler(sampler);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler((GLuint)unit, textures->samplers[sampler]);
    glActiveTexture(GL_TEXTURE0);
}

void textures_end_frame(Textures *textures) {
    uint64_t total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < textures->items.count; i++) total += textures->items.items[i].bytes;

    for (size_t i = 0; i < textures->items.count; i++) {
        Texture texture = textures->items.items[i];
        if (total > BUDGET && textures->frame - texture.last_used > IDLE_FRAMES) {
            total -= texture.bytes;
            texture_free(&texture);
        } else {
            textures->items.items[kept++] = texture;
        }
    }

    textures->items.count = kept;
    textures->frame++;
}
