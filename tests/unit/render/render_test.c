// What a Lua test cannot reach: other sizes of window, frames between ticks, and both routes for
// crowds. tests/lua/draw has the rest.
#include "assets/font.h"
#include "base/math/rng.h"
#include "draw/painting.h"
#include "platform/headless.h"
#include "render/gl/program.h"
#include "render/render.h"
#include "unit.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 90, SHEET = 16 };

typedef struct Rig {
    Headless *headless;
    Renderer *plain, *rasterting;
    DrawList list;
    Bitmap picture, other;
    Buffer png;
    Blob blob;
    Image image;
    Font *font;
} Rig;

static int open_rig(void **state) {
    Rig *rig = *state = memory_zeroed(sizeof *rig);
    Failure failure;
    rig->headless = headless_open(&failure);
    if (!rig->headless) fail_msg("%s", failure.message);
    rig->plain = render_create();
    rig->rasterting = render_create();
    render_set_software(rig->plain, false);
    render_set_software(rig->rasterting, true);
    Color texels[SHEET * SHEET];
    for (int i = 0; i < SHEET * SHEET; i++) {
        int x = i % SHEET, y = i / SHEET;
        texels[i] = color_rgb(x / 16.0, y / 16.0, 0.2, 1 - hypot(x - 7.5, y - 7.5) / 7);
    }
    image_encode_png(&(Bitmap){SHEET, SHEET, (uint8_t *)texels}, &rig->png);
    rig->blob = (Blob){1, "sheet.png", rig->png.data, rig->png.size};
    rig->image = (Image){&rig->blob, SHEET, SHEET, 1};
    rig->font = font_open_sans();
    return 0;
}

static int close_rig(void **state) {
    Rig *rig = *state;
    render_destroy(rig->plain);
    render_destroy(rig->rasterting);
    headless_close(rig->headless);
    draw_free(&rig->list);
    font_close(rig->font);
    buffer_free(&rig->png);
    free(rig->picture.pixels);
    free(rig->other.pixels);
    free(rig);
    return 0;
}

static DrawList *begin(Rig *rig) {
    draw_begin(&rig->list, WIDTH, HEIGHT);
    draw_plane(&rig->list, DRAW_PLANE_FRONT);
    rig->list.background = (Color){0, 0, 0, 255};
    return &rig->list;
}

static const Bitmap *show(Rig *rig, int width, int height, double alpha) {
    RenderFrame frame = {width, height, &rig->list, .alpha = alpha};
    assert_true(render_frame_picture(rig->plain, &frame, &rig->picture, &(Failure){0}));
    return &rig->picture;
}

static int red_at(const Bitmap *picture, int x, int y) {
    return picture->pixels[(size_t)(y * picture->width + x) * 4];
}

typedef struct Ink {
    double area;
    Vec2 center;
} Ink;

static Ink ink_of(const Bitmap *picture) {
    Ink ink = {0};
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            double share = red_at(picture, x, y) / 255.0;
            ink.area += share;
            ink.center = vec2_add_scaled(ink.center, (Vec2){x + 0.5, y + 0.5}, share);
        }
    }
    ink.center = vec2_scale(ink.center, 1 / ink.area);
    return ink;
}

static void a_scene_is_letterboxed_and_drawn_at_the_windows_density(void **state) {
    Rig *rig = *state;
    draw_circle(begin(rig), (Vec2){80, 45}, 1000, COLOR_WHITE);
    const Bitmap *picture = show(rig, 320, 240, 1);
    assert_near(ink_of(picture).area, 320 * 180, 0);
    assert_int_equal(red_at(picture, 0, 29), 0);
    assert_int_equal(red_at(picture, 0, 30), 255);
    draw_circle(begin(rig), (Vec2){40, 30}, 10, COLOR_WHITE);
    Ink ink = ink_of(show(rig, 500, 225, 1));
    assert_near(ink.area, M_PI * 25 * 25, 2);
    assert_near(vec2_distance(ink.center, (Vec2){50 + 100, 75}), 0, 0.01);
}

static void the_bars_are_cleared_in_a_frame_that_makes_a_target(void **state) {
    Rig *rig = *state;
    begin(rig)->background = COLOR_WHITE;
    rig->list.height = 300;
    assert_int_equal(red_at(show(rig, WIDTH, 300, 1), 0, 0), 255);
    DrawList *list = begin(rig);
    draw_effect(list, draw_shader(list, "bloom", NULL), false);
    assert_int_equal(red_at(show(rig, WIDTH, 300, 1), 0, 0), 0);
}

static void an_empty_framebuffer_is_skipped(void **state) {
    Rig *rig = *state;
    draw_circle(begin(rig), (Vec2){40, 30}, 10, COLOR_WHITE);
    Renderer *renderer = render_create();
    for (int width = 0; width <= 800; width += 800) {
        RenderFrame frame = {width, 0, &rig->list, .alpha = 1};
        render_frame(renderer, &frame);
        assert_int_equal(render_draw_calls(renderer), 0);
        assert_false(render_offscreen(renderer, &frame, &(Failure){0}));
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    render_destroy(renderer);
}

static void a_body_at_144_pixels_a_second_moves_one_a_frame_at_144_hertz(void **state) {
    Rig *rig = *state;
    for (int frame = 0; frame < 12; frame++) {
        double ticks = frame * 60 / 144.0, from = 20 + floor(ticks) * 2.4;
        draw_body(begin(rig),
                  &(DrawBody){{from + 2.4, 45}, {from, 45}, .radius = 8, .color = COLOR_WHITE},
                  NULL);
        assert_near(ink_of(show(rig, WIDTH, HEIGHT, ticks - floor(ticks))).center.x, 20 + frame,
                    0.01);
    }
}

static uint32_t store_box(DrawList *list, double x, double y, double radius, Vec2 origin) {
    Vec2 corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    return draw_store_shape(list, &(DrawOutline){corners, 4, radius}, 1, origin);
}

static void a_shape_moves_and_turns_between_ticks(void **state) {
    Rig *rig = *state;
    DrawList *list = begin(rig);
    DrawBody body = {
        {90, 45}, {70, 45}, .angle = 1.5F, .previous_angle = 0.5F, .color = COLOR_WHITE};
    draw_shaped_body(list, &body, store_box(list, 8, 5, 0, (Vec2){-20, 0}));
    for (int step = 0; step <= 4; step++) {
        double alpha = step / 4.0;
        Vec2 center = {70 + 20 * alpha + 20 * cos(0.5 + alpha), 45 + 20 * sin(0.5 + alpha)};
        assert_near(vec2_distance(ink_of(show(rig, WIDTH, HEIGHT, alpha)).center, center), 0, 0.05);
    }
}

static void a_circles_edge_is_exact_at_any_zoom(void **state) {
    Rig *rig = *state;
    for (int power = 2; power <= 9; power++) {
        DrawList *list = begin(rig);
        Vec2 center = {1e6, -1e6};
        list->camera =
            (Camera){vec2_add_scaled(center, (Vec2){0.6, 0.8}, 100), pow(10, power) * 1.37};
        draw_circle(list, center, 100, COLOR_WHITE);
        const Bitmap *picture = show(rig, WIDTH, HEIGHT, 1);
        // The edge crosses the middle and is 150 pixels long; it must be true to a twentieth of
        // one.
        double lost_to_the_curve = pow(150, 3) / (24 * 100 * list->camera.zoom);
        assert_near(ink_of(picture).area, WIDTH * HEIGHT / 2.0 - lost_to_the_curve, 150 / 20.0);
        assert_int_equal(red_at(picture, 78, 43), 255);
        assert_int_equal(red_at(picture, 81, 46), 0);
    }
}

static void pixel_art_is_enlarged_in_even_squares(void **state) {
    Rig *rig = *state;
    DrawList *list = begin(rig);
    list->pixel_art = true;
    for (int x = 0; x < WIDTH; x += 2)
        draw_rect(list, (DrawRect){x, 0, 1, HEIGHT}, 0, 0, COLOR_WHITE);
    const Bitmap *picture = show(rig, WIDTH * 3, HEIGHT * 3, 1);
    for (int x = 0; x < WIDTH * 3; x++) assert_near(red_at(picture, x, 9), x / 3 % 2 ? 0 : 255, 1);
    // At 2.5 times, only the pixel that straddles two is mixed.
    picture = show(rig, WIDTH * 5 / 2, HEIGHT * 5 / 2, 1);
    for (int x = 0; x < WIDTH * 5 / 2; x++)
        assert_near(red_at(picture, x, 9), ((const double[]){255, 255, 127.5, 0, 0})[x % 5], 1.5);
}

enum { CROWD_DISCS, CROWD_SOFT, CROWD_SPRITES, CROWD_KINDS };

static void add_crowd(Rig *rig, int kind, int count) {
    Rng rng = rng_seeded((uint64_t)kind);
    DrawSprite sprite = {&rig->image, {0, 0, SHEET, SHEET}, {1, 1}};
    for (int i = 0; i < count; i++) {
        Vec2 pos = {rng_range(&rng, -9, WIDTH + 9), rng_range(&rng, -9, HEIGHT + 9)};
        DrawBody body = {pos,
                         pos,
                         (float)i,
                         (float)i,
                         .color = color_palette((uint64_t)i),
                         .look = kind == CROWD_SOFT};
        body.radius =
            (float)(kind == CROWD_SPRITES ? rng_range(&rng, 5, 8) : rng_range(&rng, 0.2, 4));
        body.color.a = (uint8_t)rng_integer(&rng, 60, 255);
        draw_body(&rig->list, &body, kind == CROWD_SPRITES ? &sprite : NULL);
    }
}

static void assert_alike(const Bitmap *a, const Bitmap *b, int tolerance) {
    for (int i = 0; i < a->width * a->height * 4; i++)
        assert_near(a->pixels[i], b->pixels[i], tolerance);
}

static void both_routes_draw_a_crowd_alike(void **state) {
    Rig *rig = *state;
    for (int round = 0; round < 2 * CROWD_KINDS; round++) {
        DrawList *list = begin(rig);
        list->background = (Color){20, 40, 70, 255};
        if (round % 4 > 1)
            draw_gradient(list, (DrawRect){0, 0, WIDTH, HEIGHT}, (Color){90, 0, 30, 255},
                          (Color){0, 60, 0, 255});
        list->pen.blend = round % 2 ? DRAW_BLEND_ADD : DRAW_BLEND_ALPHA;
        if (round % 2) draw_clip(list, (DrawRect){13, 7, 120, 61});
        draw_soft_circle(list, (Vec2){-20, 30}, 150, (Color){200, 0, 255, 200});
        draw_circle(list, (Vec2){900, 600}, 950, (Color){0, 255, 90, 90});
        add_crowd(rig, round / 2, round == 0 ? 3000 : 200);
        RenderFrame frame = {257, 211, list, .alpha = 1};
        assert_true(render_frame_picture(rig->rasterting, &frame, &rig->other, &(Failure){0}));
        assert_alike(show(rig, frame.width, frame.height, 1), &rig->other,
                     6); // a level for each layer
    }
}

static void both_routes_draw_boxes_among_circles_alike(void **state) {
    Rig *rig = *state;
    for (int round = 0; round < 2; round++) {
        DrawList *list = begin(rig);
        list->pen.blend = round ? DRAW_BLEND_ADD : DRAW_BLEND_ALPHA;
        Rng rng = rng_seeded(1);
        for (int i = 0; i < 200; i++) {
            Vec2 at = {rng_range(&rng, -5, WIDTH + 5), rng_range(&rng, -5, HEIGHT + 5)};
            DrawBody body = {at, at, .angle = (float)i, .radius = 3, .color = color_palette(i)};
            body.color.a = i % 2 ? 255 : 120;
            if (i % 5 == 0)
                draw_body(list, &body, NULL);
            else
                draw_shaped_body(list, &body, store_box(list, 5, 0.1 + i % 4, i % 3, (Vec2){0, 0}));
        }
        RenderFrame frame = {257, 211, list, .alpha = 1};
        assert_true(render_frame_picture(rig->rasterting, &frame, &rig->other, &(Failure){0}));
        assert_alike(show(rig, frame.width, frame.height, 1), &rig->other, 6);
    }
}

// A pixel buffer stands in for the window, which has its own layout and order of rows.
// A wall stands along x = 80, from the top to y = 45.
static void add_lamp(DrawList *list, Vec2 pos) {
    DrawLight light = {.pos = pos, .radius = 200, .color = {255, 160, 40, 255}, .shadows = true};
    draw_light(list, &light);
    DrawOutline wall = {.points = (Vec2[]){{80, -100}, {80, 45}}, .count = 2};
    draw_caster(list, &(DrawBody){0}, &wall, DRAW_ALONE);
}

static void both_routes_light_a_scene_alike(void **state) {
    Rig *rig = *state;
    begin(rig)->background = (Color){250, 200, 150, 255};
    draw_circle(&rig->list, (Vec2){60, 60}, 20, (Color){40, 255, 90, 255});
    add_lamp(&rig->list, (Vec2){20, 20});

    for (int width = 97; width < 600; width += 201) {
        RenderFrame frame = {width, 300, &rig->list, .alpha = 1};
        assert_true(render_frame_picture(rig->rasterting, &frame, &rig->other, &(Failure){0}));
        assert_alike(show(rig, width, 300, 1), &rig->other, 2);
    }
}

static void a_shadow_moves_between_ticks(void **state) {
    Rig *rig = *state;
    begin(rig)->background = COLOR_WHITE;
    draw_light(&rig->list, &(DrawLight){{0, 45}, 1e6, COLOR_WHITE, .shadows = true});
    DrawOutline wall = {.points = (Vec2[]){{0, -1e4}, {0, 1e4}}, .count = 2};
    draw_caster(&rig->list, &(DrawBody){.previous = {40, 0}, .pos = {80, 0}}, &wall, DRAW_ALONE);

    // The light fades over the last pixel before the wall.
    for (int quarter = 0; quarter <= 4; quarter++) {
        double lit_width = ink_of(show(rig, WIDTH, HEIGHT, quarter / 4.0)).area / HEIGHT;
        assert_near(lit_width, 40 + 10 * quarter - 0.5, 0.5);
    }
}

// Returns how many of the painting's lists that took.
static int show_painting(Rig *rig, const Painting *painting) {
    Image image = {.width = WIDTH, .height = HEIGHT, .key = painting->key, .painting = painting};
    DrawSprite sprite = {.image = &image, .frame = {0, 0, WIDTH, HEIGHT}, .scale = {1, 1}};
    draw_image(begin(rig), &sprite, (Vec2){WIDTH / 2.0, HEIGHT / 2.0}, 0, COLOR_WHITE);
    assert_near(ink_of(show(rig, WIDTH, HEIGHT, 1)).area, painting->length, 0);
    return render_canvas_paints(rig->plain);
}

static void a_seek_repaints_at_most_an_eighth_of_a_canvas(void **state) {
    enum { LENGTH = 9000 };
    Rig *rig = *state;
    Painting *history = memory_zeroed((LENGTH + 1) * sizeof *history);
    for (uint32_t i = 0; i <= LENGTH; i++) {
        history[i] = (Painting){.key = 100 + i, .lineage = 101, .length = i, WIDTH, HEIGHT};
        if (i == 0) continue;

        // Each list paints one more pixel.
        Buffer packed = {0};
        uint32_t row = i / WIDTH;
        draw_rect(begin(rig), (DrawRect){i % WIDTH, row, 1, 1}, 0, 0, COLOR_WHITE);
        painting_pack(&rig->list, &packed);
        history[i].parent = &history[i - 1];
        history[i].packed = packed.data;
        history[i].size = packed.size;
    }

    for (int i = 100; i <= LENGTH; i += 100) assert_int_equal(show_painting(rig, &history[i]), 100);
    assert_int_equal(show_painting(rig, &history[LENGTH]), 0);
    assert_in_range(show_painting(rig, &history[LENGTH - 1]), 1, 127);
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 40; i++)
        assert_in_range(show_painting(rig, &history[rng_integer(&rng, 1, LENGTH)]), 0, LENGTH / 8);

    for (int i = 1; i <= LENGTH; i++) free(history[i].packed);
    free(history);
}

static void a_window_shows_what_a_screenshot_does(void **state) {
    Rig *rig = *state;
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    EGLConfig config;
    EGLint count = 0;
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_BIT, EGL_ALPHA_SIZE, 3, EGL_NONE},
                    &config, 1, &count);
    assert_int_equal(count, 1);
    EGLSurface window = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 200, EGL_HEIGHT, 200, EGL_NONE});
    assert_true(eglMakeCurrent(display, window, window, context));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDrawBuffer(GL_BACK);
    glReadBuffer(GL_BACK);

    begin(rig)->background = (Color){20, 40, 70, 255};
    add_crowd(rig, CROWD_SOFT, 200);
    draw_clip(&rig->list, (DrawRect){10, 5, 100, 50});
    add_crowd(rig, CROWD_SPRITES, 200);
    add_crowd(rig, CROWD_DISCS, 200);
    add_lamp(&rig->list, (Vec2){20, 20});
    RenderFrame frame = {200, 200, &rig->list, .alpha = 1};
    assert_true(render_frame_picture(rig->rasterting, &frame, &rig->other, &(Failure){0}));
    show(rig, 200, 200, 1);
    render_frame(rig->rasterting, &frame);
    glReadPixels(0, 0, 200, 200, GL_RGBA, GL_UNSIGNED_BYTE, rig->picture.pixels);
    bitmap_flip(&rig->picture);
    assert_alike(&rig->picture, &rig->other, 0);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    eglDestroySurface(display, window);
}

static void crowds_take_a_handful_of_calls(void **state) {
    Rig *rig = *state;
    begin(rig);
    add_crowd(rig, CROWD_SPRITES, 10000);
    add_crowd(rig, CROWD_SOFT, 50000);
    show(rig, WIDTH, HEIGHT, 1);
    assert_int_equal(render_draw_calls(rig->plain), 2);
}

static void text_survives_a_full_atlas(void **state) {
    Rig *rig = *state;
    DrawText style = {rig->font, 30};
    draw_text(begin(rig), "Atlas", 5, (Vec2){10, 10}, &style, COLOR_WHITE);
    Ink alone = ink_of(show(rig, WIDTH, HEIGHT, 1));
    for (int size = 300; size < 380; size++)
        draw_text(&rig->list, "W", 1, (Vec2){0, 0}, &(DrawText){rig->font, size}, (Color){0});
    draw_text(&rig->list, "Atlas", 5, (Vec2){10, 50}, &style, COLOR_WHITE);
    assert_near(ink_of(show(rig, WIDTH, HEIGHT, 1)).area, 2 * alone.area, 1e-6);
    assert_true(render_draw_calls(rig->plain) > 1);
}

static void each_drivers_log_gives_the_users_line(void **state) {
    (void)state;
    const char *const logs[] = {"0:3(1): warning: odd\n0:12(5): error: no such thing\n",
                                "ERROR: 0:12: no such thing\nERROR: 1 compilation errors.",
                                "0(12) : error C1008: no such thing\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        Failure failure;
        program_explain(logs[i], "a.glsl", &failure);
        assert_string_equal(failure.message, "a.glsl:12: no such thing");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_letterboxed_and_drawn_at_the_windows_density),
        cmocka_unit_test(the_bars_are_cleared_in_a_frame_that_makes_a_target),
        cmocka_unit_test(an_empty_framebuffer_is_skipped),
        cmocka_unit_test(a_body_at_144_pixels_a_second_moves_one_a_frame_at_144_hertz),
        cmocka_unit_test(a_circles_edge_is_exact_at_any_zoom),
        cmocka_unit_test(pixel_art_is_enlarged_in_even_squares),
        cmocka_unit_test(both_routes_draw_a_crowd_alike),
        cmocka_unit_test(both_routes_draw_boxes_among_circles_alike),
        cmocka_unit_test(a_shape_moves_and_turns_between_ticks),
        cmocka_unit_test(both_routes_light_a_scene_alike),
        cmocka_unit_test(a_shadow_moves_between_ticks),
        cmocka_unit_test(a_seek_repaints_at_most_an_eighth_of_a_canvas),
        cmocka_unit_test(a_window_shows_what_a_screenshot_does),
        cmocka_unit_test(crowds_take_a_handful_of_calls),
        cmocka_unit_test(text_survives_a_full_atlas),
        cmocka_unit_test(each_drivers_log_gives_the_users_line),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
