// Running the physics ahead on a copy of the world, as the coming ticks would without any script.
#pragma once

#include "sim/game/game.h"

typedef struct Prediction {
    World *world; // the copy, which has the game's handles; it lasts until the next prediction
    BodyId body;
    double expires_at; // of that body
    double first_dt;   // of the first tick
    double dt;         // of each later one
    Clock clock;
    bool is_in_tick;    // the next step belongs to a tick that has begun
    double next_expiry; // no other body's lifetime is over before this
} Prediction;

// How many ticks it takes to predict so many seconds of game time.
double prediction_count_ticks(const Sim *sim, double seconds);
// The seconds from now at which a predicted tick starts. The first tick is 1.
double prediction_tick_start(const Prediction *prediction, int tick);
// `what` is the stack index of a live body or of a kind, and `fields` that of a table, or 0.
Prediction prediction_begin(lua_State *lua, int what, int fields);
// Runs one tick, and leaves its touches in the copy's queue. False if the body is gone instead.
bool prediction_step(lua_State *lua, Prediction *prediction);
