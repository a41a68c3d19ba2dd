#include "physics/solver/constraint_graph.h"

enum { BATCHES_PER_TASK = 1024 };

// One kernel's run over the batches of one colour.
typedef struct ColourJob {
    const ConstraintGraph *graph;
    ConstraintKernel *kernel;
    uint32_t first, count; // of batches
    uint32_t tasks;
} ColourJob;

static inline void run_batches(const ConstraintGraph *graph, ConstraintKernel *kernel,
                               uint32_t first, uint32_t end) {
    BatchSlots slots = slots_after(graph->slots, (size_t)first * KERNEL_BATCH);
    kernel(&slots, graph->batches + first * graph->batch_size, end - first, &graph->system);
}

static void run_task(void *context, uint32_t task) {
    const ColourJob *job = context;
    uint32_t first = job->first + (uint32_t)((uint64_t)job->count * task / job->tasks);
    uint32_t end = job->first + (uint32_t)((uint64_t)job->count * (task + 1) / job->tasks);
    run_batches(job->graph, job->kernel, first, end);
}

// The batches of a colour are independent, so the result is the same however threads share them.
void graph_run(const ConstraintGraph *graph, ConstraintKernel *kernel, Jobs *jobs) {
    for (uint32_t colour = 0; colour < graph->colour_count; colour++) {
        uint32_t first = graph->colour_starts[colour];
        uint32_t count = graph->colour_starts[colour + 1] - first;
        if (count < BATCHES_PER_TASK) {
            run_batches(graph, kernel, first, first + count);
            continue;
        }

        ColourJob job = {.graph = graph, .kernel = kernel, .first = first, .count = count};
        uint32_t threads = (uint32_t)jobs_thread_count(jobs);
        job.tasks = count / BATCHES_PER_TASK + 1;
        if (job.tasks > threads) job.tasks = threads;
        jobs_run(jobs, job.tasks, run_task, &job);
    }
}
