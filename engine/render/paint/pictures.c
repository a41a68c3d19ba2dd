// Sprites, tiles and text.
#include "render/paint/painter.h"

// Larger text is stretched from glyphs of this many pixels.
enum { LARGEST_GLYPH = 384 };
// Smaller text is placed to a fraction of a pixel, since rounding would show as uneven spacing.
enum { LARGEST_SHIFTED_GLYPH = 48 };

// `quad` maps the unit square to pixels. `frame` is in texels, of a texture of `size`.
static Vertex *paint_quad(Painter *painter, const Matrix *quad, DrawRect frame, Vec2 size,
                          Color tint) {
    float u[2] = {(float)(frame.x / size.x), (float)((frame.x + frame.width) / size.x)};
    float v[2] = {(float)(frame.y / size.y), (float)((frame.y + frame.height) / size.y)};

    // Sampling stays half a texel inside the frame, so that its neighbours do not bleed in.
    float inset_u = (float)(fmin(frame.width, 1) / 2 / size.x);
    float inset_v = (float)(fmin(frame.height, 1) / 2 / size.y);

    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) {
        int column = i % 2;
        int row = i / 2;
        Vec2 at = matrix_point(quad, (Vec2){column, row});
        vertex[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = tint,
            .shape = {u[0] + inset_u, v[0] + inset_v, u[1] - inset_u, v[1] - inset_v},
            .uv = {u[column], v[row]},
        };
    }
    return vertex;
}

static bool sees_quad(const Painter *painter, const Matrix *quad) {
    double reach = fmax(fabs(quad->x_axis.x) + fabs(quad->y_axis.x),
                        fabs(quad->x_axis.y) + fabs(quad->y_axis.y));
    return painter_sees(painter, matrix_point(quad, (Vec2){0.5, 0.5}), reach / 2);
}

bool painter_use_image(Painter *painter, const Image *image, bool sharp, double magnification) {
    Batch *batch = painter->batch;
    const Texture *texture = textures_get(batch->shaders->textures, image);
    if (!texture->id) return false;

    // Copied, since drawing the batch can load a shader's textures, which moves this one.
    GLuint id = texture->id;
    Bitmap texels = texture->texels;

    // One draw call has one sampler.
    bool was_sharp = batch->sampler == SAMPLER_NEAREST;
    if (sharp != was_sharp && batch->texture == id) batch_flush(batch);
    batch_use(batch, PROGRAM_IMAGE, id);
    batch->texels = texels;

    // At under half its size each way, bilinear filtering would skip texels, so use mipmaps.
    if (sharp) {
        batch->sampler = SAMPLER_NEAREST;
    } else if (magnification < 0.25) {
        batch->sampler = SAMPLER_SHRUNK;
        textures_need_mipmaps(batch->shaders->textures, image);
    }
    return true;
}

static void paint_image(Painter *painter, const Image *image, DrawRect frame, const Matrix *quad,
                        bool sharp, Color tint) {
    double area = fabs(vec2_cross(quad->x_axis, quad->y_axis));
    if (!painter_use_image(painter, image, sharp, area / (frame.width * frame.height))) return;

    Vec2 image_size = {image->width, image->height};
    Vertex *vertices = paint_quad(painter, quad, frame, image_size, tint);

    // shaders/image.frag keeps a frame that is marked so clear of its neighbours.
    bool is_frame = frame.width < image_size.x || frame.height < image_size.y;
    for (int i = 0; is_frame && !sharp && i < 4; i++) vertices[i].local[1] = -1;
}

void paint_sprite(Painter *painter, const DrawSprite *sprite, const Matrix *place, Color tint) {
    Vec2 size = {sprite->frame.width * sprite->scale.x, sprite->frame.height * sprite->scale.y};
    Matrix quad = {
        .x_axis = {size.x, 0},
        .y_axis = {0, size.y},
        .origin = {-size.x * (0.5 + sprite->pivot.x), -size.y * (0.5 + sprite->pivot.y)},
    };

    quad = matrix_multiply(place, &quad);
    quad = matrix_multiply(&painter->matrix, &quad);
    if (!sees_quad(painter, &quad)) return;

    bool sharp = painter->batch->list->pixel_art || sprite->pixel_art;
    if (sharp) quad.origin = whole_pixel(quad.origin);
    paint_image(painter, sprite->image, sprite->frame, &quad, sharp, tint);
}

// Its edges are hard: two smooth ones side by side would let the background through.
static void paint_patch(Painter *painter, const Matrix *quad, Color color) {
    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) {
        int column = i % 2;
        int row = i / 2;
        Vec2 at = matrix_point(quad, (Vec2){column, row});
        vertex[i] =
            (Vertex){.x = (float)at.x, .y = (float)at.y, .color = color, .shape = {2, 2, 0, 4}};
    }
}

// Moves each corner of an upright quad to a whole pixel, where its neighbours' corners go too.
static void snap_corners(Matrix *quad) {
    if (quad->x_axis.x * quad->x_axis.y != 0 || quad->y_axis.x * quad->y_axis.y != 0) return;

    Vec2 origin = whole_pixel(quad->origin);
    quad->x_axis = vec2_sub(whole_pixel(vec2_add(quad->origin, quad->x_axis)), origin);
    quad->y_axis = vec2_sub(whole_pixel(vec2_add(quad->origin, quad->y_axis)), origin);
    quad->origin = origin;
}

void paint_tiles(Painter *painter, const DrawCommand *command) {
    const DrawList *list = painter->motion.list;
    const DrawTile *tiles = list->tiles.items + command->first;
    for (const DrawTile *tile = tiles; tile < tiles + command->count; tile++) {
        Matrix quad = matrix_multiply(&painter->matrix, &tile->place);
        if (!sees_quad(painter, &quad)) continue;

        bool sharp = list->pixel_art || tile->pixel_art;
        if (sharp) snap_corners(&quad);
        if (tile->image)
            paint_image(painter, tile->image, tile->frame, &quad, sharp, tile->color);
        else
            paint_patch(painter, &quad, tile->color);
    }
}

typedef struct Typesetter {
    Painter *painter;
    const DrawCommand *command;
    Matrix texel; // one texel of a glyph, in pixels
    double em;    // in pixels
    int size;     // as the atlas counts it
    bool upright; // texels are pixels
    bool shifted; // glyphs are placed to a fraction of a pixel
    Matrix block; // the whole text's unit square, in pixels; only under a user's shader
} Typesetter;

// Gives a glyph's vertices their place in the whole text, which a user's shader sees as its uv.
// shaders/image.frag tells such a place from a sprite's zero by the mark that is added to it.
static void place_in_block(const Matrix *block, Vertex *quad) {
    const double mark = 64;
    if (vec2_cross(block->x_axis, block->y_axis) == 0) return;

    for (Vertex *vertex = quad; vertex < quad + 4; vertex++) {
        Vec2 offset = vec2_sub((Vec2){vertex->x, vertex->y}, block->origin);
        Vec2 place = in_axes(offset, block->x_axis, block->y_axis);
        vertex->local[0] = (float)(mark + place.x);
        vertex->local[1] = (float)(mark + place.y);
    }
}

static void paint_glyph(void *context, Glyph glyph, Vec2 origin) {
    const Typesetter *setter = context;
    Painter *painter = setter->painter;
    Vec2 at = matrix_point(&painter->matrix, vec2_add(setter->command->pos, origin));
    if (!painter_sees(painter, at, 3 * setter->em)) return;

    // Upright glyphs lie on whole pixels. The fraction left over is rasterised into them.
    int shift = 0;
    if (setter->upright) {
        double steps = setter->shifted ? ATLAS_STEPS : 1;
        double x = floor(at.x * steps + 0.5) / steps;
        at = (Vec2){floor(x), whole_pixel(at).y};
        shift = (int)((x - at.x) * ATLAS_STEPS);
    }

    // When the atlas is full, draw what refers to it and start it afresh.
    const AtlasGlyph *found = atlas_get(&painter->atlas, glyph, setter->size, shift);
    if (!found) {
        batch_flush(painter->batch);
        atlas_clear(&painter->atlas);
        found = atlas_get(&painter->atlas, glyph, setter->size, shift);
    }
    if (found->width == 0) return;

    Vec2 bearing = matrix_direction(&setter->texel, (Vec2){found->left, found->top});
    Matrix quad = {
        .x_axis = vec2_scale(setter->texel.x_axis, found->width),
        .y_axis = vec2_scale(setter->texel.y_axis, found->height),
        .origin = vec2_add(at, bearing),
    };
    DrawRect frame = {.x = found->x, .y = found->y, .width = found->width, .height = found->height};
    Vec2 atlas_size = {ATLAS_SIDE, ATLAS_SIDE};

    batch_use(painter->batch, PROGRAM_IMAGE, painter->atlas.texture);
    Vertex *vertices = paint_quad(painter, &quad, frame, atlas_size, setter->command->color);
    place_in_block(&setter->block, vertices);
}

void paint_text(Painter *painter, const DrawCommand *command) {
    const DrawList *list = painter->motion.list;
    const DrawText *text = &list->texts.items[command->detail];
    const Matrix *matrix = &painter->matrix;
    double em = text->size * longest_axis(matrix);
    if (!(em >= 1)) return;

    // Sizes are rounded, so that a zoom does not fill the atlas with near copies.
    double raster_em = em < LARGEST_SHIFTED_GLYPH ? round(em * ATLAS_STEPS) / ATLAS_STEPS
                                                  : fmin(round(em), LARGEST_GLYPH);
    bool upright = painter->round && matrix->x_axis.y == 0 && matrix->x_axis.x > 0 &&
                   matrix->y_axis.y > 0 && em <= LARGEST_GLYPH;
    Typesetter setter = {
        .painter = painter,
        .command = command,
        .texel = MATRIX_IDENTITY,
        .em = em,
        .size = (int)(raster_em * ATLAS_STEPS),
        .upright = upright,
        .shifted = em < LARGEST_SHIFTED_GLYPH && !list->pixel_art,
    };
    if (!setter.upright) {
        setter.texel.x_axis = vec2_scale(matrix->x_axis, text->size / raster_em);
        setter.texel.y_axis = vec2_scale(matrix->y_axis, text->size / raster_em);
    }

    TextStyle style = {
        .font = text->font,
        .size = text->size,
        .width = text->width,
        .line_height = text->line_height,
        .anchor = text->anchor,
    };
    const char *bytes = list->text.data + command->first;
    if (painter->batch->style.shader) {
        Vec2 size = text_measure(&style, bytes, command->count);
        Vec2 anchor = {size.x * text->anchor.x, size.y * text->anchor.y};
        Matrix block = {
            .x_axis = {size.x, 0},
            .y_axis = {0, size.y},
            .origin = vec2_sub(command->pos, anchor),
        };
        setter.block = matrix_multiply(matrix, &block);
    }

    text_layout(&style, bytes, command->count, paint_glyph, &setter);
}
