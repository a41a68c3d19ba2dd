#include "sim/media/sprite.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/media/asset.h"
#include "sim/media/canvas.h"

#include <string.h>

#define DEFAULT_FPS 10.0
// Rounding must not hold a frame back by a tick.
#define FRAME_SLACK 1e-6

enum { FRAME_LIMIT = 10000 };
enum { SPRITE_ASSET = 1, SPRITE_PATH, SPRITE_FRAMES };

static void describe(const void *object, Buffer *text) {
    buffer_printf(text, "sprite \"%s\"", ((const Sprite *)object)->path);
}

static void hash_frames(const Sprite *sprite, Hasher *hasher) {
    const SpriteGrid *grid = &sprite->grid;
    const int numbers[] = {grid->width,  grid->height,       grid->margin,   grid->spacing,
                           grid->is_cut, (int)sprite->still, sprite->fps > 0};
    hash_bytes(hasher, numbers, sizeof numbers);
    hash_bytes(hasher, sprite->path, strlen(sprite->path));
    if (sprite->is_timed) hash_integer(hasher, 1);
    if (sprite->tag) hash_integer(hasher, sprite->tag);
    if (sprite->frames)
        hash_bytes(hasher, sprite->frames, sprite->frame_count * sizeof *sprite->frames);
}

static void hash(const void *object, Hasher *hasher) {
    const Sprite *sprite = object;
    const double numbers[] = {sprite->fps,     sprite->scale.x, sprite->scale.y, sprite->pivot.x,
                              sprite->pivot.y, sprite->once,    sprite->flip,    sprite->pixel_art};
    hash_bytes(hasher, numbers, sizeof numbers);
    hash_frames(sprite, hasher);
    if (sprite->layers) hash_bytes(hasher, sprite->layers, strlen(sprite->layers));
}

static const ObjectType SPRITE_TYPE = {
    .name = "sprite",
    .size = sizeof(Sprite),
    .user_values = SPRITE_FRAMES,
    .is_immutable = true,
    .describe = describe,
    .hash = hash,
};

static bool hash_alike(const void *a, const void *b) {
    Hasher first = {0};
    Hasher second = {0};
    hash(a, &first);
    hash(b, &second);
    return first.value == second.value;
}

bool sprite_plays_like(const Sprite *a, const Sprite *b) {
    Hasher first = {0};
    Hasher second = {0};
    hash_frames(a, &first);
    hash_frames(b, &second);
    return first.value == second.value;
}

// A sprite's grid, fitted to the current version of its image. It has at least one cell.
typedef struct Sheet {
    const Image *image;
    int width, height; // of a cell
    int margin;
    uint32_t columns, cells;
    const Animation *animation; // if the cells are its frames
    const AnimationTag *tag;    // or NULL, also once the file has lost it
} Sheet;

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static uint64_t tag_key(const char *name) {
    return hash_of(name, strlen(name)) | 1;
}

static const AnimationTag *find_tag(const Animation *animation, uint64_t key) {
    for (size_t i = 0; key && i < animation->tags.count; i++)
        if (tag_key(animation->tags.items[i].name) == key) return &animation->tags.items[i];
    return NULL;
}

static const Image *image_of(Sim *sim, const Sprite *sprite) {
    if (sprite->canvas) return canvas_image(sim, sprite->canvas);

    Failure failure;
    const Blob *blob = files_blob(sim->options.files, *sprite->blob);
    const Image *image =
        media_image_with(sim->media, blob, (ImageOptions){.layers = sprite->layers}, &failure);
    return image ? image : media_image(sim->media, blob, &failure);
}

static Sheet sheet_of(Sim *sim, const Sprite *sprite) {
    const Image *image = image_of(sim, sprite);
    Sheet sheet = {.image = image,
                   .width = image->frame_width,
                   .height = image->frame_height,
                   .columns = 1,
                   .cells = 1};
    SpriteGrid grid = sprite->grid;
    if (image->animation.durations.count > 0 && !grid.width && !grid.height && !grid.margin &&
        !grid.spacing) {
        sheet.animation = &image->animation;
        sheet.tag = find_tag(sheet.animation, sprite->tag);
        sheet.columns = sheet.animation->columns;
        sheet.cells = (uint32_t)sheet.animation->durations.count;
        return sheet;
    }
    if (!grid.is_cut) return sheet;

    // The file may have shrunk since the grid was checked, so each size is cut to fit.
    sheet.margin = lesser(grid.margin, (lesser(image->frame_width, image->frame_height) - 1) / 2);
    int across = image->frame_width - 2 * sheet.margin;
    int down = image->frame_height - 2 * sheet.margin;

    // Given one size, cells are square. Given neither, they are the largest squares that fit.
    int side = grid.width ? grid.width : grid.height;
    if (side == 0) side = lesser(across, down);
    sheet.width = lesser(side, across);
    sheet.height = lesser(grid.height ? grid.height : side, down);

    // n cells have only n - 1 gaps between them.
    uint32_t rows = (uint32_t)((down + grid.spacing) / (sheet.height + grid.spacing));
    sheet.columns = (uint32_t)((across + grid.spacing) / (sheet.width + grid.spacing));
    sheet.cells = sheet.columns * rows;
    return sheet;
}

static uint32_t frame_count(const Sprite *sprite, const Sheet *sheet) {
    if (sprite->frames) return sprite->frame_count;
    return sheet->animation ? animation_step_count(sheet->animation, sheet->tag) : sheet->cells;
}

// The cell that a step of the animation shows. The file may have lost frames since they were
// checked.
static uint32_t cell_of(const Sprite *sprite, const Sheet *sheet, uint32_t step) {
    uint32_t frame = sprite->frames ? sprite->frames[step] : step;
    if (sheet->tag)
        frame =
            animation_frame(sheet->tag, frame % animation_step_count(sheet->animation, sheet->tag));
    return frame % sheet->cells;
}

static bool has_own_timing(const Sprite *sprite, const Sheet *sheet) {
    return sprite->fps == 0 && sprite->is_timed && sheet->animation;
}

static double duration_of(const Sprite *sprite, const Sheet *sheet) {
    uint32_t count = frame_count(sprite, sheet);
    if (!has_own_timing(sprite, sheet)) return sprite->fps > 0 ? count / sprite->fps : 0;

    double duration = 0;
    for (uint32_t step = 0; step < count; step++)
        duration += sheet->animation->durations.items[cell_of(sprite, sheet, step)];
    return duration;
}

static uint32_t timed_step(const Sprite *sprite, const Sheet *sheet, double seconds) {
    double duration = duration_of(sprite, sheet);
    double left = seconds + FRAME_SLACK;
    if (!sprite->once) left -= floor(left / duration) * duration;

    uint32_t step = 0;
    for (uint32_t count = frame_count(sprite, sheet); step + 1 < count; step++) {
        left -= sheet->animation->durations.items[cell_of(sprite, sheet, step)];
        if (left < 0) break;
    }
    return step;
}

static uint32_t step_at(const Sprite *sprite, const Sheet *sheet, double seconds) {
    if (has_own_timing(sprite, sheet)) return timed_step(sprite, sheet, seconds);

    double count = frame_count(sprite, sheet);
    double played = floor(seconds * sprite->fps + FRAME_SLACK);

    // A loop wraps round, also for a negative time. Otherwise the clamp holds the last frame.
    if (!sprite->once) played -= floor(played / count) * count;
    return (uint32_t)maths_clamp(played, 0, count - 1);
}

DrawSprite sprite_show(Sim *sim, const Sprite *sprite, double seconds) {
    Sheet sheet = sheet_of(sim, sprite);

    bool is_still = sprite->fps == 0 && !has_own_timing(sprite, &sheet) && !sprite->frames;
    uint32_t cell =
        cell_of(sprite, &sheet, is_still ? sprite->still : step_at(sprite, &sheet, seconds));
    int column = (int)(cell % sheet.columns);
    int row = (int)(cell / sheet.columns);
    int gap = sprite->grid.spacing;
    DrawRect frame = {
        .x = sheet.margin + column * (sheet.width + gap),
        .y = sheet.margin + row * (sheet.height + gap),
        .width = sheet.width,
        .height = sheet.height,
    };

    return (DrawSprite){
        .image = sheet.image,
        .frame = frame,
        .scale = {sprite->flip ? -sprite->scale.x : sprite->scale.x, sprite->scale.y},
        .pivot = sprite->pivot,
        .pixel_art = sprite->pixel_art,
    };
}

static bool is_image(Sim *sim, const Blob *blob, Failure *failure) {
    return media_image(sim->media, blob, failure) != NULL;
}

// Pushes the asset, or the canvas.
static Sprite open_path(lua_State *lua, int index, const char *what) {
    const Canvas *canvas = object_test(lua, index, &CANVAS_TYPE);
    if (canvas) {
        lua_pushvalue(lua, index);
        return (Sprite){
            .type = &SPRITE_TYPE, .canvas = canvas, .path = "the canvas", .scale = {1, 1}};
    }
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, what, "the path of an image, or a sprite or a canvas");

    Sprite sprite = {.type = &SPRITE_TYPE, .path = lua_tostring(lua, index), .scale = {1, 1}};
    sprite.blob = asset_push(lua, index, is_image);
    sprite.is_timed = image_of(sim_of(lua), &sprite)->animation.durations.count > 0;
    return sprite;
}

Sprite sprite_check(lua_State *lua, int index, const char *what) {
    const Sprite *given = object_test(lua, index, &SPRITE_TYPE);
    if (given && !given->canvas) return *given;

    if (given) lua_getiuservalue(lua, index, SPRITE_ASSET);
    Sprite sprite = given ? *given : open_path(lua, index, what);
    if (sprite.canvas) canvas_hold(lua, lua_gettop(lua));
    lua_pop(lua, 1);
    return sprite;
}

// Lists the new sprite on top of the stack for sprite_follow_canvases, if it shows a canvas.
static void note_canvas(lua_State *lua, const Sprite *sprite) {
    if (!sprite->canvas) return;
    canvas_push_sprites(lua);
    lua_pushvalue(lua, -2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void sprite_follow_canvases(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    canvas_push_sprites(lua);
    script_serial_rewind(lua, mark);

    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 2)) {
        Sprite *sprite = lua_touserdata(lua, -2);
        lua_getiuservalue(lua, -2, SPRITE_ASSET);
        sprite->canvas = lua_touserdata(lua, -1);
    }
    lua_pop(lua, 1);
}

static Sprite *push_new(lua_State *lua, int index, const char *what) {
    index = lua_absindex(lua, index);
    Sprite *sprite = object_new(lua, &SPRITE_TYPE);
    *sprite = open_path(lua, index, what);
    lua_setiuservalue(lua, -2, SPRITE_ASSET);
    note_canvas(lua, sprite);
    if (sprite->canvas) return sprite;

    lua_pushvalue(lua, index);
    lua_setiuservalue(lua, -2, SPRITE_PATH);
    return sprite;
}

const Sprite *sprite_push(lua_State *lua, int index, const char *what) {
    const Sprite *given = object_test(lua, index, &SPRITE_TYPE);
    if (!given) return push_new(lua, index, what);
    lua_pushvalue(lua, index);
    return given;
}

void sprite_take_pose(lua_State *lua, int options, Sprite *sprite) {
    int top = lua_gettop(lua);
    if (check_option(lua, options, "scale")) sprite->scale = vec_check_scale(lua, -1);
    if (check_option(lua, options, "pivot"))
        sprite->pivot = vec2_sub(vec_check(lua, -1, "pivot"), (Vec2){0.5, 0.5});
    sprite->flip = check_option_boolean(lua, options, "flip", sprite->flip);
    lua_settop(lua, top);
}

static uint32_t check_cell(lua_State *lua, int index, const Sprite *sprite) {
    double number = floor(check_number(lua, index, "a frame"));
    Sheet sheet = sheet_of(sim_of(lua), sprite);
    if (sheet.tag) sheet.cells = animation_step_count(sheet.animation, sheet.tag);
    if (number < 1 || number > sheet.cells)
        script_raise(lua, "%s has no frame %.0f: cut into %dx%d pixels, it has frames 1 to %u",
                     sprite->path, number, sheet.width, sheet.height, sheet.cells);
    return (uint32_t)number - 1;
}

void sprite_take_frame(lua_State *lua, int index, Sprite *sprite) {
    sprite->grid.is_cut = true;
    sprite->still = check_cell(lua, index, sprite);
    sprite->fps = 0;
    sprite->is_timed = false;
    sprite->frames = NULL;
}

// The list is on top of the stack, and the sprite's object is at `object`.
static void take_frames(lua_State *lua, int object, Sprite *sprite) {
    check_table(lua, -1, "frames");
    lua_Unsigned count = lua_rawlen(lua, -1);
    if (count < 1 || count > FRAME_LIMIT)
        script_raise(lua, "frames must list from 1 to %d frames", FRAME_LIMIT);

    sprite->grid.is_cut = true;
    uint32_t *frames = lua_newuserdatauv(lua, (size_t)count * sizeof *frames, 0);
    lua_setiuservalue(lua, object, SPRITE_FRAMES);
    for (lua_Unsigned i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        frames[i] = check_cell(lua, -1, sprite);
        lua_pop(lua, 1);
    }

    sprite->frames = frames;
    sprite->frame_count = (uint32_t)count;
    sprite->is_timed = sheet_of(sim_of(lua), sprite).animation != NULL;
    if (sprite->fps == 0 && !sprite->is_timed) sprite->fps = DEFAULT_FPS;
}

static void take_grid(lua_State *lua, int options, Sprite *sprite) {
    SpriteGrid *grid = &sprite->grid;
    const struct {
        const char *name;
        int *value;
        int least;
    } sizes[] = {
        {"width", &grid->width, 1},
        {"height", &grid->height, 1},
        {"margin", &grid->margin, 0},
        {"spacing", &grid->spacing, 0},
    };

    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *name = sizes[i].name;
        if (!check_option(lua, options, name)) continue;

        *sizes[i].value = (int)check_integer(lua, -1, name, sizes[i].least, IMAGE_MAX_SIDE);
        grid->is_cut = true;
        changed = true;
    }

    const Image *image = sheet_of(sim_of(lua), sprite).image;
    bool fits = grid->width + 2 * grid->margin <= image->frame_width &&
                grid->height + 2 * grid->margin <= image->frame_height;
    if (changed && !fits)
        script_raise(lua, "%s is %dx%d pixels, too small for one such frame", sprite->path,
                     image->frame_width, image->frame_height);
}

// The name is on top of the stack.
static void take_tag(lua_State *lua, Sprite *sprite) {
    const char *name = check_string(lua, -1, "tag");
    const Animation *animation = sheet_of(sim_of(lua), sprite).animation;
    if (!animation) script_raise(lua, "only the whole frames of an Aseprite file have tags");

    const AnimationTag *tag = find_tag(animation, tag_key(name));
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = 0; !tag && i < animation->tags.count; i++)
        suggest_offer(&suggestion, animation->tags.items[i].name);
    if (!tag) check_fail_unknown(lua, "tag", &suggestion);

    sprite->tag = tag_key(name);
    sprite->frames = NULL;
    sprite->still = 0;
    sprite->is_timed = true;
    sprite->once = tag->repeats > 0;
}

static size_t check_layer(lua_State *lua, int index, const Animation *animation) {
    Suggestion suggestion = suggest_begin(check_string(lua, index, "a layer"));
    for (size_t i = 0; i < animation->layers.count; i++) {
        if (strcmp(animation->layers.items[i], suggestion.word) == 0) return i;
        suggest_offer(&suggestion, animation->layers.items[i]);
    }
    check_fail_unknown(lua, "layer", &suggestion);
}

// A name, or a list of them, is on top of the stack.
static void take_layers(lua_State *lua, Sprite *sprite) {
    Sim *sim = sim_of(lua);
    const Image *image = image_of(sim, sprite);
    int value = lua_gettop(lua);
    bool is_list = lua_istable(lua, value);
    lua_Unsigned count = is_list ? lua_rawlen(lua, value) : 1;
    if (count == 0 || (is_list && count > image->animation.layers.count))
        script_raise(lua, "layers must list some of the layers of an Aseprite file");

    buffer_clear(&sim->scratch);
    for (lua_Unsigned i = 1; i <= count; i++, lua_settop(lua, value)) {
        if (is_list) lua_rawgeti(lua, value, (lua_Integer)i);
        buffer_printf(&sim->scratch, "%s\n",
                      image->animation.layers.items[check_layer(lua, -1, &image->animation)]);
    }

    Failure failure;
    image = media_image_with(sim->media, image->blob, (ImageOptions){.layers = sim->scratch.data},
                             &failure);
    if (!image) script_raise(lua, "%s", failure.message);
    sprite->layers = image->options.layers;
}

// Applies the options at index 2 to the new sprite on top of the stack, and returns it to Lua.
static int take_options(lua_State *lua, Sprite *sprite) {
    static const char *const OPTIONS[] = {"width",  "height",    "margin", "spacing", "frame",
                                          "frames", "fps",       "loop",   "scale",   "flip",
                                          "pivot",  "pixel_art", "tag",    "layers",  NULL};

    int object = lua_gettop(lua);
    check_options(lua, 2, OPTIONS);
    take_grid(lua, 2, sprite);
    sprite_take_pose(lua, 2, sprite);
    if (check_option(lua, 2, "layers")) take_layers(lua, sprite);
    if (check_option(lua, 2, "tag")) take_tag(lua, sprite);
    sprite->once = !check_option_boolean(lua, 2, "loop", !sprite->once);
    sprite->pixel_art = check_option_boolean(lua, 2, "pixel_art", sprite->pixel_art);

    if (check_option(lua, 2, "frames")) take_frames(lua, object, sprite);
    sprite->fps = check_option_range(lua, 2, "fps", 1e-3, 1e4, sprite->fps);
    sprite->grid.is_cut |= sprite->fps > 0;
    if (check_option(lua, 2, "frame")) sprite_take_frame(lua, -1, sprite);

    lua_settop(lua, object);
    return 1;
}

int sprite_make(lua_State *lua) {
    lua_settop(lua, 2);
    if (!object_test(lua, 1, &CANVAS_TYPE)) check_string(lua, 1, "the file's name");
    return take_options(lua, push_new(lua, 1, "the file's name"));
}

static int sprite_with(lua_State *lua) {
    const Sprite *original = object_self(lua, &SPRITE_TYPE);
    lua_settop(lua, 2);
    Sprite *sprite = object_new(lua, &SPRITE_TYPE);
    *sprite = *original;

    for (int value = SPRITE_ASSET; value <= SPRITE_FRAMES; value++) {
        lua_getiuservalue(lua, 1, value);
        lua_setiuservalue(lua, -2, value);
    }
    note_canvas(lua, sprite);
    return take_options(lua, sprite);
}

static int sprite_index(lua_State *lua) {
    const Sprite *sprite = lua_touserdata(lua, 1);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    Sheet sheet = sheet_of(sim_of(lua), sprite);

    if (strcmp(name, "path") == 0)
        lua_getiuservalue(lua, 1, SPRITE_PATH);
    else if (strcmp(name, "width") == 0)
        lua_pushinteger(lua, sheet.width);
    else if (strcmp(name, "height") == 0)
        lua_pushinteger(lua, sheet.height);
    else if (strcmp(name, "count") == 0)
        lua_pushinteger(lua, frame_count(sprite, &sheet));
    else if (strcmp(name, "duration") == 0)
        lua_pushnumber(lua, duration_of(sprite, &sheet));
    else
        lua_getfield(lua, lua_upvalueindex(1), name);
    return 1;
}

static int sprite_equal(lua_State *lua) {
    const Sprite *a = object_test(lua, 1, &SPRITE_TYPE);
    const Sprite *b = object_test(lua, 2, &SPRITE_TYPE);
    lua_pushboolean(lua, a && b && a->canvas == b->canvas && hash_alike(a, b));
    return 1;
}

void sprite_register(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {{"__index", sprite_index}, {"__eq", sprite_equal}, {0}};
    static const luaL_Reg METHODS[] = {{"with", sprite_with}, {0}};
    object_register(lua, &SPRITE_TYPE, METAMETHODS, METHODS);
}
