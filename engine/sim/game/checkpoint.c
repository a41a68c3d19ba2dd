#include "sim/game/checkpoint.h"

#include "sim/game/game.h"

#include <stdlib.h>

void checkpoint_take(Sim *sim, Checkpoint *checkpoint) {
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

void checkpoint_restore_heap(Sim *sim, const void *snapshot, size_t size) {
    heap_restore(sim->heap, snapshot, size);
    sim->game = *heap_root(sim->heap);
    sim->seen_motion.is_current = false;
    game_publish(sim);
}

void checkpoint_return(Sim *sim, const Checkpoint *checkpoint) {
    checkpoint_restore_heap(sim, checkpoint->heap.data, checkpoint->heap.size);
    checkpoint_drop_output(sim, checkpoint);
}
