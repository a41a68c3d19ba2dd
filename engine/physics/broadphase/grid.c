// Searches a grid that has been built, and keeps its paths up to date.
#include "physics/broadphase/grid.h"

#include "physics/broadphase/kernels.h"

Finder grid_finder(const Grid *grid, Scratch *scratch, float scale) {
    float *reach = SCRATCH_ARRAY(scratch, float, grid->level_count);
    for (uint32_t i = 0; i < grid->level_count; i++) reach[i] = grid->levels[i].reach;
    return (Finder){.grid = grid, .scratch = scratch, .scale = scale, .reach = reach};
}

uint32_t grid_join(Finder *finder, uint32_t first, uint32_t end) {
    return finder->grid->kernels->join(finder, first, end);
}

// A share of the step as one of the grid's window, early by more than its rounding.
static double share_of_window(const Grid *grid, double share) {
    return positive_part((share - grid->first_share - 1e-6) * grid->windows);
}

bool grid_search(Finder *finder, uint32_t body, uint32_t skip, float from) {
    if (finder->grid->span > 0) from = (float)share_of_window(finder->grid, from);
    return finder->grid->kernels->search(finder, body, skip, from);
}

void grid_update(Finder *finder, uint32_t body, const Path *path, double radius, double dt,
                 double from) {
    const Grid *grid = finder->grid;
    Path in_window;
    if (grid->span > 0) {
        in_window = path_after(path, grid->start);
        path = &in_window;
        dt = grid->span;
        from = share_of_window(grid, from);
    }

    uint32_t slot = grid->slots[body];
    Quad chord = grid_chord(duo_of(grid->origin), duo_of(path->position), duo_of(path->velocity),
                            duo_of(path->acceleration), dt, from);
    grid->x[slot] = chord[0];
    grid->y[slot] = chord[1];
    grid->dx[slot] = chord[2];
    grid->dy[slot] = chord[3];
    grid->radius[slot] = grid_padded_radius(chord, radius + path_sag(path, dt - from * dt));

    // The body stays in its cell, so its level must now reach from there over the rest of the
    // chord. That part lies `half` of the displacement to either side of `center`.
    float center = (float)from / 2;
    float half = 0.5F - center;
    Quad binned = grid->binned[body];
    float reach_x = fabsf(chord[0] + chord[2] * center - binned[0]) + fabsf(chord[2]) * half;
    float reach_y = fabsf(chord[1] + chord[3] * center - binned[1]) + fabsf(chord[3]) * half;
    float needed = grid->radius[slot] * finder->scale + greater_float(reach_x, reach_y);

    float *reach = &finder->reach[grid->level_numbers[body]];
    *reach = greater_float(*reach, needed);
}

void grid_take_reach(Grid *grid, const Finder *finder) {
    for (uint32_t i = 0; i < grid->level_count; i++) {
        grid->outgrown |= finder->reach[i] > grid->levels[i].reach;
        grid->levels[i].reach = greater_float(grid->levels[i].reach, finder->reach[i]);
    }
}
