#include "tools/editor/view.h"

#include "base/math/maths.h"
#include "draw/motion.h"
#include "sim/inspect.h"
#include "sim/shape_drawing.h"

bool view_begin(lua_State *lua, View *view) {
    Tools *tools = tools_of(lua);
    const DrawList *frame = timeline_frame(tools->timeline);
    if (!frame || !bridge_has_game(lua)) return false;

    Letterbox box = letterbox_fit_inside(tools->overlay.width, tools->overlay.height,
                                         tools->output.inset, frame->width, frame->height);
    if (box.width == 0) return false;

    // Follow the renderer's interpolation, or overlays would run ahead of the bodies.
    const DrawList *previous = timeline_previous_frame(tools->timeline);
    double alpha = previous ? tools->timings.alpha : 1;
    Vec2 screen = {frame->width, frame->height};
    Matrix camera = camera_matrix(motion_camera(frame, previous, alpha), screen);
    Matrix place = matrix_place((Vec2){box.x, box.y}, 0, (double)box.width / frame->width);

    *view = (View){
        .list = &tools->overlay,
        .world = sim_world(bridge_sim(lua)),
        .matrix = matrix_multiply(&place, &camera),
        .box = box,
        .unit = tools->scale,
        .line = 1.5 * tools->scale,
        .alpha = alpha,
    };
    view->zoom = vec2_length(view->matrix.x_axis);
    return true;
}

Vec2 view_point(const View *view, Vec2 point) {
    return matrix_point(&view->matrix, point);
}

BodyPose view_pose(const View *view, BodyId body) {
    BodyPose pose;
    body_read_poses(view->world, body.index, 1, &pose);
    pose.position = view_point(view, vec2_lerp(pose.previous_position, pose.position, view->alpha));
    pose.radius *= (float)view->zoom;
    return pose;
}

bool view_shows(const View *view, const BodyPose *pose) {
    Vec2 half = {view->box.width / 2.0, view->box.height / 2.0};
    Vec2 offset = vec2_sub(pose->position, vec2_add((Vec2){view->box.x, view->box.y}, half));
    return fabs(offset.x) < half.x + pose->radius && fabs(offset.y) < half.y + pose->radius;
}

// As in the game's picture, the centre of mass goes straight and the body turns about it.
PlacedShape view_placed_shape(const View *view, BodyId body) {
    BodyPose pose;
    body_read_poses(view->world, body.index, 1, &pose);
    const Shape *shape = body_shape(view->world, body);
    Vec2 local = shape ? shape_center(shape) : (Vec2){0, 0};

    double angle = motion_angle(pose.previous_angle, pose.angle, view->alpha);
    Vec2 from =
        vec2_add(pose.previous_position, vec2_rotate(local, maths_direction(pose.previous_angle)));
    Vec2 to = vec2_add(pose.position, vec2_rotate(local, maths_direction(pose.angle)));
    Vec2 center = vec2_lerp(from, to, view->alpha);
    return (PlacedShape){
        .shape = shape,
        .position = vec2_sub(center, vec2_rotate(local, maths_direction(angle))),
        .angle = angle,
    };
}

Vec2 view_point_on(const View *view, BodyId body, Vec2 point) {
    if (!body.generation) return view_point(view, point);

    PlacedShape shown = view_placed_shape(view, body);
    Vec2 turn = maths_direction(shown.angle - body_number(view->world, body, BODY_ANGLE));
    Vec2 offset = vec2_rotate(vec2_sub(point, body_position(view->world, body)), turn);
    return view_point(view, vec2_add(shown.position, offset));
}

void view_draw_shape(const View *view, const PlacedShape *placed, double outline, Color color) {
    view->list->pen.transform = view->matrix;
    shape_draw(view->list, placed, outline / view->zoom, color);
    view->list->pen.transform = MATRIX_IDENTITY;
}

void view_draw_wall(const View *view, WallId wall, double width, Buffer *scratch) {
    WallGeometry shape = wall_geometry(view->world, wall);
    Vec2 origin = vec2_lerp(shape.previous_position, shape.position, view->alpha);
    Vec2 turn = maths_direction(shape.angle);

    buffer_resize(scratch, shape.count * sizeof(Vec2));
    Vec2 *points = (Vec2 *)(void *)scratch->data;
    for (size_t i = 0; i < shape.count; i++)
        points[i] = view_point(view, vec2_add(origin, vec2_rotate(shape.points[i], turn)));

    draw_polyline(view->list, points, shape.count, shape.shape != WALL_CHAIN, width, view->color);
}
