#include "assets/font.h"
#include "assets/glsl.h"
#include "assets/image.h"
#include "assets/jpeg.h"
#include "base/math/rng.h"
#include "unit.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, BYTES = SIDE * SIDE * 4 };

static void append_bytes(void *buffer, void *data, int size) {
    buffer_append(buffer, data, (size_t)size);
}

// A smooth ramp, which a JPEG keeps to within a few levels.
static Buffer encode(bool jpeg, uint8_t pixels[BYTES]) {
    for (int i = 0; i < BYTES; i++) {
        int x = i / 4 % SIDE, y = i / 4 / SIDE;
        pixels[i] = (uint8_t)(const int[]){x * 8, y * 8, 100, jpeg ? 255 : x * y}[i % 4];
    }
    Buffer file = {0};
    if (jpeg)
        stbi_write_jpg_to_func(append_bytes, &file, SIDE, SIDE, 4, pixels, 100);
    else
        image_encode_png(&(Bitmap){SIDE, SIDE, pixels}, &file);
    return file;
}

static void png_and_jpeg_decode_to_their_pixels(void **state) {
    (void)state;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        uint8_t pixels[BYTES];
        Buffer file = encode(jpeg, pixels);
        Bitmap bitmap;
        assert_true(image_decode(&(Blob){1, "hero", file.data, file.size}, &bitmap, &(Failure){0}));
        assert_int_equal(bitmap.width, SIDE);
        for (int i = 0; i < BYTES; i++) assert_near(bitmap.pixels[i], pixels[i], jpeg ? 3 : 0);
        free(bitmap.pixels);
        buffer_free(&file);
    }
}

// 16 by 8 pixels, with red rising along the rows and green down the columns.
static Buffer photograph(char orientation, bool little_endian) {
    uint8_t pixels[BYTES];
    Buffer plain = encode(true, pixels), file = {0};
    buffer_clear(&plain);
    stbi_write_jpg_to_func(append_bytes, &plain, SIDE, SIDE / 2, 4, pixels, 100);
    // Each directory has the image's width, and then its orientation.
    char big[] = "MM\0*\0\0\0\10\0\2"
                 "\1\0\0\3\0\0\0\1\0\6\0\0\1\22\0\3\0\0\0\1\0?\0\0\0\0\0";
    char little[] = "II*\0\10\0\0\0\2\0"
                    "\0\1\3\0\1\0\0\0\6\0\0\0\22\1\3\0\1\0\0\0?\0\0\0\0\0\0";
    char *tiff = little_endian ? little : big;
    *(char *)memchr(tiff, '?', sizeof big) = orientation;
    buffer_append(&file, "\xFF\xD8\xFF\xE1\0\56Exif\0", 12);
    buffer_append(&file, tiff, sizeof big);
    buffer_append(&file, plain.data + 2, plain.size - 2);
    buffer_free(&plain);
    return file;
}

static void a_photograph_is_turned_as_its_exif_data_says(void **state) {
    (void)state;
    // The sides on which Exif puts the first row and the first column; 0 and 9 mean nothing.
    static const char *const SIDES[] = {"tl", "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb", "tl"};
    for (size_t i = 0; i < 2 * COUNT_OF(SIDES); i++) {
        const char *sides = SIDES[i / 2];
        Buffer file = photograph((char)(i / 2), i % 2);
        Bitmap bitmap;
        assert_true(image_decode(&(Blob){1, "me", file.data, file.size}, &bitmap, &(Failure){0}));
        assert_int_equal(bitmap.width, strchr("tb", sides[0]) ? SIDE : SIDE / 2);
        for (int at = 0; at < SIDE * SIDE / 2; at++) {
            int x = at % bitmap.width, y = at / bitmap.width;
            const int from[] = {
                ['l'] = x, ['r'] = bitmap.width - 1 - x, ['t'] = y, ['b'] = bitmap.height - 1 - y};
            const uint8_t *pixel = bitmap.pixels + (size_t)at * 4;
            assert_near(pixel[0], 8 * from[(int)sides[1]], 3);
            assert_near(pixel[1], 8 * from[(int)sides[0]], 3);
        }
        free(bitmap.pixels);
        buffer_free(&file);
    }
}

static void a_file_cut_anywhere_is_refused_by_name(void **state) {
    (void)state;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        uint8_t pixels[BYTES];
        Buffer file = encode(jpeg, pixels);
        // A PNG's last chunk holds no pixels.
        for (size_t size = 0; size < file.size - (jpeg ? 0 : 12); size++) {
            Failure failure;
            assert_false(image_decode(&(Blob){1, "hero", file.data, size}, &(Bitmap){0}, &failure));
            assert_contains(failure.message, "hero is");
        }
        buffer_free(&file);
    }
}

static void a_jpeg_with_a_damaged_huffman_table_never_reaches_the_decoder(void **state) {
    (void)state;
    uint8_t pixels[BYTES];
    Buffer file = encode(true, pixels);
    Blob blob = {1, "hero", file.data, file.size};
    char *table = (char *)memmem(file.data, file.size, "\xFF\xC4", 2) + 4;
    table[0] = 3; // its number, so that the scan's is absent
    assert_false(jpeg_is_intact(&blob));
    table[0] = 0;
    assert_true(jpeg_is_intact(&blob));
    memset(table + 1, 0xF0, 16); // its counts of codes
    assert_false(image_decode(&blob, &(Bitmap){0}, &(Failure){0}));
    buffer_free(&file);
}

static void a_shaders_uniforms_are_found_in_any_part_of_it(void **state) {
    (void)state;
    const char source[] = "vec4 effect(vec2 uv); // uniform float no;\r"
                          "uniform lowp vec3 a[2], b = vec3(1, 2, 3); /* uniform float no; */\n"
                          "uniform sampler2D c;";
    for (size_t size = 11; size < sizeof source; size++) {
        char *part = strndup(source, size);
        Glsl *glsl = glsl_open(&(Blob){1, "a.glsl", part, size}, &(Failure){0});
        assert_non_null(glsl);
        for (size_t i = 0; i < glsl->uniforms.count; i++) {
            const GlslUniform *uniform = &glsl->uniforms.items[i];
            assert_string_equal(uniform->name, ((char[]){(char)('a' + i), 0}));
            assert_true(i < 2 ? uniform->is_vec3 : uniform->is_sampler);
        }
        if (size == sizeof source - 1) assert_int_equal(glsl->uniforms.count, 3);
        glsl_close(glsl);
        free(part);
    }
}

static void wrapped_text_fits_and_loses_only_blanks(void **state) {
    (void)state;
    const char letters[] = "iWm. \n\t\xC3\xA9\xFF";
    Font *font = font_open_sans();
    Rng rng = rng_seeded(1);
    for (int round = 0; round < 300; round++) {
        char text[80];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = letters[rng_integer(&rng, 0, sizeof letters - 2)];
        TextStyle style = {font, 20, rng_range(&rng, 25, 200)};
        const char *end = text + sizeof text, *covered = text;
        for (const char *at = text; at;) {
            TextLine line = text_next_line(&style, &at, end);
            for (; covered < line.start; covered++) assert_non_null(strchr(" \n\t", *covered));
            covered = line.end;
            assert_true(line.width <= style.width);
        }
        for (; covered < end; covered++) assert_non_null(strchr(" \n\t", *covered));
    }
    font_close(font);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_and_jpeg_decode_to_their_pixels),
        cmocka_unit_test(a_photograph_is_turned_as_its_exif_data_says),
        cmocka_unit_test(a_file_cut_anywhere_is_refused_by_name),
        cmocka_unit_test(a_jpeg_with_a_damaged_huffman_table_never_reaches_the_decoder),
        cmocka_unit_test(a_shaders_uniforms_are_found_in_any_part_of_it),
        cmocka_unit_test(wrapped_text_fits_and_loses_only_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
