#include "assets/font.h"
#include "assets/glsl.h"
#include "assets/image.h"
#include "base/rng.h"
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

static void a_file_cut_anywhere_is_refused_by_name(void **state) {
    (void)state;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        uint8_t pixels[BYTES];
        Buffer file = encode(jpeg, pixels);
        // A PNG's last chunk holds no pixels.
        for (size_t size = 0; size < file.size - (jpeg ? 0 : 12); size++) {
            Failure failure;
            assert_false(image_decode(&(Blob){1, "hero", file.data, size}, &(Bitmap){0}, &failure));
            assert_non_null(strstr(failure.message, "hero is"));
        }
        buffer_free(&file);
    }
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
        cmocka_unit_test(a_file_cut_anywhere_is_refused_by_name),
        cmocka_unit_test(a_shaders_uniforms_are_found_in_any_part_of_it),
        cmocka_unit_test(wrapped_text_fits_and_loses_only_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
