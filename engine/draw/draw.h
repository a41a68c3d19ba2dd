// The draw list: one tick's picture as plain data, outside the heap.
//
//     draw_begin(list, 1280, 720);           // then set list->camera, ->background and so on
//     draw_plane(list, DRAW_PLANE_FRONT);
//     draw_circle(list, center, 10, color);
//
// Commands are shown by plane, then by z, then in the order added. Within one plane and z, trails
// lie under everything else and glows over it. A function that returns bool returns false, and
// adds nothing, when the list is full. Numbers are finite and sizes are not negative.
//
// Images, fonts and shader sources are borrowed, and must outlive the list's last rendering.
#pragma once

#include "draw/camera.h"
#include "draw/color.h"

struct Font;
struct Image;

enum {
    DRAW_MAX_COMMANDS = 500000,
    DRAW_MAX_BODIES = 2000000, // particles included
    DRAW_MAX_POINTS = 4000000, // of all polylines, polygons, shapes and trails
    DRAW_MAX_TILES = 500000,
    DRAW_MAX_TEXT = 1 << 20, // bytes
    DRAW_MAX_DEPTH = 64,     // of draw_push
    DRAW_MAX_EFFECTS = 8,
    DRAW_MAX_UNIFORMS = 100000,
    DRAW_MAX_UNIFORM_VALUES = 256, // numbers in one uniform
    DRAW_MAX_LAYERS = 1000,
    DRAW_MAX_LAYER_DEPTH = 8,
    DRAW_MAX_LIGHTS = 1000,
    DRAW_MAX_CASTERS = 200000,
    DRAW_RECENT_SHAPES = 256,
};

typedef enum DrawPlane {
    DRAW_PLANE_SKY,
    DRAW_PLANE_BACKDROP,
    DRAW_PLANE_BODIES,
    DRAW_PLANE_FRONT,
    DRAW_PLANE_HUD
} DrawPlane;

// The others are seen through the camera.
static inline bool draw_plane_is_screen(DrawPlane plane) {
    return plane == DRAW_PLANE_SKY || plane == DRAW_PLANE_HUD;
}

typedef enum DrawBlend {
    DRAW_BLEND_ALPHA,
    DRAW_BLEND_ADD,
    DRAW_BLEND_MULTIPLY,
    DRAW_BLEND_ERASE // to transparent in a layer or a canvas, and elsewhere to black
} DrawBlend;

typedef struct DrawRect {
    double x, y, width, height;
} DrawRect;

// A part of an image, and how it lies about the point where it is drawn.
typedef struct DrawSprite {
    const struct Image *image;
    DrawRect frame; // in the image's pixels
    Vec2 scale;     // negative flips
    Vec2 pivot;     // from the frame's centre, in frame sizes: (0, 0.5) stands on the point
    bool pixel_art; // unfiltered, as every image is in a list of pixel art
} DrawSprite;

// A part of an image, or a patch of plain colour, that meets its neighbours without a crack.
typedef struct DrawTile {
    const struct Image *image; // or NULL
    DrawRect frame;            // in the image's pixels
    Matrix place;              // of the unit square
    Color color;
    bool pixel_art;
} DrawTile;

typedef struct DrawText {
    struct Font *font;
    double size;        // of the em
    double width;       // wrap to this; 0 for no wrapping
    double line_height; // as a multiple of the font's own; 0 for 1
    Vec2 anchor;        // the point of the block that lies at `pos`: (0, 0) top left, (1, 1) bottom
                        // right. Lines are aligned to match
} DrawText;

// What text looks like unless it says otherwise.
typedef struct DrawFont {
    DrawText style;
    Color color;
} DrawFont;

// What a mesh has at each of its points.
typedef struct DrawCorner {
    float u, v; // from 0 to 1 over the sprite's frame
    Color color;
} DrawCorner;

typedef struct DrawTriangles {
    const Vec2 *points;
    const DrawCorner *corners; // one for each point
    size_t count;
    const uint32_t *indices; // three for each triangle
    size_t index_count;
} DrawTriangles;

// Triangles as the list keeps them. Their points are the command's.
typedef struct DrawMesh {
    uint32_t first_corner, first_index, index_count;
    uint32_t sprite; // 1 + an index into `sprites`, or 0
} DrawMesh;

// The points within `radius` of a polygon: of one point a circle, and of two a capsule. Only a
// convex polygon has a radius. Points wind from +x towards +y.
typedef struct DrawOutline {
    const Vec2 *points;
    size_t count;
    double radius;
} DrawOutline;

// An outline as the list keeps it.
typedef struct DrawPart {
    uint32_t first, count; // in `points`
    double radius;
} DrawPart;

// The union of some parts.
typedef struct DrawShape {
    uint64_t key;          // a hash of them, which is the same in every list
    uint32_t first, count; // in `parts`
    Vec2 low, high;        // its bounding box
    double reach;          // from its origin
    bool is_box;           // one circle, capsule or rectangle, which may be rounded or turned
    Vec2 box_axis, box_half;
} DrawShape;

typedef enum DrawLook {
    DRAW_LOOK_DISC,
    DRAW_LOOK_SOFT, // fades from the centre to the rim
    DRAW_LOOK_SQUARE,
    DRAW_LOOK_NONE // only its glow shows
} DrawLook;

// A body or a particle. After a teleport, and on its first tick, `previous` equals `pos`.
typedef struct DrawBody {
    Vec2 pos, previous;
    float angle, previous_angle;
    float radius;
    float glow; // 0 for none; 1 is a sun
    Color color;
    unsigned look : 2; // a DrawLook
    // Set by the list: 1 + an index into `shapes` if it is shaped, else into `sprites`; or 0.
    unsigned is_shaped : 1;
    unsigned detail : 29;
} DrawBody;

typedef enum DrawJoin {
    DRAW_ALONE,
    DRAW_CONTINUES, // it is one thing with the caster before it
    DRAW_TILE,      // it is convex, and shades as one mass with every such caster that it touches
} DrawJoin;

// A convex outline that casts shadows, in the frame of a body or a wall.
typedef struct DrawCaster {
    Vec2 pos, previous;
    float angle, previous_angle;
    DrawPart outline;
    DrawJoin join;
} DrawCaster;

// A user's GLSL (see docs/drawing.md). A NULL source is the built-in bloom.
typedef struct DrawShader {
    const char *path, *source;
    uint32_t first_uniform, uniform_count; // set by the list
} DrawShader;

typedef struct DrawUniform {
    uint32_t name;             // offset into `text`, of a C string
    uint32_t first, count;     // in `values`
    const struct Image *image; // for a sampler
} DrawUniform;

typedef struct DrawEffect {
    uint32_t shader;
    bool over_hud;
} DrawEffect;

// What applies to the commands added next. Write its fields freely; draw_push saves them all.
typedef struct DrawPen {
    DrawPlane plane;
    double z;
    DrawBlend blend;
    uint32_t shader; // from draw_shader, or 0
    bool clipped;
    DrawRect clip;  // on the logical screen, whatever the transform
    uint32_t body;  // set by draw_body_frame: 1 + an index into `frames`, or 0
    uint32_t layer; // set by draw_layer_begin, or 0; draw_pop leaves it alone
    uint32_t font;  // set by draw_font: 1 + an index into `fonts`, or 0
    Matrix transform;
} DrawPen;

typedef struct DrawFrame {
    uint64_t id;
    DrawBody body;
} DrawFrame;

typedef enum DrawKind {
    DRAW_CIRCLE,
    DRAW_SOFT_CIRCLE,
    DRAW_RING,
    DRAW_ARC,
    DRAW_LINE,
    DRAW_ARROW,
    DRAW_RECT,
    DRAW_GRADIENT,
    DRAW_POLYLINE,
    DRAW_LOOP,
    DRAW_POLYGON,
    DRAW_SHAPE,
    DRAW_MESH,
    DRAW_LAYER,
    DRAW_LIGHT,
    DRAW_TEXT,
    DRAW_IMAGE,
    DRAW_TILES,
    DRAW_TRAIL,
    DRAW_BODIES
} DrawKind;

typedef struct DrawCommand {
    DrawKind kind;
    Color color;
    uint32_t pen;          // index into `pens`
    uint32_t site;         // see DrawList.site
    uint32_t first, count; // its points, bytes of text, tiles or bodies
    // An index into `sprites`, `shapes`, `meshes` or `texts`; how many of its bodies glow; a
    // layer's number; whether a light casts shadows.
    uint32_t detail;
    union {
        Color bottom;          // of a gradient
        uint32_t shaped_count; // of its bodies
    };
    Vec2 pos;
    // A line's other end; a rect's size; an arc's two angles; a trail's previous head; an image's
    // or a shape's angle, as x; a light's angle and spread.
    Vec2 extent;
    double radius; // or a layer's opacity
    double width;  // or the softness of a light's shadows
} DrawCommand;

// How much of the limits has been used.
typedef struct DrawQuota {
    size_t commands, points, frames;
    uint32_t recent_shapes[DRAW_RECENT_SHAPES]; // by key: those that can be used again for nothing
} DrawQuota;

// Zero is an empty list, ready for draw_begin.
typedef struct DrawList {
    int width, height; // the logical screen
    Color background;
    bool pixel_art; // drawn at the logical size with unfiltered images, then enlarged
    double time;    // the scene's, for shaders
    Camera camera;
    Vec2 camera_step; // how far it moved in this tick
    bool is_frozen;   // bodies have not moved in this tick, whatever their `previous` says
    // When set, all that lies under the HUD is multiplied by `ambient` plus the lights.
    bool is_lit;
    Color ambient;
    DrawPen pen;
    // Names the code that is drawing, such as its line. Commands are interpolated only from those
    // of the previous list that have the same site.
    uint32_t site;
    // What is added while this is set has limits of its own. It is for looks that are drawn only
    // when somebody is watching, and so must not decide whether the scene's own drawing fits.
    bool optional;

    // The rest is written by the functions below, and read by the renderer.
    ARRAY(DrawCommand) commands;
    ARRAY(DrawPen) pens;
    ARRAY(DrawBody) bodies;
    ARRAY(DrawFrame) frames;
    ARRAY(Vec2) points;
    ARRAY(DrawPart) parts;
    ARRAY(DrawShape) shapes;
    ARRAY(DrawSprite) sprites;
    ARRAY(DrawTile) tiles;
    ARRAY(DrawText) texts;
    ARRAY(DrawFont) fonts;
    ARRAY(DrawMesh) meshes;
    ARRAY(DrawCorner) corners;
    ARRAY(uint32_t) indices;
    ARRAY(uint32_t) lights; // indices into `commands`
    ARRAY(DrawCaster) casters;
    ARRAY(DrawShader) shaders;
    ARRAY(DrawUniform) uniforms;
    ARRAY(float) values;
    Buffer text;
    DrawEffect effects[DRAW_MAX_EFFECTS];
    int effect_count;
    int layer_count, layer_depth;
    DrawPen stack[DRAW_MAX_DEPTH];
    int depth;
    DrawQuota used[2]; // by `optional`
} DrawList;

void draw_free(DrawList *list);
// Empties the list, keeping its memory. The camera shows the world as the screen, the background
// is COLOR_BACKGROUND, and the plane is the HUD.
void draw_begin(DrawList *list, int width, int height);
// Starts afresh in a plane: the pen is reset, and what was pushed is forgotten.
void draw_plane(DrawList *list, DrawPlane plane);

// False when too deep, and when nothing was pushed.
bool draw_push(DrawList *list);
bool draw_pop(DrawList *list);
void draw_translate(DrawList *list, Vec2 offset);
void draw_rotate(DrawList *list, double angle);
void draw_scale(DrawList *list, Vec2 factor);
// Narrows the pen's clip rectangle.
void draw_clip(DrawList *list, DrawRect rect);
bool draw_font(DrawList *list, const DrawFont *font);
// Replaces the pen's transform with a body's own frame, which is interpolated as the body is.
// `id` tells one body's commands from another's. A moving wall can pass as a body.
bool draw_body_frame(DrawList *list, uint64_t id, const DrawBody *body);

// Strokes are centred on their path and have round ends and corners. A width of 0 is a hairline:
// one logical pixel at any zoom.
bool draw_circle(DrawList *list, Vec2 center, double radius, Color color);
// Fades from the centre to nothing at the rim.
bool draw_soft_circle(DrawList *list, Vec2 center, double radius, Color color);
// `size` is its whole width and height.
bool draw_ellipse(DrawList *list, Vec2 center, Vec2 size, Color color);
bool draw_ring(DrawList *list, Vec2 center, double radius, double width, Color color);
bool draw_arc(DrawList *list, Vec2 center, double radius, double from, double to, double width,
              Color color);
bool draw_line(DrawList *list, Vec2 from, Vec2 to, double width, Color color);
bool draw_arrow(DrawList *list, Vec2 from, Vec2 to, double width, Color color);
bool draw_polyline(DrawList *list, const Vec2 *points, size_t count, bool closed, double width,
                   Color color);
// Filled when `outline` is 0; otherwise a border of that width, inside the rectangle.
bool draw_rect(DrawList *list, DrawRect rect, double corner_radius, double outline, Color color);
bool draw_gradient(DrawList *list, DrawRect rect, Color top, Color bottom);
// Any outline, concave or crossing itself, filled by the non-zero rule.
bool draw_polygon(DrawList *list, const Vec2 *points, size_t count, Color color);
// Their edges are not smoothed, so that meshes can meet without a seam. `sprite` may be NULL.
bool draw_mesh(DrawList *list, const DrawTriangles *triangles, const DrawSprite *sprite);
bool draw_text(DrawList *list, const char *text, size_t size, Vec2 pos, const DrawText *style,
               Color color);
bool draw_image(DrawList *list, const DrawSprite *sprite, Vec2 pos, double angle, Color tint);

// Returns a value for the functions that take a `shape`, or 0 when the list is full. `origin` is
// the point that will lie where the shape is drawn.
uint32_t draw_store_shape(DrawList *list, const DrawOutline *parts, size_t count, Vec2 origin);
// Filled, with a darker rim, when `outline` is 0; otherwise a stroke of that width round its edge.
bool draw_shape(DrawList *list, uint32_t shape, Vec2 pos, double angle, double outline,
                Color color);
// Tiles added one after another, with the same pen and site, share one command. Only the pen's
// transform is interpolated, so which tiles there are may change freely from tick to tick.
bool draw_tile(DrawList *list, const DrawTile *tile);
// A canvas is brought up to date only if the list has a sprite of it, which a tile does not add.
void draw_keep_sprite(DrawList *list, const DrawSprite *sprite);

// Bodies added one after another with the same pen share one command. With a sprite, which may be
// NULL, the frame's longer side spans the diameter before `scale`, and the colour tints it.
bool draw_body(DrawList *list, const DrawBody *body, const DrawSprite *sprite);
// The shape takes the place of its disc, and gives its glow a form.
bool draw_shaped_body(DrawList *list, const DrawBody *body, uint32_t shape);
// A ribbon in the body's colour that tapers and fades from the body back through `points`, which
// are its earlier positions at even intervals, oldest first.
bool draw_trail(DrawList *list, const DrawBody *body, const Vec2 *points, size_t count);

// What is added between these two is drawn on a transparent picture of its own, in its own order.
// That takes the place of one command with the present pen, but for the blend mode and the shader.
// `outer` is the pen from before the beginning, which the end goes back to.
bool draw_layer_begin(DrawList *list, double opacity, DrawBlend blend, uint32_t shader);
void draw_layer_end(DrawList *list, const DrawPen *outer);

typedef struct DrawLight {
    Vec2 pos;
    double radius; // at a share x of this, its brightness is (1 - x^2)^2
    Color color;
    bool shadows;
    double softness; // the size of its source
    double angle;    // of the middle of its beam
    double spread;   // the beam's whole width; zero, or a turn or more, is all round
} DrawLight;

bool draw_light(DrawList *list, const DrawLight *light);
// A box of the world that holds every light with shadows. False if there is none.
bool draw_shadow_bounds(const DrawList *list, Vec2 *low, Vec2 *high);
// Only the place of `body` counts. A caster that holds a light does not shade it, and nor do
// those that are one thing with it.
bool draw_caster(DrawList *list, const DrawBody *body, const DrawOutline *outline, DrawJoin join);

// Returns a value for pen.shader or draw_effect, or 0 when the list is full. The two functions
// after it give uniforms to the shader added last; those not given are zero.
uint32_t draw_shader(DrawList *list, const char *path, const char *source);
bool draw_uniform(DrawList *list, const char *name, const float *values, size_t count);
bool draw_uniform_image(DrawList *list, const char *name, const struct Image *image);
// Call after the last uniform, and use the value that this returns. A shader just like the one
// before it is merged with that one, so that they can share a draw call.
uint32_t draw_shader_end(DrawList *list);
// Passes everything under the HUD through a shader, or with `over_hud`, the HUD as well.
bool draw_effect(DrawList *list, uint32_t shader, bool over_hud);
