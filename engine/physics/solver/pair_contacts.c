// Runs the contact kernels over the colours of the graph. kernels_contacts.h has the arithmetic.
#include "physics/solver/pair_contacts.h"

#include "physics/solver/colouring.h"

// A contact is a spring of this many radians a substep, with this damping ratio. Above the
// root of 2 radians, a heavy body on a light one would shake for ever.
#define CONTACT_STIFFNESS 1.25F
#define CONTACT_DAMPING 5.0F

enum { BATCHES_PER_TASK = 1024 };

// One kernel's run over the batches of one colour.
typedef struct ColourJob {
    const Solver *solver;
    ContactKernel *kernel;
    uint32_t first, count; // of batches
    uint32_t tasks;
} ColourJob;

static void run_task(void *context, uint32_t task) {
    const ColourJob *job = context;
    const ContactGraph *graph = &job->solver->graph;
    uint32_t first = job->first + (uint32_t)((uint64_t)job->count * task / job->tasks);
    uint32_t end = job->first + (uint32_t)((uint64_t)job->count * (task + 1) / job->tasks);

    BatchSlots slots = slots_after(graph->slots, (size_t)first * KERNEL_BATCH);
    job->kernel(&slots, graph->batches + first, end - first, &job->solver->system);
}

// The batches of a colour are independent, so the result is the same however threads share them.
static void run_colours(const Solver *solver, ContactKernel *kernel) {
    const ContactGraph *graph = &solver->graph;
    Jobs *jobs = solver->step->workspace->jobs;
    uint32_t threads = (uint32_t)jobs_thread_count(jobs);

    ColourJob job = {.solver = solver, .kernel = kernel};
    for (uint32_t colour = 0; colour < graph->colour_count; colour++) {
        job.first = graph->colour_starts[colour];
        job.count = graph->colour_starts[colour + 1] - job.first;
        job.tasks = job.count / BATCHES_PER_TASK + 1;
        if (job.tasks > threads) job.tasks = threads;
        jobs_run(jobs, job.tasks, run_task, &job);
    }
}

static const SolverKernels *kernels_of(const Solver *solver) {
    return solver_kernels(solver->step->workspace->wide_lanes);
}

void pair_contacts_prepare(Solver *solver) {
    colouring_build_graph(solver);

    // Implicit Euler on a spring of w radians a substep and damping ratio z gives a soft constraint
    // with a bias rate of w / (2z + w) / h, and a softness of 1 / (w (2z + w)) (Catto, "Soft
    // Constraints", 2011).
    float h = solver->h;
    float damping = 2 * CONTACT_DAMPING + CONTACT_STIFFNESS;
    solver->system = (ContactSystem){
        .bodies = solver->bodies,
        .displacements = solver->displacements,
        .materials = solver->materials,
        .pairs = solver->pairs.items,
        .h = h,
        .inverse_h = 1 / h,
        .bias_rate = CONTACT_STIFFNESS / damping / h,
        .softness = 1 / (CONTACT_STIFFNESS * damping),
    };

    run_colours(solver, kernels_of(solver)->prepare);
}

void pair_contacts_solve(Solver *solver) {
    run_colours(solver, kernels_of(solver)->solve);
}

void pair_contacts_relax(Solver *solver) {
    const SolverKernels *kernels = kernels_of(solver);
    bool is_last = solver->substep + 1 == solver->substeps;
    run_colours(solver, is_last ? kernels->relax_and_finish : kernels->relax);
}
