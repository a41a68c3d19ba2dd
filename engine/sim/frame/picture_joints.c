// The default looks of joints. Links lie under the bodies of their z, and pins over them.
#include "sim/entities/joints.h"
#include "sim/frame/picture.h"

#include "base/math/maths.h"

#define LINK_WIDTH 2.0
#define COIL_WIDTH 5.0
// A pin's radius is this share of the thinner body's thickness, up to a limit.
#define PIN_SHARE 0.22
#define LARGEST_PIN 6.0
enum { COIL_POINTS = 16, WHEEL_SPOKES = 3 };

// A zigzag, with a straight lead at each end.
static void draw_coil(DrawList *list, Vec2 from, Vec2 to, double width, Color color) {
    Vec2 side = vec2_perpendicular(vec2_normalized(vec2_sub(to, from)));
    Vec2 points[COIL_POINTS];
    for (int i = 0; i < COIL_POINTS; i++) {
        bool is_lead = i < 2 || i >= COIL_POINTS - 2;
        double offset = is_lead ? 0 : width * (i % 2 * 2 - 1);
        points[i] = vec2_add_scaled(vec2_lerp(from, to, i / (COIL_POINTS - 1.0)), side, offset);
    }
    draw_polyline(list, points, COIL_POINTS, false, LINK_WIDTH * width / COIL_WIDTH, color);
}

static double pin_radius_on(const World *world, BodyId body) {
    if (!body.generation) return LARGEST_PIN;
    const Shape *shape = body_shape(world, body);
    double radius = body_number(world, body, BODY_RADIUS);
    double thickness = shape ? shape_area(shape) / (2 * radius) : 1.25 * radius;
    return fmin(PIN_SHARE * thickness, LARGEST_PIN);
}

static double pin_radius(const World *world, const JointDef *def) {
    return fmin(pin_radius_on(world, def->a.body), pin_radius_on(world, def->b.body));
}

static Color shadow_of(Color color) {
    return color_mix(color, (Color){8, 10, 20, color.a}, 0.75);
}

// Over the whole of its travel if that is limited, and else as far as it has gone.
static void draw_rail(DrawList *list, const JointDef *def, double size, Color color) {
    Vec2 from = def->a.point;
    Vec2 to = def->b.point;
    if (def->has_limits) {
        from = vec2_add_scaled(def->a.point, def->axis, def->low);
        to = vec2_add_scaled(def->a.point, def->axis, def->high);
    }
    draw_line(list, from, to, 1.5 * size, color);
    draw_line(list, from, to, 0.7 * size, shadow_of(color));
}

// From the wheel up its axis, until it is level with the middle of the chassis.
static void draw_strut(DrawList *list, const World *world, const JointDef *def, Color color) {
    Vec2 top = def->a.point;
    if (def->a.body.generation) {
        Vec2 offset = vec2_sub(body_center_of_mass(world, def->a.body), top);
        top = vec2_add_scaled(top, def->axis, vec2_dot(offset, def->axis));
    }
    draw_coil(list, top, def->b.point, pin_radius(world, def), color);
}

static void draw_link(DrawList *list, const World *world, const JointDef *def, Color color) {
    switch (def->type) {
    case JOINT_SPRING: draw_coil(list, def->a.point, def->b.point, COIL_WIDTH, color); break;
    case JOINT_ROD:
    case JOINT_ROPE: draw_line(list, def->a.point, def->b.point, LINK_WIDTH, color); break;
    case JOINT_SLIDER: draw_rail(list, def, pin_radius(world, def), color); break;
    case JOINT_WHEEL: draw_strut(list, world, def, color); break;
    case JOINT_HINGE:
    case JOINT_WELD: break;
    }
}

static void draw_pin(DrawList *list, Vec2 at, double radius, Color color) {
    draw_circle(list, at, radius, shadow_of(color));
    draw_circle(list, at, 0.62 * radius, color);
}

// Spokes show how a plain disc turns. They are drawn in its frame, to keep up with it.
static void draw_spokes(DrawList *list, const World *world, const JointObject *joint, BodyId body) {
    BodyPose pose;
    body_read_poses(world, body.index, 1, &pose);
    DrawBody frame = {
        .pos = pose.position,
        .previous = pose.previous_position,
        .angle = pose.angle,
        .previous_angle = pose.previous_angle,
    };
    if (pose.has_shape || !draw_body_frame(list, joint->part.serial, &frame)) return;

    Color color = joint->part.color;
    draw_circle(list, (Vec2){0, 0}, 0.62 * pose.radius, shadow_of(color));
    draw_ring(list, (Vec2){0, 0}, 0.62 * pose.radius, 0.1 * pose.radius, color);
    for (int i = 0; i < WHEEL_SPOKES; i++) {
        Vec2 tip = vec2_scale(maths_direction(MATHS_TAU * i / WHEEL_SPOKES), 0.58 * pose.radius);
        draw_line(list, (Vec2){0, 0}, tip, 0.16 * pose.radius, color);
    }
    list->pen.body = 0;
}

// A square rivet, which turns with the body.
static void draw_rivet(DrawList *list, Vec2 at, double angle, double radius, Color color) {
    draw_translate(list, at);
    draw_rotate(list, angle);
    for (int inner = 0; inner < 2; inner++) {
        double half = radius * (inner ? 0.52 : 0.9);
        Vec2 corners[] = {{-half, -half}, {half, -half}, {half, half}, {-half, half}};
        draw_polygon(list, corners, COUNT_OF(corners), inner ? color : shadow_of(color));
    }
}

static void draw_pins(DrawList *list, const World *world, const JointObject *joint,
                      const JointDef *def) {
    Color color = joint->part.color;
    if (joint_holds_a_distance(def->type)) {
        const JointEnd *ends[] = {&def->a, &def->b};
        for (int i = 0; i < 2; i++)
            if (ends[i]->anchored && ends[i]->body.generation)
                draw_pin(list, ends[i]->point, 0.75 * pin_radius_on(world, ends[i]->body), color);
        return;
    }

    BodyId body = def->b.body.generation ? def->b.body : def->a.body;
    double radius = pin_radius(world, def);
    if (def->type == JOINT_WHEEL && def->b.body.generation) draw_spokes(list, world, joint, body);
    if (def->type == JOINT_WELD)
        draw_rivet(list, def->b.point, body_number(world, body, BODY_ANGLE), radius, color);
    else
        draw_pin(list, def->b.point, radius, color);
}

static bool has_pins(const JointDef *def) {
    return !joint_holds_a_distance(def->type) || def->a.anchored || def->b.anchored;
}

// Returns whether any joint has pins.
static bool draw_joints(lua_State *lua, bool pins) {
    const World *world = world_of(lua);
    DrawList *list = sim_of(lua)->list;
    bool any_has_pins = false;

    for (uint32_t i = 0, limit = joint_index_limit(world); i < limit; i++) {
        const JointObject *joint = (const JointObject *)picture_begin_part(lua, SLOT_JOINTS, i);
        if (!joint) continue;

        JointDef def = joint_read(world, joint->id);
        any_has_pins |= has_pins(&def);
        list->site = (uint32_t)joint->part.serial | UINT32_C(1) << 31;
        if (pins)
            draw_pins(list, world, joint, &def);
        else
            draw_link(list, world, &def, joint->part.color);
    }
    return any_has_pins;
}

bool picture_draw_links(lua_State *lua) {
    return draw_joints(lua, false);
}

void picture_draw_pins(lua_State *lua) {
    draw_joints(lua, true);
}
