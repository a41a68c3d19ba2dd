#include "workload.h"

#include "base/buffer.h"
#include "base/math/maths.h"

#include <stdlib.h>
#include <string.h>

double workload_random(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) / 16777216.0;
}

typedef struct Entry {
    int disc, next;
} Entry;

// Each disc is listed in every square that it reaches into.
typedef struct Squares {
    int columns, rows;
    int *first;
    ARRAY(Entry) entries;
} Squares;

enum { SQUARE_SIDE = 12 };

static Squares squares_make(const Workload *workload) {
    Squares squares = {(int)workload->width / SQUARE_SIDE + 1,
                       (int)workload->height / SQUARE_SIDE + 1};
    squares.first = memory_zeroed(sizeof(int) * (size_t)(squares.columns * squares.rows));
    *ARRAY_PUSH(squares.entries) = (Entry){0};
    return squares;
}

static void squares_free(Squares *squares) {
    free(squares->first);
    free(squares->entries.items);
}

static int square_of(double position, int count) {
    return (int)maths_clamp(position / SQUARE_SIDE, 0, count - 1);
}

typedef struct Tally {
    int count;
    double sum, most;
} Tally;

static void tally_overlaps(const Squares *squares, const Disc *discs, const Disc *disc, int square,
                           Tally *tally) {
    const Entry *entries = squares->entries.items;
    for (int entry = squares->first[square]; entry; entry = entries[entry].next) {
        const Disc *other = &discs[entries[entry].disc];
        double depth = disc->radius + other->radius - hypot(disc->x - other->x, disc->y - other->y);
        // A pair counts in just one of the squares that it shares.
        int column =
            square_of(fmax(disc->x - disc->radius, other->x - other->radius), squares->columns);
        int row = square_of(fmax(disc->y - disc->radius, other->y - other->radius), squares->rows);
        if (depth <= 0 || row * squares->columns + column != square) continue;
        depth /= fmin(disc->radius, other->radius);
        *tally = (Tally){tally->count + 1, tally->sum + depth, fmax(tally->most, depth)};
    }
}

// Tallies a disc's overlaps with those listed so far or, without a tally, lists it.
static void squares_visit(Squares *squares, const Disc *discs, int index, Tally *tally) {
    const Disc *disc = &discs[index];
    int left = square_of(disc->x - disc->radius, squares->columns);
    int right = square_of(disc->x + disc->radius, squares->columns);
    int bottom = square_of(disc->y + disc->radius, squares->rows);
    for (int row = square_of(disc->y - disc->radius, squares->rows); row <= bottom; row++) {
        for (int square = row * squares->columns + left; square <= row * squares->columns + right;
             square++) {
            if (tally) {
                tally_overlaps(squares, discs, disc, square, tally);
                continue;
            }
            *ARRAY_PUSH(squares->entries) = (Entry){index, squares->first[square]};
            squares->first[square] = (int)squares->entries.count - 1;
        }
    }
}

static void make_gas(Workload *workload, bool mixed) {
    uint32_t random = 1;
    double area = 0;
    for (int i = 0; i < workload->count; i++) {
        double radius = mixed ? 200 / sqrt(1 + 9999.0 * i / (workload->count - 1))
                              : 3 + 2 * workload_random(&random);
        workload->discs[i].radius = radius;
        area += MATHS_PI * radius * radius;
    }
    double side = workload->width = workload->height = ceil(sqrt(area / 0.3));
    Squares squares = squares_make(workload);
    for (int i = 0; i < workload->count; i++) {
        Disc *disc = &workload->discs[i];
        for (Tally tally = {1}; tally.count > 0;) {
            disc->x = disc->radius + workload_random(&random) * (side - 2 * disc->radius);
            disc->y = disc->radius + workload_random(&random) * (side - 2 * disc->radius);
            tally.count = 0;
            squares_visit(&squares, workload->discs, i, &tally);
        }
        squares_visit(&squares, workload->discs, i, NULL);
        disc->vx = (2 * workload_random(&random) - 1) * 122.5;
        disc->vy = (2 * workload_random(&random) - 1) * 122.5;
    }
    squares_free(&squares);
}

static void make_pile(Workload *workload) {
    uint32_t random = 1;
    int columns = (workload->count + 74) / 75;
    workload->width = 10.5 * columns;
    workload->height = 1000;
    for (int i = 0; i < workload->count; i++) {
        Disc *disc = &workload->discs[i];
        int row = i / columns;
        disc->radius = 3 + 2 * workload_random(&random);
        disc->x =
            (i % columns + 0.5) * 10.5 + (2 * workload_random(&random) - 1) * (5.25 - disc->radius);
        disc->y = 1000 - (row + 0.5) * 10.5;
    }
}

Workload workload_make(const char *name, int count) {
    Workload workload = {memory_zeroed(sizeof(Disc) * (size_t)count), count, .bounce = 1,
                         .first_steps = 100, .timed_steps = 500};
    if (strcmp(name, "pile") == 0) {
        workload = (Workload){workload.discs,     count,
                              .gravity = 500,     .friction = 0.4,
                              .first_steps = 500, .timed_steps = 100};
        make_pile(&workload);
    } else {
        make_gas(&workload, strcmp(name, "mixed") == 0);
    }
    return workload;
}

Quality workload_quality(const Workload *workload) {
    Quality quality = {0};
    Squares squares = squares_make(workload);
    Tally tally = {0};
    for (int i = 0; i < workload->count; i++) {
        const Disc *disc = &workload->discs[i];
        double rim = disc->spin * disc->radius, mass = MATHS_PI * disc->radius * disc->radius;
        quality.energy += mass * (disc->vx * disc->vx + disc->vy * disc->vy + rim * rim / 2) / 2;
        bool inside =
            disc->x > 0 && disc->x < workload->width && disc->y > 0 && disc->y < workload->height;
        quality.escaped += !inside;
        if (!inside) continue;
        squares_visit(&squares, workload->discs, i, &tally);
        squares_visit(&squares, workload->discs, i, NULL);
    }
    squares_free(&squares);
    quality.mean_overlap = tally.count ? tally.sum / tally.count : 0;
    quality.most_overlap = tally.most;
    return quality;
}

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}
