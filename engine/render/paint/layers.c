// Layers: commands that are drawn on a transparent target, which is then laid over the surface.
#include "render/paint/painter.h"

void paint_target(Painter *painter, const Target *target, double opacity) {
    Batch *batch = painter->batch;
    uint32_t shader = batch->style.shader;
    const Program *program =
        shader ? shaders_use_user(batch->shaders, PROGRAM_LAYER, batch->list, shader, batch->time)
               : shaders_use(batch->shaders, PROGRAM_LAYER);
    if (!program) return;

    Letterbox box = batch->surface.box;
    bool is_one_to_one = !shader && target->width == box.width && target->height == box.height;
    glUniform4f(program->settings, (float)opacity, 0, 0, 0);
    textures_bind(batch->shaders->textures, 0, target->texture,
                  is_one_to_one ? SAMPLER_NEAREST : SAMPLER_SMOOTH);
    batch_cover(batch, program, true);
}

// Directs the batch to a layer, of which only what was used last time needs clearing.
static void begin_layer(Batch *batch, Layer *layer) {
    Letterbox box = batch->surface.box;
    if (layer->target.width != box.width || layer->target.height != box.height)
        layer->touched = (Touched){0, 0, (float)box.width, (float)box.height};

    batch_end(batch);
    Surface surface = target_prepare(&layer->target, box.width, box.height);
    surface.touched = &layer->touched;
    batch_begin(batch, surface, batch->list, batch->time);
    batch_erase(batch, batch_area_of(batch, layer->touched));
    layer->touched = TOUCHED_NOTHING;
}

// Where the layer can show. A shader may paint where nothing was drawn.
static Touched shown_part(const Layer *layer, BatchStyle style) {
    Letterbox clip = style.clip;
    Touched part = {(float)clip.x, (float)clip.y, (float)(clip.x + clip.width),
                    (float)(clip.y + clip.height)};
    if (style.shader) return part;

    return (Touched){
        .left = fmaxf(part.left, layer->touched.left),
        .top = fmaxf(part.top, layer->touched.top),
        .right = fminf(part.right, layer->touched.right),
        .bottom = fminf(part.bottom, layer->touched.bottom),
    };
}

// The painter's state on one side of a layer means nothing on the other.
static void cross_layer(Painter *painter, Layer *layer) {
    Seams seams = painter->seams;
    painter->seams = layer->seams;
    layer->seams = seams;
    painter->pen = NULL;
}

void paint_layer(Painter *painter, const DrawCommand *command) {
    Batch *batch = painter->batch;
    Surface outer = batch->surface;
    BatchStyle style = batch->style;
    if (command->radius == 0) return;

    Layer *layer = &painter->layers[painter->layer_depth++];
    begin_layer(batch, layer);
    cross_layer(painter, layer);
    paint_planes(painter, command->detail, DRAW_PLANE_SKY, DRAW_PLANE_HUD);
    cross_layer(painter, layer);
    painter->layer_depth--;

    batch_begin(batch, outer, batch->list, batch->time);
    Touched part = shown_part(layer, style);
    style.clip = batch_area_of(batch, part);
    if (style.clip.width == 0 || style.clip.height == 0) return;

    batch_style(batch, style);
    paint_target(painter, &layer->target, command->radius);
    if (outer.touched) {
        touched_add(outer.touched, part.left, part.top, 0);
        touched_add(outer.touched, part.right, part.bottom, 0);
    }
}
