// A scene's own meshes.
#include "render/paint/painter.h"

// Takes a place in the sprite's frame, from 0 to 1, to one in its image.
static void map_to_frame(Vertex *vertex, const DrawSprite *sprite) {
    DrawRect frame = sprite->frame;
    double width = sprite->image->width;
    double height = sprite->image->height;
    double u = sprite->scale.x < 0 ? 1 - vertex->uv[0] : vertex->uv[0];
    double v = sprite->scale.y < 0 ? 1 - vertex->uv[1] : vertex->uv[1];
    vertex->uv[0] = (float)((frame.x + u * frame.width) / width);
    vertex->uv[1] = (float)((frame.y + v * frame.height) / height);

    // As for a sprite, sampling stays half a texel inside the frame.
    vertex->shape[0] = (float)((frame.x + 0.5) / width);
    vertex->shape[1] = (float)((frame.y + 0.5) / height);
    vertex->shape[2] = (float)((frame.x + frame.width - 0.5) / width);
    vertex->shape[3] = (float)((frame.y + frame.height - 0.5) / height);
}

// The share of its image's texels that the mesh has pixels for.
static double magnification(const Painter *painter, const Pose *pose, const DrawSprite *sprite) {
    const DrawList *list = painter->motion.list;
    const DrawMesh *mesh = &list->meshes.items[pose->command.detail];
    const DrawCorner *corners = list->corners.items + mesh->first_corner;
    double area = 0;
    double uv_area = 0;

    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *index = list->indices.items + mesh->first_index + i;
        Vec2 sides[2], uv_sides[2];
        for (int side = 0; side < 2; side++) {
            const DrawCorner *end = &corners[index[side + 1]];
            sides[side] = vec2_sub(pose->points[index[side + 1]], pose->points[index[0]]);
            uv_sides[side] = (Vec2){end->u - corners[index[0]].u, end->v - corners[index[0]].v};
        }
        area += fabs(vec2_cross(sides[0], sides[1]));
        uv_area += fabs(vec2_cross(uv_sides[0], uv_sides[1]));
    }

    double texels = uv_area * sprite->frame.width * sprite->frame.height;
    return texels > 0 ? area * painter->scale * painter->scale / texels : 1;
}

void paint_triangles(Painter *painter, const Pose *pose) {
    const DrawList *list = painter->motion.list;
    const DrawMesh *mesh = &list->meshes.items[pose->command.detail];
    const DrawSprite *sprite = mesh->sprite ? &list->sprites.items[mesh->sprite - 1] : NULL;
    if (!sprite)
        batch_use(painter->batch, PROGRAM_SHAPE, 0);
    else if (!painter_use_image(painter, sprite->image, list->pixel_art || sprite->pixel_art,
                                magnification(painter, pose, sprite)))
        return;

    BatchMesh made = batch_mesh(painter->batch, pose->command.count, mesh->index_count / 3);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        made.indices[i] = made.first + list->indices.items[mesh->first_index + i];

    for (uint32_t i = 0; i < pose->command.count; i++) {
        const DrawCorner *corner = &list->corners.items[mesh->first_corner + i];
        Vec2 at = matrix_point(&painter->matrix, pose->points[i]);

        // To shape.frag, a vertex with no image is the middle of a small filled box.
        made.vertices[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = corner->color,
            .shape = {2, 2, 0, 4},
            .uv = {corner->u, corner->v},
        };
        if (sprite) map_to_frame(&made.vertices[i], sprite);
    }
}
