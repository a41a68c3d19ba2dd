// The world as the window shows it, for drawing over it.
#pragma once

#include "physics/physics.h"
#include "tools/editor/bridge.h"

// How the world lies in the window on this frame, and what to draw over it with.
typedef struct View {
    DrawList *list;
    const World *world;
    Matrix matrix; // from the world to the window's pixels
    Letterbox box; // the scene's part of the window
    double zoom;   // pixels to a unit of the world
    double unit;   // pixels to a unit of the layout
    double line;   // an overlay's line width, in pixels
    double alpha;  // how far the frame is from the previous tick to this one
    Color color;
} View;

// False when there is nothing to see.
bool view_begin(lua_State *lua, View *view);
Vec2 view_point(const View *view, Vec2 point);
// Its position and radius are in pixels.
BodyPose view_pose(const View *view, BodyId body);
bool view_shows(const View *view, const BodyPose *pose);
// Where a body is shown, between two ticks, in the world. A disc's shape is NULL.
PlacedShape view_placed_shape(const View *view, BodyId body);
// In pixels, where a point of the world that moves with the body is shown. The body may be null.
Vec2 view_point_on(const View *view, BodyId body, Vec2 point);

// Widths are in pixels. An `outline` of 0 fills the shape.
void view_draw_shape(const View *view, const PlacedShape *placed, double outline, Color color);
void view_draw_wall(const View *view, WallId wall, double width, Buffer *scratch);
