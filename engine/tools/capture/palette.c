// Colour quantisation: the box with the most squared error is cut at its mean, until there are
// enough.
#include "tools/capture/palette.h"

#include "base/buffer.h"

#include <math.h>
#include <stdlib.h>

enum { CELL_BITS = 6, CELL_COUNT = 1 << (3 * CELL_BITS) };

// The pixels that fall in one cell of the colour cube.
typedef struct Cluster {
    uint32_t cell, count;
    uint64_t sums[3];
    float mean[3], weight;
} Cluster;

// A run of clusters that share a colour, and where it would best be cut in two.
typedef struct ColorBox {
    size_t first, end;
    int axis;
    double middle, error;
} ColorBox;

struct Palette {
    uint32_t cells[CELL_COUNT]; // 1 + the index of its cluster; once chosen, of its colour
    ARRAY(Cluster) clusters;
};

Palette *palette_create(void) {
    return memory_zeroed(sizeof(Palette));
}

void palette_destroy(Palette *palette) {
    if (palette) free(palette->clusters.items);
    free(palette);
}

// The top CELL_BITS bits of red, green and blue, side by side.
static uint32_t cell_of(const uint8_t *pixel) {
    uint32_t red = pixel[0] >> (8 - CELL_BITS);
    uint32_t green = pixel[1] >> (8 - CELL_BITS);
    uint32_t blue = pixel[2] >> (8 - CELL_BITS);
    return (red << (2 * CELL_BITS)) | (green << CELL_BITS) | blue;
}

void palette_clear(Palette *palette) {
    for (size_t i = 0; i < palette->clusters.count; i++)
        palette->cells[palette->clusters.items[i].cell] = 0;
    palette->clusters.count = 0;
}

void palette_add(Palette *palette, const uint8_t *pixel) {
    uint32_t cell = cell_of(pixel);
    if (palette->cells[cell] == 0) {
        *ARRAY_PUSH(palette->clusters) = (Cluster){.cell = cell};
        palette->cells[cell] = (uint32_t)palette->clusters.count;
    }

    Cluster *cluster = &palette->clusters.items[palette->cells[cell] - 1];
    cluster->count++;
    for (int axis = 0; axis < 3; axis++) cluster->sums[axis] += pixel[axis];
}

// Makes a box of these clusters, to be cut along the axis on which they vary most.
static ColorBox measure(const Cluster *clusters, size_t first, size_t end) {
    ColorBox box = {.first = first, .end = end};
    for (int axis = 0; axis < 3 && end - first > 1; axis++) {
        double weight = 0;
        double sum = 0;
        double squares = 0;
        for (size_t i = first; i < end; i++) {
            double value = clusters[i].mean[axis];
            weight += clusters[i].weight;
            sum += clusters[i].weight * value;
            squares += clusters[i].weight * value * value;
        }

        // The weighted sum of squared distances from the mean.
        double error = squares - sum * sum / weight;
        if (error > box.error) {
            box.axis = axis;
            box.middle = sum / weight;
            box.error = error;
        }
    }
    return box;
}

// Returns where the upper part starts.
static size_t partition(Cluster *clusters, const ColorBox *box) {
    size_t middle = box->first;
    for (size_t i = box->first; i < box->end; i++) {
        if (clusters[i].mean[box->axis] > box->middle) continue;
        Cluster lower = clusters[i];
        clusters[i] = clusters[middle];
        clusters[middle++] = lower;
    }
    return middle;
}

static void assign_color(Palette *palette, const ColorBox *box, int index, uint8_t color[3]) {
    double count = 0;
    double sums[3] = {0};
    for (size_t i = box->first; i < box->end; i++) {
        const Cluster *cluster = &palette->clusters.items[i];
        palette->cells[cluster->cell] = (uint32_t)index + 1;
        count += cluster->count;
        for (int axis = 0; axis < 3; axis++) sums[axis] += (double)cluster->sums[axis];
    }

    for (int axis = 0; axis < 3; axis++) color[axis] = (uint8_t)lround(sums[axis] / count);
}

int palette_choose(Palette *palette, int limit, uint8_t colors[PALETTE_LIMIT][3]) {
    Cluster *clusters = palette->clusters.items;
    if (palette->clusters.count == 0) return 0;

    for (size_t i = 0; i < palette->clusters.count; i++) {
        // By the root, so that a small bright thing is not outvoted by a wide background.
        clusters[i].weight = sqrtf((float)clusters[i].count);
        for (int axis = 0; axis < 3; axis++)
            clusters[i].mean[axis] = (float)clusters[i].sums[axis] / (float)clusters[i].count;
    }

    ColorBox boxes[PALETTE_LIMIT] = {measure(clusters, 0, palette->clusters.count)};
    int count = 1;
    while (count < limit) {
        ColorBox *worst = &boxes[0];
        for (int i = 1; i < count; i++)
            if (boxes[i].error > worst->error) worst = &boxes[i];
        if (worst->error <= 0) break;

        // Rounding can leave one side empty. Such a box cannot be cut, so it is not tried again.
        size_t middle = partition(clusters, worst);
        if (middle == worst->first || middle == worst->end) {
            worst->error = 0;
            continue;
        }

        boxes[count++] = measure(clusters, middle, worst->end);
        *worst = measure(clusters, worst->first, middle);
    }

    for (int i = 0; i < count; i++) assign_color(palette, &boxes[i], i, colors[i]);
    return count;
}

uint8_t palette_index(const Palette *palette, const uint8_t *pixel) {
    return (uint8_t)(palette->cells[cell_of(pixel)] - 1);
}
