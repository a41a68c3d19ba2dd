#include "rigid_lab.h"

#include <stdlib.h>

BodyDef block_at(double x, double y) {
    BodyDef def = ball_at(x, y, 10);
    def.bounce = 0;
    return def;
}

static BodyId add_with_shape(Lab *lab, BodyDef def, bool is_made, Buffer *block) {
    assert_true(is_made);
    def.shape = (const Shape *)block->data;
    BodyId body = lab_add(lab, def);
    buffer_free(block);
    return body;
}

BodyId lab_add_box(Lab *lab, BodyDef def, double width, double height) {
    Buffer block = {0};
    Failure failure;
    return add_with_shape(lab, def, shape_make_box(width, height, 0, &block, &failure), &block);
}

BodyId lab_add_capsule(Lab *lab, BodyDef def, double length, double radius) {
    Buffer block = {0};
    Failure failure;
    return add_with_shape(lab, def, shape_make_capsule(length, radius, &block, &failure), &block);
}

BodyId lab_add_polygon(Lab *lab, BodyDef def, const Vec2 *points, size_t count) {
    Buffer block = {0};
    Failure failure;
    return add_with_shape(lab, def, shape_make_polygon(points, count, &block, &failure), &block);
}

WallId lab_floor(Lab *lab) {
    return lab_box(lab, -20000, 0, 40000, 100);
}

JointDef joint_at(JointType type, BodyId a, BodyId b, Vec2 point) {
    JointDef def = joint_defaults(type);
    def.a = (JointEnd){.body = a, .point = point, .anchored = a.generation != 0};
    def.b = (JointEnd){.body = b, .point = point, .anchored = b.generation != 0};
    return def;
}

JointId lab_add_joint(Lab *lab, JointDef def) {
    JointId joint = joint_create(lab->world, &def);
    assert_true(joint.generation);
    return joint;
}

double lab_joint_gap(const Lab *lab, JointId joint) {
    JointDef def = joint_read(lab->world, joint);
    return vec2_distance(def.a.point, def.b.point);
}

double lab_angular_momentum(const Lab *lab) {
    double sum = 0;
    FOR_EACH_BODY(body, lab) {
        BodyDef def = body_read(lab->world, body);
        sum += def.mass * vec2_cross(body_center_of_mass(lab->world, body), def.velocity) +
               body_inertia(lab->world, body) * def.spin;
    }
    return sum;
}

bool lab_all_asleep(const Lab *lab) {
    FOR_EACH_BODY(body, lab) {
        if (!body_asleep(lab->world, body) && !body_flag(lab->world, body, BODY_FIXED))
            return false;
    }
    return true;
}

double lab_deepest(const Lab *lab) {
    double deepest = 0;
    FOR_EACH_BODY(body, lab) {
        size_t count = 0;
        const Contact *contacts = query_contacts(lab->world, body, &count);
        for (size_t i = 0; i < count; i++) deepest = fmax(deepest, contacts[i].depth);
    }
    return deepest;
}

double lab_run_and_measure_drift(Lab *lab, int steps) {
    Vec2 *starts = calloc(body_index_limit(lab->world), sizeof *starts);
    FOR_EACH_BODY(body, lab) starts[body.index] = body_position(lab->world, body);
    lab_run(lab, steps);

    double furthest = 0;
    FOR_EACH_BODY(body, lab) {
        double drift = vec2_distance(starts[body.index], body_position(lab->world, body));
        furthest = drift <= furthest ? furthest : drift;
    }
    free(starts);
    return furthest;
}
