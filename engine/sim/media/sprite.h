// Sprites: an image, a frame of a sheet or an animation, as an immutable Lua value.
//
// A sprite holds no size of its image's, so it follows the file through reloads.
#pragma once

#include "sim/bind/object.h"
#include "sim/game/game.h"

// All zero is the whole image as one frame.
typedef struct SpriteGrid {
    int width, height; // either stands for both; with neither, a cut image is a strip of squares
    int margin, spacing;
    bool is_cut;
} SpriteGrid;

typedef struct Sprite {
    const ObjectType *type;
    const uint32_t *blob;        // see asset_push. User values keep this and the next three alive.
    const struct Canvas *canvas; // in place of a blob
    const char *path;
    const uint32_t *frames; // the cells that it plays, from 0; NULL for all
    uint32_t frame_count;
    uint32_t still; // the cell that it shows while `fps` is 0
    SpriteGrid grid;
    double fps;
    // For an Aseprite file that no grid cuts:
    bool is_timed;      // it plays by the file's durations while `fps` is 0
    uint64_t tag;       // a hash of the name of the tag that it plays, or 0
    const char *layers; // as in ImageOptions; it lasts for the run
    Vec2 scale, pivot;  // as in a DrawSprite
    bool once, flip, pixel_art;
} Sprite;

// A sprite on a body, and the scene time at which its animation began.
typedef struct Playing {
    const Sprite *sprite;
    double since;
} Playing;

// Once for each state.
void sprite_register(lua_State *lua);
// assets.sprite itself.
int sprite_make(lua_State *lua);

// The sprite at `index`, or one for the path or the canvas there. The copy lasts while that value
// does.
Sprite sprite_check(lua_State *lua, int index, const char *what);
// The same as a Lua value, which is pushed.
const Sprite *sprite_push(lua_State *lua, int index, const char *what);
// Applies `scale`, `flip` and `pivot` from a table of options.
void sprite_take_pose(lua_State *lua, int options, Sprite *sprite);
// Makes it a still of the frame whose number, from 1, is at `index`.
void sprite_take_frame(lua_State *lua, int index, Sprite *sprite);

// Call once a reload has put live canvases in the place of those that its top level made.
void sprite_follow_canvases(lua_State *lua);

// Whether the two go through the same frames, however they are posed and at whatever rate.
bool sprite_plays_like(const Sprite *a, const Sprite *b);
// What it shows, `seconds` into its animation.
DrawSprite sprite_show(Sim *sim, const Sprite *sprite, double seconds);
