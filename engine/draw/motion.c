#include "draw/motion.h"

#include "base/math/maths.h"

#include <stdlib.h>
#include <string.h>

// A command or a camera that moves further than this in a tick has teleported, and is not
// interpolated. They are fractions of the screen's longer side.
#define COMMAND_REACH (1.0 / 16)
#define CAMERA_REACH (1.0 / 3)
// A command may pass over this many of the previous list's, which are then taken to be gone.
enum { LOOKAHEAD = 4 };

void motion_free(Motion *motion) {
    free(motion->partners.items);
    free(motion->links.items);
    free(motion->groups.items);
    free(motion->points.items);
    *motion = (Motion){0};
}

static double lerp(double from, double to, double alpha) {
    return from + (to - from) * alpha;
}

double motion_angle(double from, double to, double alpha) {
    return from == to ? to : to - remainder(to - from, MATHS_TAU) * (1 - alpha);
}

static double screen_side(const DrawList *list) {
    return fmax(list->width, list->height);
}

// False after a cut: a new screen size, a teleport, or a zoom that has doubled or halved.
static bool camera_is_continuous(const DrawList *list, const DrawList *previous) {
    if (list->width != previous->width || list->height != previous->height) return false;

    Camera from = previous->camera;
    Camera to = list->camera;
    double pixels_moved = vec2_distance(from.pos, to.pos) * to.zoom;
    bool zoom_is_close = to.zoom < from.zoom * 2 && from.zoom < to.zoom * 2;
    return pixels_moved <= screen_side(list) * CAMERA_REACH && zoom_is_close;
}

static const DrawPen *pen_of(const DrawList *list, const DrawCommand *command) {
    return &list->pens.items[command->pen];
}

static bool has_points(DrawKind kind) {
    return kind == DRAW_POLYLINE || kind == DRAW_LOOP || kind == DRAW_POLYGON || kind == DRAW_MESH;
}

// Commands can be matched only if they share a site, a kind, a plane and a body. The body's id is
// spread over all the bits by a large multiplier. Bit 0 is set, since 0 marks an empty slot.
static uint64_t group_key(const DrawList *list, const DrawCommand *command) {
    const DrawPen *pen = pen_of(list, command);
    uint64_t site = command->site;
    uint64_t kind = command->kind;
    uint64_t plane = pen->plane;
    uint64_t owner = pen->body ? list->frames.items[pen->body - 1].id + 1 : 0;

    uint64_t packed = site << 32 | kind << 8 | plane << 1;
    return (packed + owner * 0xD1B54A32D192ED02U) | 1;
}

// The group of the commands that this one could be matched with. NULL if there is none and not
// `create`, and for bodies and trails, which carry their own previous places.
static MotionGroup *group_of(Motion *motion, const DrawList *list, const DrawCommand *command,
                             bool create) {
    if (command->kind == DRAW_BODIES || command->kind == DRAW_TRAIL) return NULL;
    uint64_t key = group_key(list, command);

    // Fibonacci hashing and linear probing, in a table at most half full.
    size_t mask = motion->groups.count - 1;
    size_t slot = (size_t)(key * 0x9E3779B97F4A7C15U >> 40) & mask;
    while (motion->groups.items[slot].key && motion->groups.items[slot].key != key)
        slot = (slot + 1) & mask;

    MotionGroup *group = &motion->groups.items[slot];
    if (create) group->key = key;
    return group->key ? group : NULL;
}

// A second point that moves with the command, so that a match is judged by its shape as well.
static Vec2 far_point(const DrawList *list, const DrawCommand *command) {
    if (command->kind == DRAW_LINE || command->kind == DRAW_ARROW) return command->extent;
    if (command->kind == DRAW_RECT || command->kind == DRAW_GRADIENT)
        return vec2_add(command->pos, command->extent);
    if (has_points(command->kind)) return list->points.items[command->first + command->count / 2];
    return (Vec2){command->pos.x + command->radius, command->pos.y};
}

// How far it would move on the screen, in logical pixels.
static double jump(const Motion *motion, const DrawCommand *old, const DrawCommand *command) {
    if (has_points(command->kind) && old->count != command->count) return INFINITY;

    const DrawPen *pen = pen_of(motion->list, command);
    const Matrix *from = &pen_of(motion->previous, old)->transform;
    const Matrix *to = &pen->transform;
    Vec2 near_jump = vec2_sub(matrix_point(from, old->pos), matrix_point(to, command->pos));
    Vec2 far_jump = vec2_sub(matrix_point(from, far_point(motion->previous, old)),
                             matrix_point(to, far_point(motion->list, command)));

    double zoom = draw_plane_is_screen(pen->plane) ? 1 : motion->list->camera.zoom;
    return sqrt(fmax(vec2_length2(near_jump), vec2_length2(far_jump))) * zoom;
}

// Returns 1 + the index of the previous command that this one continues, or 0.
static uint32_t take_partner(Motion *motion, MotionGroup *group, const DrawCommand *command) {
    uint32_t best = 0;
    uint32_t candidate = group->next;
    double limit = screen_side(motion->list) * COMMAND_REACH;
    int passed = 0;

    // Scenes draw in much the same order on each tick, so try only the next few that are unmatched.
    for (int i = 0; candidate && i <= LOOKAHEAD && limit > 0; i++) {
        const DrawCommand *old = &motion->previous->commands.items[candidate - 1];
        double distance = jump(motion, old, command);
        if (distance < limit) {
            best = candidate;
            passed = i;
            limit = distance / 2; // a later one must be clearly better
        }
        candidate = motion->links.items[candidate - 1];
    }

    if (best) {
        group->next = motion->links.items[best - 1];
        group->surplus -= passed;
    } else if (group->surplus < 0 || !group->next) {
        group->surplus++; // this one is new
    } else {
        group->next = motion->links.items[group->next - 1]; // this one jumped
    }
    return best;
}

// Finds each command's partner in the previous list.
static void match(Motion *motion) {
    const DrawList *list = motion->list;
    const DrawList *previous = motion->previous;

    size_t slots = 16;
    while (slots < 2 * previous->commands.count) slots *= 2;
    ARRAY_RESERVE(motion->groups, slots);
    ARRAY_RESERVE(motion->links, previous->commands.count);
    ARRAY_RESERVE(motion->partners, list->commands.count);
    motion->groups.count = slots;
    memset(motion->groups.items, 0, slots * sizeof *motion->groups.items);

    // Chain the previous commands of each group. Going backwards leaves them in order.
    for (size_t i = previous->commands.count; i-- > 0;) {
        MotionGroup *group = group_of(motion, previous, &previous->commands.items[i], true);
        if (!group) continue;
        motion->links.items[i] = group->next;
        group->next = (uint32_t)i + 1;
        group->surplus++;
    }

    // The surplus tells a command that is new from one that has jumped.
    for (size_t i = 0; i < list->commands.count; i++) {
        MotionGroup *group = group_of(motion, list, &list->commands.items[i], false);
        if (group) group->surplus--;
    }

    for (size_t i = 0; i < list->commands.count; i++) {
        const DrawCommand *command = &list->commands.items[i];
        MotionGroup *group = group_of(motion, list, command, false);
        motion->partners.items[i] = group ? take_partner(motion, group, command) : 0;
    }
}

static bool is_between(const DrawList *list, const DrawList *previous, double alpha) {
    return previous && alpha < 1 && camera_is_continuous(list, previous);
}

Camera motion_camera(const DrawList *list, const DrawList *previous, double alpha) {
    if (!is_between(list, previous, alpha)) return list->camera;

    // The reciprocal keeps still the point that a zoom is centred on.
    Camera from = previous->camera;
    Camera to = list->camera;
    return (Camera){
        .pos = vec2_lerp(from.pos, to.pos, alpha),
        .zoom = from.zoom == to.zoom ? to.zoom : 1 / lerp(1 / from.zoom, 1 / to.zoom, alpha),
        .angle = motion_angle(from.angle, to.angle, alpha),
    };
}

// How far the camera is moved, in the world, when the painter puts it on a whole pixel.
static Vec2 camera_rounding(const DrawList *list, Camera camera) {
    if (!list->pixel_art) return (Vec2){0, 0};

    Vec2 screen = {list->width, list->height};
    Vec2 origin = camera_matrix(camera, screen).origin;
    Vec2 excess = {origin.x - round(origin.x), origin.y - round(origin.y)};
    Matrix to_world = matrix_place((Vec2){0, 0}, camera.angle, 1 / camera.zoom);
    return matrix_direction(&to_world, excess);
}

void motion_begin(Motion *motion, const DrawList *list, const DrawList *previous, double alpha) {
    motion->list = list;
    motion->alpha = list->is_frozen ? 1 : alpha;
    motion->previous = is_between(list, previous, motion->alpha) ? previous : NULL;
    motion->camera = motion_camera(list, previous, alpha);
    motion->rounding = camera_rounding(list, motion->camera);
    if (motion->previous) match(motion);
}

// Interpolates a transform's axis by direction and length, so that it does not shrink as it turns.
// One that turns by 60 degrees or more, as in a flip, is not interpolated.
static Vec2 lerp_axis(Vec2 from, Vec2 to, double alpha) {
    if (from.x == to.x && from.y == to.y) return to;

    double from_length = vec2_length(from);
    double to_length = vec2_length(to);
    if (vec2_dot(from, to) <= 0.5 * from_length * to_length) return to;
    return vec2_scale(vec2_normalized(vec2_lerp(from, to, alpha)),
                      lerp(from_length, to_length, alpha));
}

static void pose_between(Motion *motion, const DrawCommand *old, Pose *pose) {
    double alpha = motion->alpha;
    DrawCommand *command = &pose->command;
    const Matrix *from = &pen_of(motion->previous, old)->transform;
    const Matrix *to = &pose->transform;
    if (!matrix_equal(from, to))
        pose->transform = (Matrix){
            .x_axis = lerp_axis(from->x_axis, to->x_axis, alpha),
            .y_axis = lerp_axis(from->y_axis, to->y_axis, alpha),
            .origin = vec2_lerp(from->origin, to->origin, alpha),
        };

    command->pos = vec2_lerp(old->pos, command->pos, alpha);
    command->radius = lerp(old->radius, command->radius, alpha);

    // Angles that differ by a radian or more have jumped, or wrapped round.
    bool angles = command->kind == DRAW_ARC || command->kind == DRAW_IMAGE ||
                  command->kind == DRAW_SHAPE || command->kind == DRAW_LIGHT;
    if (!angles || vec2_distance(old->extent, command->extent) < 1)
        command->extent = vec2_lerp(old->extent, command->extent, alpha);

    if (!has_points(command->kind)) return;
    ARRAY_RESERVE(motion->points, command->count);
    for (uint32_t i = 0; i < command->count; i++)
        motion->points.items[i] =
            vec2_lerp(motion->previous->points.items[old->first + i], pose->points[i], alpha);
    pose->points = motion->points.items;
}

void motion_pose(Motion *motion, uint32_t command, Pose *pose) {
    const DrawList *list = motion->list;
    pose->command = list->commands.items[command];
    const DrawPen *pen = pen_of(list, &pose->command);

    bool trail = pose->command.kind == DRAW_TRAIL;
    pose->transform = pen->transform;
    pose->points = NULL;
    if (trail || has_points(pose->command.kind))
        pose->points = list->points.items + pose->command.first;

    // A trail keeps its head's previous position in `extent`.
    if (trail)
        pose->command.pos = vec2_lerp(pose->command.extent, pose->command.pos, motion->alpha);

    uint32_t partner = motion->previous ? motion->partners.items[command] : 0;
    if (partner) pose_between(motion, &motion->previous->commands.items[partner - 1], pose);

    // What a body's `draw` adds is in the body's frame, and moves with it.
    if (pen->body) {
        const DrawBody *body = &list->frames.items[pen->body - 1].body;
        Vec2 position = motion_position(motion, body);
        double angle = motion_angle(body->previous_angle, body->angle, motion->alpha);
        Matrix frame = matrix_place(position, angle, 1);
        pose->transform = matrix_multiply(&frame, &pose->transform);
    }
}
