#include "render/paint/union.h"

#include <stdlib.h>

// Pieces that are this close touch. The boundary's edges are longer by as much at each end, so that
// rounding leaves no crack between them.
#define SLACK 1e-3

void union_free(Union *whole) {
    free(whole->pieces.items);
    free(whole->points.items);
    free(whole->covers.items);
    free(whole->boundary.items);
}

void union_clear(Union *whole) {
    whole->pieces.count = whole->points.count = whole->covers.count = whole->boundary.count = 0;
}

void union_add(Union *whole, const Vec2 *points, uint32_t count) {
    UnionPiece piece = {.low = points[0],
                        .high = points[0],
                        .first = (uint32_t)whole->points.count,
                        .count = count};
    for (uint32_t i = 0; i < count; i++) {
        piece.low = vec2_min(piece.low, points[i]);
        piece.high = vec2_max(piece.high, points[i]);
        *ARRAY_PUSH(whole->points) = points[i];
    }
    *ARRAY_PUSH(whole->pieces) = piece;
}

static UnionEdge edge_of(const Union *whole, const UnionPiece *piece, uint32_t i) {
    const Vec2 *points = whole->points.items + piece->first;
    return (UnionEdge){.from = points[i], .to = points[i + 1 < piece->count ? i + 1 : 0]};
}

// Narrows `cover` to the part of a segment that is within a piece (Cyrus and Beck's clipping).
static bool clip(const Union *whole, const UnionPiece *piece, Vec2 start, Vec2 along,
                 UnionCover *cover) {
    for (uint32_t i = 0; i < piece->count; i++) {
        UnionEdge side = edge_of(whole, piece, i);
        Vec2 direction = vec2_sub(side.to, side.from);
        double depth = vec2_cross(direction, vec2_sub(start, side.from));
        double rate = vec2_cross(direction, along);

        if (rate > 0) cover->from = fmax(cover->from, -depth / rate);
        if (rate < 0) cover->to = fmin(cover->to, -depth / rate);
        if (cover->from >= cover->to || (rate == 0 && depth < 0)) return false;
    }
    return true;
}

static void cover_edges(Union *whole, const UnionPiece *piece, const UnionPiece *other) {
    for (uint32_t i = 0; i < piece->count; i++) {
        UnionEdge edge = edge_of(whole, piece, i);
        Vec2 along = vec2_sub(edge.to, edge.from);
        Vec2 outward = vec2_normalized((Vec2){along.y, -along.x});

        UnionCover cover = {.edge = piece->first + i, .from = 0, .to = 1};
        if (clip(whole, other, vec2_add_scaled(edge.from, outward, SLACK), along, &cover))
            *ARRAY_PUSH(whole->covers) = cover;
    }
}

static int compare_lefts(const void *first, const void *second) {
    double a = ((const UnionPiece *)first)->low.x;
    double b = ((const UnionPiece *)second)->low.x;
    return (a > b) - (a < b);
}

// Sweep and prune.
static void find_covers(Union *whole) {
    UnionPiece *pieces = whole->pieces.items;
    const UnionPiece *end = pieces + whole->pieces.count;
    qsort(pieces, whole->pieces.count, sizeof *pieces, compare_lefts);

    for (const UnionPiece *a = pieces; a < end; a++) {
        for (const UnionPiece *b = a + 1; b < end && b->low.x <= a->high.x + SLACK; b++) {
            if (b->low.y > a->high.y + SLACK || a->low.y > b->high.y + SLACK) continue;
            cover_edges(whole, a, b);
            cover_edges(whole, b, a);
        }
    }
}

static int compare_starts(const void *first, const void *second) {
    const UnionPiece *a = first;
    const UnionPiece *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

static int compare_covers(const void *first, const void *second) {
    const UnionCover *a = first;
    const UnionCover *b = second;
    if (a->edge != b->edge) return a->edge < b->edge ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

// A gap as small as the slack is only where two covers meet.
static void add_gap(Union *whole, UnionEdge edge, double from, double to) {
    double slack = SLACK / vec2_distance(edge.from, edge.to);
    if (!(to - from > 16 * slack)) return;

    *ARRAY_PUSH(whole->boundary) = (UnionEdge){.from = vec2_lerp(edge.from, edge.to, from - slack),
                                               .to = vec2_lerp(edge.from, edge.to, to + slack)};
}

void union_trace(Union *whole) {
    if (whole->pieces.count == 0) return;
    find_covers(whole);

    // Both lists go in the order of the edges. The last cover is of none.
    *ARRAY_PUSH(whole->covers) = (UnionCover){.edge = UINT32_MAX};
    qsort(whole->covers.items, whole->covers.count, sizeof(UnionCover), compare_covers);
    qsort(whole->pieces.items, whole->pieces.count, sizeof(UnionPiece), compare_starts);

    const UnionCover *cover = whole->covers.items;
    for (size_t index = 0; index < whole->pieces.count; index++) {
        const UnionPiece *piece = &whole->pieces.items[index];
        for (uint32_t i = 0; i < piece->count; i++) {
            UnionEdge edge = edge_of(whole, piece, i);
            double reached = 0;
            for (; cover->edge == piece->first + i; cover++) {
                add_gap(whole, edge, reached, cover->from);
                reached = fmax(reached, cover->to);
            }
            add_gap(whole, edge, reached, 1);
        }
    }
}

bool union_holds(const Union *whole, Vec2 point) {
    for (size_t i = 0; i < whole->pieces.count; i++) {
        const UnionPiece *piece = &whole->pieces.items[i];
        bool is_near = point.x >= piece->low.x && point.x <= piece->high.x &&
                       point.y >= piece->low.y && point.y <= piece->high.y;
        if (is_near && clip(whole, piece, point, (Vec2){0, 0}, &(UnionCover){.to = 1})) return true;
    }
    return false;
}
