// Writes a plan as a scene, with every digit, so that it can be watched and made a test.
#include "plan.h"

#include <inttypes.h>

static const char SCRIPT[] =
    "local function drive(thing, x, y, x_rate, y_rate, spin, spin_rate)\n"
    "  local time, on = tick / RATE, tick < BUSY and 1 or 0\n"
    "  thing.vel = vec(x * math.cos(x_rate * time), y * math.cos(y_rate * time)) * on\n"
    "  if spin ~= 0 then thing.spin = spin * math.cos(spin_rate * time) * on end\n"
    "end\n";

// A field, unless it has its default.
static void print_number(FILE *file, const char *name, double value, double usual) {
    if (value != usual) fprintf(file, "%s = %.17g, ", name, value);
}

static void print_switch(FILE *file, const char *name, bool on) {
    if (on) fprintf(file, "%s = true, ", name);
}

static void print_wall(FILE *file, const PlannedWall *wall, int number) {
    const Vec2 *points = wall->points;
    Vec2 size = vec2_sub(points[1], points[0]);
    if (wall->shape == WALL_BOUNDS) {
        fprintf(file, "    wall[%d] = world.bounds(%.17g, %.17g, %.17g, %.17g)\n", number,
                points[0].x, points[0].y, size.x, size.y);
        return;
    }

    fprintf(file, "    wall[%d] = world.%s { ", number, wall->shape == WALL_BOX ? "box" : "wall");
    for (int i = 0; i < wall->point_count; i++) {
        Vec2 pair = wall->shape == WALL_BOX && i == 1 ? size : points[i];
        fprintf(file, "%.17g, %.17g, ", pair.x, pair.y);
    }

    const WallDef *def = &wall->def;
    fprintf(file, "pos = vec(%.17g, %.17g), ", def->position.x, def->position.y);
    print_number(file, "angle", def->angle, 0);
    print_number(file, "radius", def->radius, 0);
    print_number(file, "bounce", def->bounce, 0);
    print_number(file, "friction", def->friction, wall_defaults().friction);
    print_switch(file, "closed", wall->shape == WALL_LOOP);
    print_switch(file, "one_way", def->one_way);
    print_switch(file, "sensor", def->sensor);
    fprintf(file, "}\n");
}

static void print_shape(FILE *file, const PlannedShape *shape) {
    if (shape->form != FORM_POLYGON) {
        fprintf(file, "shape = geom.%s(%.17g, %.17g), ",
                shape->form == FORM_BOX ? "box" : "capsule", shape->size.x, shape->size.y);
        return;
    }

    fprintf(file, "shape = geom.polygon { ");
    for (int i = 0; i < shape->point_count; i++)
        fprintf(file, "vec(%.17g, %.17g), ", shape->points[i].x, shape->points[i].y);
    fprintf(file, "}, ");
}

static void print_body(FILE *file, const PlannedBody *body, int number) {
    const BodyDef *def = &body->def;
    BodyDef usual = body_defaults();
    fprintf(file, "  if tick == %d then body[%d] = world.circle { ", body->born, number);
    print_number(file, "x", def->position.x, 0);
    print_number(file, "y", def->position.y, 0);
    print_number(file, "vx", def->velocity.x, 0);
    print_number(file, "vy", def->velocity.y, 0);
    print_number(file, "angle", def->angle, 0);
    print_number(file, "spin", def->spin, 0);
    if (body->shape.form == FORM_DISC)
        print_number(file, "radius", def->radius, usual.radius);
    else
        print_shape(file, &body->shape);
    print_number(file, "mass", def->mass, 0);
    print_number(file, "bounce", def->bounce, usual.bounce);
    print_number(file, "friction", def->friction, usual.friction);
    print_number(file, "damping", def->damping, 0);
    print_number(file, "spin_damping", def->spin_damping, 0);
    print_switch(file, "fixed", def->flags & BODY_FIXED);
    print_switch(file, "sensor", def->flags & BODY_SENSOR);
    print_switch(file, "upright", def->flags & BODY_UPRIGHT);
    if (def->flags & BODY_PUSHES) fprintf(file, "response = \"push\", ");
    if (def->flags & BODY_REPORTS) fprintf(file, "hit = function() end, ");
    fprintf(file, "} end\n");
}

static bool joint_has_end(const Plan *plan, int body) {
    return body < 0 || (!plan->bodies[body].dropped && plan->bodies[body].born == 0);
}

static void print_joint_end(FILE *file, const char *name, int body, Vec2 point) {
    if (body >= 0)
        fprintf(file, "%s = body[%d], ", name, body);
    else
        fprintf(file, "%s = vec(%.17g, %.17g), ", name, point.x, point.y);
}

static void print_joint(FILE *file, const Plan *plan, const PlannedJoint *joint) {
    static const char *const TYPES[] = {[JOINT_SPRING] = "spring",
                                        [JOINT_ROD] = "rod",
                                        [JOINT_ROPE] = "rope",
                                        [JOINT_HINGE] = "hinge",
                                        [JOINT_WELD] = "weld"};
    if (!joint_has_end(plan, joint->a) || !joint_has_end(plan, joint->b)) return;

    const JointDef *def = &joint->def;
    JointDef usual = joint_defaults(def->type);
    fprintf(file, "  if tick == 0 then world.%s { ", TYPES[def->type]);
    print_joint_end(file, "a", joint->a, def->a.point);
    print_joint_end(file, "b", joint->b, def->b.point);
    if (def->b.anchored) fprintf(file, "at = vec(%.17g, %.17g), ", def->b.point.x, def->b.point.y);
    if (def->has_limits) fprintf(file, "limits = { %.17g, %.17g }, ", def->low, def->high);
    print_number(file, "length", def->length, usual.length);
    print_number(file, "hertz", def->hertz, usual.hertz);
    print_number(file, "damping", def->damping, usual.damping);
    fprintf(file, "collide = %s } end\n", def->collide ? "true" : "false");
}

static void print_drive(FILE *file, const char *list, int number, const Drive *drive) {
    if (drive_is_idle(drive)) return;
    fprintf(file, "  if %s[%d] then drive(%s[%d], %.17g, %.17g, %.17g, %.17g, %.17g, %.17g) end\n",
            list, number, list, number, drive->velocity.x, drive->velocity.y, drive->rate.x,
            drive->rate.y, drive->spin, drive->spin_rate);
}

static void print_making(FILE *file, const Plan *plan) {
    fprintf(file, "local function make()\n  if tick == 0 then\n");
    for (int i = 0; i < plan->wall_count; i++)
        if (!plan->walls[i].dropped) print_wall(file, &plan->walls[i], i);
    fprintf(file, "  end\n");

    for (int i = 0; i < plan->body_count; i++)
        if (!plan->bodies[i].dropped) print_body(file, &plan->bodies[i], i);
    for (int i = 0; i < plan->joint_count; i++)
        if (!plan->joints[i].dropped) print_joint(file, plan, &plan->joints[i]);
    fprintf(file, "end\n");
}

static void print_driving(FILE *file, const Plan *plan) {
    fprintf(file, "local function drive_all()\n");
    for (int i = 0; i < plan->wall_count; i++)
        if (!plan->walls[i].dropped) print_drive(file, "wall", i, &plan->walls[i].drive);

    for (int i = 0; i < plan->body_count; i++) {
        const PlannedBody *body = &plan->bodies[i];
        if (body->dropped) continue;
        print_drive(file, "body", i, &body->drive);
        if (body->growth == 0) continue;
        fprintf(file, "  if body[%d] and tick < BUSY then ", i);
        fprintf(file, "body[%d].radius = body[%d].radius + %.17g end\n", i, i,
                body->growth * (1.0 / plan->tick_rate));
    }
    fprintf(file, "end\n");
}

void plan_print(const Plan *plan, FILE *file) {
    const WorldSettings *settings = &plan->settings;
    fprintf(file, "-- Seed %" PRIu64 ", for %d ticks.\n", plan->seed, plan->ticks);
    fprintf(file, "local RATE, BUSY = %d, %d\n", plan->tick_rate, plan->busy_ticks);
    fprintf(file, "scene.config { api = 2, tick_rate = RATE }\n");
    fprintf(file, "world.gravity, world.substeps, world.sleep = vec(%.17g, %.17g), %d, %s\n",
            settings->gravity.x, settings->gravity.y, settings->substeps,
            settings->sleep ? "true" : "false");
    fprintf(file, "camera.pos, camera.zoom = vec(0, 0), %.3g\n", 200 / plan->size);
    fprintf(file, "wall, body, tick = {}, {}, 0\n%s", SCRIPT);

    print_making(file, plan);
    print_driving(file, plan);
    fprintf(file, "function scene.update()\n  make()\n  if tick <= BUSY then drive_all() end\n");
    fprintf(file, "  tick = tick + 1\nend\n");
}
