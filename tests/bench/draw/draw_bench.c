// bench_draw circles|sprites|particles COUNT
//
// Fills a draw list and draws it offscreen at 1280x720, waiting for GL to finish. Prints the median
// milliseconds a frame, the processor milliseconds a frame over all threads, and the draw calls.
// love/main.lua draws the same things.
#include "base/clock.h"
#include "platform/headless.h"
#include "render/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, WARM_UP = 3, FRAMES = 15, CELL = 16, SHEET = 4 * CELL };

static double uniform(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) / 16777216.0;
}

// Sixteen discs, four by four.
static void make_sheet(Buffer *png) {
    Color pixels[SHEET * SHEET];
    for (int i = 0; i < SHEET * SHEET; i++) {
        int x = i % SHEET % CELL, y = i / SHEET % CELL;
        pixels[i] = color_rgb(1, 1, 1, CELL / 2.0 - hypot(x - 7.5, y - 7.5));
    }
    image_encode_png(&(Bitmap){SHEET, SHEET, (uint8_t *)pixels}, png);
}

static void fill(DrawList *list, const char *workload, long count, const Image *sheet) {
    bool sprites = strcmp(workload, "sprites") == 0, particles = strcmp(workload, "particles") == 0;
    uint32_t state = 1;
    draw_begin(list, WIDTH, HEIGHT);
    draw_layer(list, DRAW_LAYER_BODIES);
    list->pen.blend = particles ? DRAW_BLEND_ADD : DRAW_BLEND_ALPHA;
    for (long i = 0; i < count; i++) {
        double x = uniform(&state) * WIDTH, y = uniform(&state) * HEIGHT;
        DrawBody body = {{x, y},
                         {x, y},
                         .radius = sprites ? CELL / 2 : 3,
                         .color = color_palette((uint64_t)i),
                         .look = particles ? DRAW_LOOK_SOFT : DRAW_LOOK_DISC};
        long column = i % 4, row = i / 4 % 4;
        DrawSprite sprite = {
            sheet, {(double)column * CELL, (double)row * CELL, CELL, CELL}, {1, 1}};
        draw_body(list, &body, sprites ? &sprite : NULL);
    }
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    Failure failure = {"usage: bench_draw circles|sprites|particles COUNT"};
    Headless *headless = argc == 3 ? headless_open(&failure) : NULL;
    if (!headless) {
        fprintf(stderr, "%s\n", failure.message);
        return 2;
    }
    Buffer png = {0};
    make_sheet(&png);
    Image sheet = {&(Blob){1, "sheet.png", png.data, png.size}, SHEET, SHEET, 1};
    Renderer *renderer = render_create();
    DrawList list = {0};
    double times[FRAMES];
    clock_t processor_start = 0;
    for (int frame = -WARM_UP; frame < FRAMES; frame++) {
        if (frame == 0) processor_start = clock();
        double start = clock_now();
        fill(&list, argv[1], strtol(argv[2], NULL, 10), &sheet);
        render_offscreen(renderer, &(RenderFrame){WIDTH, HEIGHT, &list, .alpha = 1}, &failure);
        if (frame >= 0) times[frame] = clock_now() - start;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%.2f %.2f %d\n", times[FRAMES / 2] * 1000,
           (double)(clock() - processor_start) * 1000 / CLOCKS_PER_SEC / FRAMES,
           render_draw_calls(renderer));
    draw_free(&list);
    render_destroy(renderer);
    buffer_free(&png);
    headless_close(headless);
    return 0;
}
