// SLOT_CANVASES has at 0 the set of sprites that show a canvas. From 1, for each canvas that is
// being painted, it has nil or a table of the nodes that may have been drawn on it, by key.
#include "sim/media/canvas.h"

#include "script/table.h"

#include <string.h>

// The type does not count a canvas's user value, so hashes and reloads do not walk its history.
enum { CANVAS_NODE = 1 };
enum { NODE_PARENT = 1, NODE_HELD };

static void describe(const void *object, Buffer *text) {
    const Painting *painting = &((const Canvas *)object)->node->painting;
    buffer_printf(text, "canvas %dx%d", painting->width, painting->height);
}

static void hash(const void *object, Hasher *hasher) {
    hash_integer(hasher, ((const Canvas *)object)->node->painting.key);
}

const ObjectType CANVAS_TYPE = {
    .name = "canvas",
    .size = sizeof(Canvas),
    .describe = describe,
    .hash = hash,
};

// Pushes a node with room for what follows it.
static PaintNode *push_node(lua_State *lua, uint32_t nested_count, size_t size) {
    size_t header = sizeof(PaintNode) + nested_count * sizeof(PaintNode *);
    header = (header + sizeof(double) - 1) / sizeof(double) * sizeof(double);

    PaintNode *node = lua_newuserdatauv(lua, header + size, nested_count ? NODE_HELD : NODE_PARENT);
    *node = (PaintNode){
        .painting = {.packed = (char *)node + header, .size = size},
        .total_size = header + size,
    };
    return node;
}

// Pops the node.
static void set_node(lua_State *lua, int index) {
    ((Canvas *)lua_touserdata(lua, index))->node = lua_touserdata(lua, -1);
    lua_setiuservalue(lua, index, CANVAS_NODE);
}

static void push_blank(lua_State *lua, int width, int height) {
    Hasher hasher = {0};
    hash_integer(&hasher, (uint64_t)width << 32 | (uint64_t)height);

    Painting *painting = &push_node(lua, 0, 0)->painting;
    painting->key = hasher.value;
    painting->width = width;
    painting->height = height;
}

void canvas_push(lua_State *lua, int width, int height) {
    push_blank(lua, width, height);
    Canvas *canvas = lua_newuserdatauv(lua, sizeof *canvas, CANVAS_NODE);
    *canvas = (Canvas){.type = &CANVAS_TYPE};
    object_push_metatable(lua, &CANVAS_TYPE);
    lua_setmetatable(lua, -2);

    lua_insert(lua, -2);
    set_node(lua, lua_gettop(lua) - 1);
}

void canvas_clear(lua_State *lua, int index) {
    Canvas *canvas = lua_touserdata(lua, index);
    push_blank(lua, canvas->node->painting.width, canvas->node->painting.height);
    set_node(lua, index);
    canvas->painted_on = 0;
}

// Pushes the table at a place in the slot. Returns true if it had to be made.
static bool push_entry(lua_State *lua, int place) {
    slot_push(lua, SLOT_CANVASES);
    bool is_new = lua_rawgeti(lua, -1, place) == LUA_TNIL;
    if (is_new) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, place);
    }
    lua_remove(lua, -2);
    return is_new;
}

void canvas_push_sprites(lua_State *lua) {
    if (!push_entry(lua, 0)) return;
    lua_newtable(lua);
    table_set_text(lua, "__mode", "k");
    lua_setmetatable(lua, -2);
}

void canvas_hold(lua_State *lua, int index) {
    int depth = sim_of(lua)->paint_depth;
    if (depth == 0) return;

    const Canvas *canvas = lua_touserdata(lua, index);
    push_entry(lua, depth);
    lua_getiuservalue(lua, index, CANVAS_NODE);
    lua_rawseti(lua, -2, (lua_Integer)canvas->node->painting.key);
    lua_pop(lua, 1);
}

// Pushes what canvas_hold has gathered at a depth, and forgets it.
static void take_held(lua_State *lua, int depth) {
    slot_push(lua, SLOT_CANVASES);
    lua_rawgeti(lua, -1, depth);
    lua_pushnil(lua);
    lua_rawseti(lua, -3, depth);
    lua_remove(lua, -2);
}

static void count_canvas(void *count, const Image **image) {
    if ((*image)->painting) ++*(uint32_t *)count;
}

typedef struct Nesting {
    lua_State *lua;
    int held; // a stack index
    PaintNode *node;
} Nesting;

// The heap may not point at a copy, so the node takes its place.
static void nest_canvas(void *context, const Image **image) {
    if (!(*image)->painting) return;
    Nesting *nesting = context;
    PaintNode *node = nesting->node;

    lua_rawgeti(nesting->lua, nesting->held, (lua_Integer)(*image)->key);
    const PaintNode *nested = lua_touserdata(nesting->lua, -1);
    lua_pop(nesting->lua, 1);

    node->nested[node->nested_count++] = nested;
    if (nested->depth >= node->depth) node->depth = nested->depth + 1;
    *image = &PAINTINGS_NESTED;
}

static void check_limits(lua_State *lua, const PaintNode *node) {
    if (node->depth > CANVAS_MAX_DEPTH)
        script_raise(lua,
                     "canvases can be drawn on one another only %d deep, so a canvas cannot feed "
                     "back into itself; to fade one, paint over it with draw.blend(\"erase\")",
                     CANVAS_MAX_DEPTH);
    if (node->total_size > CANVAS_MAX_SIZE)
        script_raise(lua,
                     "a canvas remembers all that is painted on it, up to %d MB; if it is painted "
                     "afresh each time, call its :clear() first",
                     CANVAS_MAX_SIZE >> 20);
}

// The table from take_held is on top of the stack.
static void add_list(lua_State *lua, int index, DrawList *list) {
    const PaintNode *parent = ((const Canvas *)lua_touserdata(lua, index))->node;
    Nesting nesting = {.lua = lua, .held = lua_gettop(lua)};
    uint32_t nested_count = 0;
    paintings_each_image(list, count_canvas, &nested_count);

    Buffer *packed = &sim_of(lua)->scratch;
    buffer_clear(packed);
    painting_pack(list, packed);

    PaintNode *node = nesting.node = push_node(lua, nested_count, packed->size);
    Painting *painting = &node->painting;
    memcpy(painting->packed, packed->data, packed->size);
    painting->key = paintings_key(parent->painting.key, list);
    painting->length = parent->painting.length + 1;
    painting->lineage = painting->length == 1 ? painting->key : parent->painting.lineage;
    painting->width = list->width;
    painting->height = list->height;
    node->parent = parent;
    node->total_size += parent->total_size;
    node->depth = parent->depth;

    if (nested_count > 0) {
        DrawList view = {0};
        painting_view(painting, &view);
        paintings_each_image(&view, nest_canvas, &nesting);
        lua_pushvalue(lua, nesting.held);
        lua_setiuservalue(lua, -2, NODE_HELD);
    }
    check_limits(lua, node);

    lua_getiuservalue(lua, index, CANVAS_NODE);
    lua_setiuservalue(lua, -2, NODE_PARENT);
    set_node(lua, index);
}

static DrawList *begin_list(Sim *sim, const Canvas *canvas) {
    if (sim->paint_depth == 0) sim->interrupted = sim->list;
    DrawList *list = &sim->paint_lists[sim->paint_depth++];
    draw_begin(list, canvas->node->painting.width, canvas->node->painting.height);
    draw_plane(list, DRAW_PLANE_FRONT);

    // A top level must paint the same each time that it runs, or a reload would see an edit.
    list->time = sim->top_level_depth > 0 ? 0 : sim->game->time.now;
    list->pixel_art = sim->game->settings.config.pixel_art;
    return list;
}

void canvas_paint(lua_State *lua, int index) {
    Sim *sim = sim_of(lua);
    Canvas *canvas = lua_touserdata(lua, index);
    if (sim->paint_depth == PAINT_DEPTH_LIMIT)
        script_raise(lua, "calls of paint can be only %d deep in one another", PAINT_DEPTH_LIMIT);

    DrawList *outer = sim->list;
    DrawList *list = sim->list = begin_list(sim, canvas);
    bool succeeded = script_try(lua);
    sim->list = outer;
    take_held(lua, sim->paint_depth--);
    if (!succeeded) {
        lua_pop(lua, 1);
        lua_error(lua);
    }

    // Redrawing a frame runs the scene's drawing code again, which must not paint twice.
    uint64_t now = sim->game->ticks + 1;
    bool is_repeat = sim->is_redrawing && canvas->painted_on == now;
    if (list->commands.count > 0 && !is_repeat) add_list(lua, index, list);
    if (!sim->is_redrawing) canvas->painted_on = now;
    lua_pop(lua, 1);
}
