// The pyramid, the tumbler, the grid and the rain have the parameters of Box2D's own benchmarks.
#include "base/math/maths.h"
#include "stage.h"

static void put_piece(Stage *stage, int number, Piece piece) {
    if (piece.density == 0) piece.density = 1;
    stage->pieces[number] = piece;
    if (number >= stage->count) stage->count = number + 1;
    stage->engine->add_piece(stage->world, number, &piece);
}

static int add_piece(Stage *stage, Piece piece) {
    put_piece(stage, stage->count, piece);
    return stage->count - 1;
}

static void add_hinge(Stage *stage, int slot, Hinge hinge) {
    stage->hinges[hinge.b][slot] = hinge;
    stage->engine->add_hinge(stage->world, &hinge);
}

static Vec2 metres(double x, double y) {
    return (Vec2){x * METRE, y * METRE};
}

static Piece square_at(Vec2 position, double side) {
    return (Piece){.form = FORM_BOX, .position = position, .length = side, .friction = 0.6};
}

static void build_pyramid(Stage *stage, int step) {
    if (step > 0) return;
    stage->engine->add_block(stage->world, metres(0, 1), metres(200, 2), 0.6);
    for (int row = 0; row < 100; row++)
        for (int column = 0; column < 100 - row; column++)
            add_piece(stage, square_at(metres(column + row / 2.0 - 49.5, -row - 0.5), METRE));
}

static void build_tumbler(Stage *stage, int step) {
    if (step > 0) return;
    Piece frame = {FORM_FRAME, .length = 20 * METRE, .radius = METRE / 2, .density = 50,
                   .friction = 0.6};
    add_hinge(stage, 0,
              (Hinge){.a = -1,
                      .b = add_piece(stage, frame),
                      .motor_speed = 25 * MATHS_PI / 180,
                      .motor_most = 1e8 * METRE * METRE * METRE * METRE});
    for (int row = 0; row < 45; row++)
        for (int column = 0; column < 45; column++)
            add_piece(stage, square_at(metres(0.4 * column - 9, 9 - 0.4 * row), METRE / 4));
    stage->room = 15 * METRE;
}

// It hangs from the seven discs in the middle of its top row, whose density is infinite.
static void build_grid(Stage *stage, int step) {
    if (step > 0) return;
    for (int column = 0; column < 100; column++) {
        for (int row = 0; row < 100; row++) {
            bool is_held = row == 0 && column >= 47 && column <= 53;
            Piece piece = {FORM_DISC, metres(column, row), .radius = 0.4 * METRE,
                           .density = is_held ? INFINITY : 1, .group = 1};
            int disc = add_piece(stage, piece);
            if (row > 0) add_hinge(stage, 0, (Hinge){disc - 1, disc, metres(column, row - 0.5)});
            if (column > 0)
                add_hinge(stage, 1, (Hinge){disc - 100, disc, metres(column - 0.5, row)});
        }
    }
}

// Upright capsules, in metres above the feet; limits are in half turns.
typedef struct Bone {
    int parent;
    double center, length, radius, pivot, low, high;
} Bone;

enum { BONES = 11, DOLLS_IN_A_GROUP = 5, RAIN_ROWS = 5, RAIN_COLUMNS = 40, RAIN_DELAY = 8 };

static const Bone SKELETON[BONES] = {
    {-1, 0.95, 0.04, 0.095},                 // hip
    {0, 1.2, 0.27, 0.09, 1, -0.25, 0},       // torso
    {1, 1.48, 0.08, 0.075, 1.4, -0.3, 0.1},  // head
    {0, 0.78, 0.25, 0.06, 0.9, -0.05, 0.4},  // thigh
    {3, 0.46, 0.28, 0.045, 0.625, -0.5, 0},  // shin
    {0, 0.78, 0.25, 0.06, 0.9, -0.05, 0.4},  // thigh
    {5, 0.46, 0.28, 0.045, 0.625, -0.5, 0},  // shin
    {1, 1.22, 0.25, 0.035, 1.35, -0.1, 0.8}, // arm
    {7, 0.98, 0.25, 0.03, 1.1, -0.2, 0.3},   // forearm
    {1, 1.22, 0.25, 0.035, 1.35, -0.1, 0.8}, // arm
    {9, 0.98, 0.25, 0.03, 1.1, -0.2, 0.3},   // forearm
};

static void put_ragdoll(Stage *stage, int doll, double x, double y) {
    for (int i = 0; i < BONES; i++) {
        const Bone *bone = &SKELETON[i];
        put_piece(stage, doll * BONES + i,
                  (Piece){FORM_CAPSULE, metres(x, y - bone->center), MATHS_PI / 2,
                          bone->length * METRE, bone->radius * METRE, .friction = 0.2,
                          .group = 1 + doll % DOLLS_IN_A_GROUP});
        if (bone->parent < 0) continue;
        add_hinge(stage, 0,
                  (Hinge){doll * BONES + bone->parent, doll * BONES + i, metres(x, y - bone->pivot),
                          bone->low * MATHS_PI, bone->high * MATHS_PI, .hertz = 5,
                          .motor_most = 0.025 * METRE * METRE * METRE * METRE});
    }
}

// A column of ragdolls is dropped 40 metres onto floors of tiles, in place of the oldest.
static void rain_ragdolls(Stage *stage, int step) {
    for (int row = 0; step == 0 && row < RAIN_ROWS; row++)
        for (int tile = 0; tile <= 500; tile++)
            stage->engine->add_block(stage->world, metres(tile * 0.5 - 125, -45 * row),
                                     metres(0.5, 0.5), 0.6);
    if (step % RAIN_DELAY != 0) return;

    int column = step / RAIN_DELAY % RAIN_COLUMNS;
    for (int row = 0; row < RAIN_ROWS; row++)
        for (int i = 0; i < DOLLS_IN_A_GROUP; i++)
            put_ragdoll(stage, (column * RAIN_ROWS + row) * DOLLS_IN_A_GROUP + i,
                        6.25 * (column + 0.5) - 125 + 0.5 * i, -40 - 45 * row);
}

// Balls of the default material on a square grid, in a room that is 10 pixels clear of it.
static void fill_room(Stage *stage, int balls, int boxes, double spin) {
    int count = balls + boxes;
    int columns = (int)ceil(sqrt(count));
    double side = 14 * columns + 20;
    stage->engine->add_room(stage->world, side, spin);
    stage->room = side * sqrt(0.5);

    uint32_t random = 1;
    for (int i = 0; i < count; i++) {
        random = random * 1664525 + 1013904223;
        double radius = 4 + 2 * ((random >> 8) / 16777216.0);
        int row = i / columns;
        Vec2 position = {14 * (i % columns - (columns - 1) / 2.0),
                         14 * ((columns - 1) / 2.0 - row)};
        bool is_box = boxes > 0 && i % (count / boxes) == 0;
        add_piece(stage, (Piece){is_box ? FORM_BOX : FORM_DISC, position,
                                 .length = is_box ? 2 * radius : 0, .radius = is_box ? 0 : radius,
                                 .bounce = 0.5, .friction = 0.4});
    }
}

static void build_pour(Stage *stage, int step) {
    if (step == 0) fill_room(stage, 3000, 0, 0);
}

static void build_drum(Stage *stage, int step) {
    if (step == 0) fill_room(stage, 3000, 0, 0.6);
}

static void build_medley(Stage *stage, int step) {
    if (step == 0) fill_room(stage, 5000, 200, 0.6);
}

const Scene SCENES[] = {
    {"pyramid", 10 * METRE, false, 500, build_pyramid},
    {"tumbler", 10 * METRE, true, 750, build_tumbler},
    {"grid", 10 * METRE, false, 500, build_grid},
    {"rain", 10 * METRE, true, 1000, rain_ragdolls},
    {"pour", 900, true, 600, build_pour},
    {"drum", 900, true, 600, build_drum},
    {"medley", 900, true, 600, build_medley},
};
const size_t SCENE_COUNT = COUNT_OF(SCENES);
