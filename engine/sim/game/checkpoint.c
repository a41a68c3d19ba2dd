#include "sim/game/checkpoint.h"

#include "sim/game/game.h"

#include <stdlib.h>

// Below this share of the memory limit a heap is copied whole, into memory that is kept for it.
enum { LARGE_SHARE = 8 };

static bool is_large(const Heap *heap) {
    return heap_snapshot_size(heap) > heap_limit(heap) / LARGE_SHARE;
}

void checkpoint_make_room(Sim *sim) {
    if (!is_large(sim->heap)) return;
    if (!sim->is_changing) buffer_free(&sim->before_change.heap);
    buffer_free(&sim->before_trial.heap);
}

// The process is to hold at most one whole copy of a large heap, besides history's.
static void save_large_heap(Sim *sim, Checkpoint *checkpoint) {
    checkpoint_make_room(sim);

    const Checkpoint *outer = &sim->before_change;
    const Buffer *base = sim->lent_snapshot;
    if (sim->is_changing) base = outer->base ? outer->base : &outer->heap;
    if (base && heap_save_delta(sim->heap, base, &checkpoint->heap))
        checkpoint->base = base;
    else
        heap_save(sim->heap, &checkpoint->heap);
}

void checkpoint_take(Sim *sim, Checkpoint *checkpoint) {
    checkpoint->base = NULL;
    if (is_large(sim->heap))
        save_large_heap(sim, checkpoint);
    else
        heap_save(sim->heap, &checkpoint->heap);

    checkpoint->printed = sim->output.printed.size;
    checkpoint->notes = sim->output.notes.count;
    checkpoint->saves = sim->output.saves.count;
    checkpoint->quit = sim->output.quit;
}

void checkpoint_drop_output(Sim *sim, const Checkpoint *checkpoint) {
    SimOutput *output = &sim->output;
    if (output->printed.size > checkpoint->printed)
        buffer_resize(&output->printed, checkpoint->printed);
    while (output->notes.count > checkpoint->notes)
        free(output->notes.items[--output->notes.count].text);
    while (output->saves.count > checkpoint->saves) {
        SaveRequest *save = &output->saves.items[--output->saves.count];
        free(save->path);
        buffer_free(&save->contents);
    }
    output->quit = checkpoint->quit;
}

static void find_game(Sim *sim) {
    sim->game = *heap_root(sim->heap);
    sim->seen_motion.is_current = false;
    game_publish(sim);
}

void checkpoint_restore_heap(Sim *sim, const void *snapshot, size_t size) {
    heap_restore(sim->heap, snapshot, size);
    find_game(sim);
}

void checkpoint_return_game(Sim *sim, const Checkpoint *checkpoint) {
    if (checkpoint->base)
        heap_restore_delta(sim->heap, checkpoint->base, &checkpoint->heap);
    else
        heap_restore(sim->heap, checkpoint->heap.data, checkpoint->heap.size);
    find_game(sim);
}

void checkpoint_return(Sim *sim, const Checkpoint *checkpoint) {
    checkpoint_return_game(sim, checkpoint);
    checkpoint_drop_output(sim, checkpoint);
}
