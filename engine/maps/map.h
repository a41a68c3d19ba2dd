// A level as plain data, whichever editor it came from. It never changes once it is made.
//
// Lengths are pixels, from the editor's origin. Layers are listed from the back to the front.
#pragma once

#include "assets/image.h"
#include "draw/draw.h"

struct json_t;

enum {
    MAP_MAX_SIDE = 16384,    // in cells
    MAP_MAX_CELLS = 1 << 25, // of all layers together
    MAP_MAX_TILES = 1 << 18, // of all tilesets together
    MAP_MAX_OBJECTS = 100000,
    MAP_MAX_LAYERS = 1000,
    MAP_MAX_CELL_SIZE = 8192, // in pixels
};

// A cell holds a tile's id, or 0, and Tiled's flags. The diagonal flip comes before the others.
#define MAP_FLIP_X UINT32_C(0x80000000)
#define MAP_FLIP_Y UINT32_C(0x40000000)
#define MAP_FLIP_DIAGONAL UINT32_C(0x20000000)
#define MAP_TILE_ID UINT32_C(0x0FFFFFFF)
// For an index that there is none of.
#define MAP_NONE UINT32_MAX

typedef enum MapShape { MAP_POINT, MAP_RECTANGLE, MAP_ELLIPSE, MAP_POLYGON, MAP_POLYLINE } MapShape;

// A rectangle has its four corners as points, and an ellipse a polygon that stands for it.
typedef struct MapOutline {
    MapShape shape;
    uint32_t count;
    const Vec2 *points;
} MapOutline;

typedef struct MapFrame {
    uint32_t tile;
    double until; // in seconds from the start of the animation
} MapFrame;

// A tile of a tileset, a value of an IntGrid, or a character of a text map.
typedef struct MapTile {
    uint32_t id;
    Color color;              // tints the image, or is drawn in its place
    const char *name, *group; // a class, or the names of an IntGrid value; either may be NULL
    const Image *image;       // or NULL
    DrawRect frame;           // in the image
    Vec2 size;                // as it is drawn
    Vec2 offset;              // of its bottom left corner from its cell's
    // For a tile of Tiled's that is stretched to fill a box:
    Vec2 anchor; // the point of the box, from 0 to 1, that places a tile object
    Vec2 shift;  // its offset at its own size
    bool keeps_aspect;
    uint32_t outline_count, frame_count;
    const MapOutline *outlines; // what collides, in the unit square; with none, its whole cell does
    const MapFrame *frames;
    struct json_t *properties; // or NULL
} MapTile;

// A picture that is not simply its cell's tile: a tile object, an image layer, or one of the tiles
// that LDtk's rules have stacked up.
typedef struct MapStamp {
    uint32_t tile; // its id; or 0, and then it shows `frame` of `image`
    const Image *image;
    DrawRect frame;
    Matrix place; // of the unit square
    double depth; // a tile object's y, which Tiled draws them in order of
    uint8_t alpha;
    uint32_t cell;   // of the layer's `source`: it goes when that cell is set. Or MAP_NONE
    uint32_t object; // that it is the picture of, or MAP_NONE
} MapStamp;

// Stamps are culled in runs of this many.
enum { MAP_STAMP_RUN = 32 };

typedef struct MapBounds {
    Vec2 low, high;
} MapBounds;

// What is written in a text object.
typedef struct MapText {
    const char *text;
    double size;
    Color color;
    Vec2 anchor; // as a DrawText's
    bool wraps;
} MapText;

typedef struct MapObject {
    int64_t id;
    const char *iid; // LDtk's id, which is text; or NULL
    const char *name, *class;
    uint32_t layer;
    Vec2 center, size; // like the outline, without its layer's offset
    double angle;
    MapOutline outline;
    const MapStamp *stamp;     // or NULL
    const MapText *text;       // or NULL
    struct json_t *properties; // or NULL
} MapObject;

// A group is a layer with nothing in it. What it does to those within it is already in their
// fields.
typedef struct MapLayer {
    const char *name;
    uint32_t parent; // its group, which comes before it; or MAP_NONE
    bool visible;
    Color tint;
    DrawBlend blend;
    Vec2 offset;
    // It is drawn moved by (the centre of the view - parallax_origin) * (1 - parallax).
    Vec2 parallax, parallax_origin;
    double scale;
    struct json_t *properties; // or NULL

    // Its grid, if `cells` is not NULL. The first cell is `first_column` cells from the origin.
    const uint32_t *cells;
    int columns, rows, first_column, first_row;
    Vec2 cell_size;
    uint32_t first_tile, tile_count; // those that its cells may hold, in order of id
    bool has_own_sheet;              // they are those of an LDtk tileset, counted from 1
    bool leftwards, upwards;         // the order in which cells are drawn
    bool stamps_show_cells;          // so that a cell draws itself only once it has been set

    const MapStamp *stamps;
    uint32_t stamp_count;
    const MapBounds *run_bounds;
    uint32_t source;           // the layer whose cells the stamps were made from
    bool repeats_x, repeats_y; // its one stamp does, without end
    bool has_text;
} MapLayer;

typedef struct MapData {
    Vec2 corner, size; // the corner is zero unless the map is infinite
    Vec2 cell_size;
    Color background;
    double overhang; // the furthest that any tile reaches out of its cell
    const MapLayer *layers;
    const MapTile *tiles;
    const MapObject *objects;
    uint32_t layer_count, tile_count, object_count;
    struct json_t *properties; // or NULL
} MapData;

// The tile with that id among `count` that are in order of id, or NULL. Flags are ignored.
const MapTile *map_find_tile(const MapTile *tiles, uint32_t count, uint32_t cell);
static inline const MapTile *map_layer_tile(const MapData *map, const MapLayer *layer,
                                            uint32_t cell) {
    return layer->tile_count
               ? map_find_tile(map->tiles + layer->first_tile, layer->tile_count, cell)
               : NULL;
}
// The id of the tile that an animated one shows at a time.
uint32_t map_animate(const MapTile *tile, double seconds);

// Flips a picture within `place`, which maps its unit square.
Matrix map_flip(Matrix place, uint32_t flags);
// Where the unit square of a tile lies in its layer, when it is in a cell of the grid.
Matrix map_place_tile(const MapLayer *layer, const MapTile *tile, uint32_t flags, int column,
                      int row);
// The upright box round the unit square.
MapBounds map_bounds_of(const Matrix *place);
static inline MapBounds map_bounds_union(MapBounds a, MapBounds b) {
    return (MapBounds){.low = {fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                       .high = {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}
