// The scenes that every engine is timed on, and the measures of how well it ran them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define STEP_SECONDS (1.0 / 60)

typedef struct Disc {
    double x, y, vx, vy, spin, radius;
} Disc;

// Discs of density 1 in a box from the origin, with y down. Nothing sleeps.
typedef struct Workload {
    Disc *discs;
    int count;
    double width, height;
    double gravity, bounce, friction;
    int first_steps, timed_steps;
} Workload;

// "gas", "mixed" or "pile".
Workload workload_make(const char *name, int count);
// Uniform from 0 to 1. The state starts at 1.
double workload_random(uint32_t *state);

typedef struct Quality {
    double energy;                     // kinetic
    double mean_overlap, most_overlap; // as shares of the smaller radius
    int escaped;
} Quality;

Quality workload_quality(const Workload *workload);

typedef struct Options {
    int threads, substeps; // for Orrery; 0 substeps is its default
    bool portable, strict_order;
} Options;

typedef struct Engine {
    void *(*create)(const Workload *workload, Options options);
    void (*step)(void *world);
    void (*read)(void *world, Disc *discs, int count);
    // May be NULL. Gives the hash of the state, and prints the time of each phase if asked.
    uint64_t (*inspect)(void *world, bool print_phases);
} Engine;

extern const Engine engine_orrery, engine_chipmunk, engine_box2d;

// Prints one line for the galaxy: Barnes and Hut's tree beside a direct sum.
void galaxy_run(int count, int rounds);

double median(double *values, int count);
