// GIFs are read back with giflib's decoder, and played as a viewer would.
#include "base/math/rng.h"
#include "base/os/disk.h"
#include "tools/capture/gif.h"
#include "unit.h"

#include <dirent.h>
#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, AREA = WIDTH * HEIGHT };

typedef struct Picture {
    uint8_t pixels[AREA][4];
} Picture;

static void add(Gif *gif, Picture *picture, double seconds) {
    Failure failure;
    assert_true(gif_add(gif, &(Bitmap){WIDTH, HEIGHT, picture->pixels[0]}, seconds, &failure));
}

static GifFileType *finish_and_read(Gif *gif) {
    Failure failure;
    assert_true(gif_finish(gif, &failure));
    GifFileType *file = DGifOpenFileName("a.gif", NULL);
    assert_non_null(file);
    assert_int_equal(DGifSlurp(file), GIF_OK);
    return file;
}

// Returns its delay.
static int play_frame(GifFileType *file, int frame, Picture *screen) {
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(file, frame, &control), GIF_OK);
    const GifImageDesc *place = &file->SavedImages[frame].ImageDesc;
    for (int i = 0; i < place->Width * place->Height; i++) {
        int index = file->SavedImages[frame].RasterBits[i];
        if (index == control.TransparentColor) continue;
        GifColorType color = place->ColorMap->Colors[index];
        int at = (place->Top + i / place->Width) * WIDTH + place->Left + i % place->Width;
        memcpy(screen->pixels[at], (uint8_t[]){color.Red, color.Green, color.Blue, 255}, 4);
    }
    return control.DelayTime;
}

static void paint(Picture *picture, int at, int red, int green, int blue) {
    memcpy(picture->pixels[at], (uint8_t[]){(uint8_t)red, (uint8_t)green, (uint8_t)blue, 255}, 4);
}

static void test_frames_of_few_colours_come_back_exactly(void **state) {
    (void)state;
    enum { FRAMES = 12 };
    Picture *frames = calloc(FRAMES, sizeof *frames), screen = {0};
    Rng rng = rng_seeded(1);
    Failure failure;
    Gif *gif = gif_open("a.gif", &failure);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame > 0) frames[frame] = frames[frame - 1];
        // All of the first, none of the second, and then more and more.
        for (int i = 0; i < (frame == 0 ? AREA : (frame - 1) * (frame - 1) * 9); i++) {
            int at = frame == 0 ? i : (int)(rng_next(&rng) % AREA),
                shade = (int)(rng_next(&rng) % 216);
            paint(&frames[frame], at, shade % 6 * 51, shade / 6 % 6 * 51, shade / 36 * 51);
        }
        add(gif, &frames[frame], 0.05);
    }
    GifFileType *file = finish_and_read(gif);
    assert_int_equal(file->ImageCount, FRAMES);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_int_equal(play_frame(file, frame, &screen), 5);
        assert_memory_equal(&screen, &frames[frame], sizeof screen);
    }
    DGifCloseFile(file, NULL);
    free(frames);
}

// An even grid of 255 colours over a plane of side 256 has steps of 16, and so an error of
// 16 / sqrt(12) = 4.6 on each of the two axes. Cells of four levels may add a little.
static void test_a_gradient_is_about_as_close_as_an_even_grid(void **state) {
    (void)state;
    Picture picture, screen = {0};
    for (int at = 0; at < AREA; at++)
        paint(&picture, at, at % WIDTH * 255 / (WIDTH - 1), at / WIDTH * 255 / (HEIGHT - 1), 40);
    Failure failure;
    Gif *gif = gif_open("a.gif", &failure);
    add(gif, &picture, 1);
    GifFileType *file = finish_and_read(gif);
    play_frame(file, 0, &screen);
    double squares = 0;
    for (int at = 0; at < AREA; at++)
        for (int axis = 0; axis < 3; axis++)
            squares += pow(screen.pixels[at][axis] - picture.pixels[at][axis], 2);
    assert_true(sqrt(squares / AREA / 2) < 16 / sqrt(12) * 1.15);
    DGifCloseFile(file, NULL);
}

static void test_it_keeps_time_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {24, 30, 60, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Picture picture = {0}, screen;
        Failure failure;
        Gif *gif = gif_open("a.gif", &failure);
        for (int frame = 0; frame < 2 * rates[i]; frame++) add(gif, &picture, 1.0 / rates[i]);
        GifFileType *file = finish_and_read(gif);
        int total = 0;
        for (int frame = 0; frame < file->ImageCount; frame++) {
            int delay = play_frame(file, frame, &screen);
            assert_true(delay >= 2);
            total += delay;
        }
        assert_near(total, 200, 1);
        DGifCloseFile(file, NULL);
    }
}

static void test_a_frame_of_another_size_is_stretched(void **state) {
    (void)state;
    Picture picture = {0}, screen = {0};
    Failure failure;
    Gif *gif = gif_open("a.gif", &failure);
    add(gif, &picture, 0.1);
    uint8_t halves[] = {255, 0, 0, 255, 0, 0, 255, 255};
    assert_true(gif_add(gif, &(Bitmap){2, 1, halves}, 0.1, &failure));
    GifFileType *file = finish_and_read(gif);
    play_frame(file, 1, &screen);
    assert_memory_equal(screen.pixels[WIDTH / 2 - 1], halves, 4);
    assert_memory_equal(screen.pixels[AREA - WIDTH / 2], halves + 4, 4);
    DGifCloseFile(file, NULL);
}

static void test_a_failure_keeps_the_old_file_and_leaves_no_other(void **state) {
    (void)state;
    Failure failure;
    assert_null(gif_open("missing/a.gif", &failure));
    assert_contains(failure.message, "cannot write missing/a.gif");
    assert_null(gif_open(".", &failure));
    assert_true(disk_write_atomically("a.gif", "old", 3, &failure));
    assert_false(gif_finish(gif_open("a.gif", &failure), &failure));
    Gif *gif = gif_open("a.gif", &failure);
    add(gif, &(Picture){0}, 1);
    gif_abandon(gif);

    Buffer contents = {0};
    assert_true(disk_read("a.gif", 100, &contents, &failure));
    assert_string_equal(contents.data, "old");
    buffer_free(&contents);
    DIR *listing = opendir(".");
    for (const struct dirent *entry; (entry = readdir(listing));)
        assert_true(entry->d_name[0] == '.' || strcmp(entry->d_name, "a.gif") == 0);
    closedir(listing);
}

#define IN_A_FOLDER(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, unit_enter_empty_folder, unit_remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(test_frames_of_few_colours_come_back_exactly),
        IN_A_FOLDER(test_a_gradient_is_about_as_close_as_an_even_grid),
        IN_A_FOLDER(test_it_keeps_time_at_any_frame_rate),
        IN_A_FOLDER(test_a_frame_of_another_size_is_stretched),
        IN_A_FOLDER(test_a_failure_keeps_the_old_file_and_leaves_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
