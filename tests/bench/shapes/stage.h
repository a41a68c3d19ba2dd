// Scenes with shapes, joints and moving walls, written once for every engine. Units are pixels, and
// y is down.
#pragma once

#include "base/buffer.h"
#include "physics/types.h"

#define STEP_SECONDS (1.0 / 60)
#define METRE 20.0

typedef enum Form { FORM_DISC, FORM_BOX, FORM_CAPSULE, FORM_FRAME } Form;

typedef struct Piece {
    Form form;
    Vec2 position;
    double angle;
    // A disc has a radius, a box a length, and a capsule both. A frame is a hollow square, whose
    // sides have that length between their middles and are twice the radius thick.
    double length, radius;
    double density, bounce, friction;
    int group; // pieces of one group above 0 pass through each other
} Piece;

typedef struct Hinge {
    int a, b; // pieces; `a` is -1 for the world
    Vec2 point;
    double low, high; // no limits if they are equal
    double hertz;
    double motor_speed, motor_most;
} Hinge;

typedef struct Pose {
    Vec2 position;
    double angle;
} Pose;

// Pieces are numbered by the caller. Adding one with a number in use replaces that piece.
typedef struct Engine {
    // 0 substeps is the engine's default.
    void *(*create)(double gravity, bool sleeps, int substeps);
    void (*add_piece)(void *world, int number, const Piece *piece);
    void (*add_hinge)(void *world, const Hinge *hinge);
    void (*add_block)(void *world, Vec2 center, Vec2 size, double friction);
    // A square room about the origin, which spins.
    void (*add_room)(void *world, double side, double spin);
    void (*step)(void *world);
    Pose (*pose)(void *world, int number);
    void (*print_phases)(void *world); // may be NULL
    void (*destroy)(void *world);
} Engine;

extern const Engine engine_orrery, engine_box2d;

enum { MAX_PIECES = 11000 };

// A scene in one engine, with what has been put into it.
typedef struct Stage {
    const Engine *engine;
    void *world;
    Piece pieces[MAX_PIECES];
    Hinge hinges[MAX_PIECES][2]; // by their `b`; unused where that is the same as `a`
    int count;
    double room; // the distance from the origin past which a piece is lost, or 0
} Stage;

typedef struct Scene {
    const char *name;
    double gravity;
    bool sleeps;
    int steps;
    void (*before_step)(Stage *stage, int step); // step 0 builds it
} Scene;

extern const Scene SCENES[];
extern const size_t SCENE_COUNT;

typedef struct Quality {
    double mean_overlap, most_overlap; // as shares of the thinner piece's half width
    double mean_gap, most_gap;         // of hinges, in pixels
    int lost;
} Quality;

Quality stage_quality(const Stage *stage);

// Writes a piece's Shape to `block`.
void piece_make_shape(const Piece *piece, Buffer *block);
