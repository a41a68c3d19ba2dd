// Judges every engine alike, from the poses alone.
#include "base/math/maths.h"
#include "physics/shape.h"
#include "stage.h"

#include <stdlib.h>

void piece_make_shape(const Piece *piece, Buffer *block) {
    Failure failure;
    if (piece->form == FORM_DISC) shape_make_circle(piece->radius, block, &failure);
    if (piece->form == FORM_BOX) shape_make_box(piece->length, piece->length, 0, block, &failure);
    if (piece->form == FORM_CAPSULE)
        shape_make_capsule(piece->length, piece->radius, block, &failure);
    if (piece->form != FORM_FRAME) return;

    Buffer side = {0};
    shape_make_box(2 * piece->radius, piece->length, 0, &side, &failure);
    PlacedShape sides[4];
    for (int i = 0; i < 4; i++) {
        double angle = i * MATHS_PI / 2;
        sides[i] = (PlacedShape){(const Shape *)side.data,
                                 vec2_scale(maths_direction(angle), piece->length / 2), angle};
    }
    shape_make_compound(sides, 4, block, &failure);
    buffer_free(&side);
}

typedef struct Judged {
    const Piece *piece;
    Buffer block;
    PlacedShape placed;
    double left, right;
} Judged;

static int compare_lefts(const void *first, const void *second) {
    double a = ((const Judged *)first)->left, b = ((const Judged *)second)->left;
    return (a > b) - (a < b);
}

static double half_width(const Piece *piece) {
    return piece->form == FORM_BOX ? piece->length / 2 : piece->radius;
}

// By sweep and prune.
static void judge_overlaps(Judged *all, int count, Quality *quality) {
    qsort(all, (size_t)count, sizeof *all, compare_lefts);
    int overlaps = 0;
    for (const Judged *a = all; a < all + count; a++) {
        for (const Judged *b = a + 1; b < all + count && b->left < a->right; b++) {
            Vec2 push;
            double reach = (a->right - a->left + b->right - b->left) / 2;
            if (fabs(a->placed.position.y - b->placed.position.y) > reach ||
                (a->piece->group > 0 && a->piece->group == b->piece->group) ||
                !shape_penetration(&a->placed, &b->placed, &push))
                continue;
            double share = vec2_length(push) / fmin(half_width(a->piece), half_width(b->piece));
            quality->mean_overlap += (share - quality->mean_overlap) / ++overlaps;
            quality->most_overlap = fmax(quality->most_overlap, share);
        }
    }
}

// Where a point of a piece as it was made is now.
static Vec2 carried(const Stage *stage, int number, Vec2 point) {
    if (number < 0) return point;
    const Piece *piece = &stage->pieces[number];
    Pose pose = stage->engine->pose(stage->world, number);
    Vec2 arm =
        vec2_rotate(vec2_sub(point, piece->position), maths_direction(pose.angle - piece->angle));
    return vec2_add(pose.position, arm);
}

static void judge_hinges(const Stage *stage, Quality *quality) {
    int hinges = 0;
    for (int slot = 0; slot < 2 * stage->count; slot++) {
        const Hinge *hinge = &stage->hinges[slot / 2][slot % 2];
        if (hinge->a == hinge->b) continue;
        double gap = vec2_distance(carried(stage, hinge->a, hinge->point),
                                   carried(stage, hinge->b, hinge->point));
        quality->mean_gap += (gap - quality->mean_gap) / ++hinges;
        quality->most_gap = fmax(quality->most_gap, gap);
    }
}

Quality stage_quality(const Stage *stage) {
    Quality quality = {0};
    Judged *all = memory_zeroed(sizeof *all * (size_t)stage->count);
    for (int i = 0; i < stage->count; i++) {
        Judged *judged = &all[i];
        Pose pose = stage->engine->pose(stage->world, i);
        judged->piece = &stage->pieces[i];
        piece_make_shape(judged->piece, &judged->block);
        judged->placed =
            (PlacedShape){(const Shape *)judged->block.data, pose.position, pose.angle};
        judged->left = pose.position.x - shape_radius(judged->placed.shape);
        judged->right = pose.position.x + shape_radius(judged->placed.shape);
        quality.lost += stage->room > 0 && vec2_length(pose.position) > stage->room;
    }

    judge_overlaps(all, stage->count, &quality);
    judge_hinges(stage, &quality);
    for (int i = 0; i < stage->count; i++) buffer_free(&all[i].block);
    free(all);
    return quality;
}
