// Times Orrery's physics beside its peers'. docs/performance.md gives the method.
//
// Each run is a process of its own, so that its peak memory is its own, and the engines take
// short turns, so that all meet the same load on the machine.
#include "base/buffer.h"
#include "base/os/clock.h"
#include "workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ROUNDS = 64, MAX_ENTRANTS = 8, TURNS = 5 };
// The fewest at which Orrery's pile overlaps no more than Box2D's.
enum { MATCHED_SUBSTEPS = 3 };

static const char USAGE[] =
    "usage: bench_physics [-r ROUNDS] [-n BODIES] [-e ENGINES] [-p] [gas|mixed|pile|galaxy]...\n"
    "  -e  only the engines whose letters are given: o Orrery, m with fewer substeps (pile),\n"
    "      t on two threads, n without AVX2, s without speculative batches,\n"
    "      c Chipmunk, b Box2D\n"
    "  -p  print the time of each phase of Orrery's step\n";

typedef struct Entrant {
    char letter;
    const char *name;
    const Engine *engine;
    Options options;
} Entrant;

static const Entrant ENTRANTS[] = {
    {'m', "Orrery, 3 substeps", &engine_orrery, {1, MATCHED_SUBSTEPS}},
    {'o', "Orrery", &engine_orrery, {1}},
    {'t', "Orrery, 2 threads", &engine_orrery, {2}},
    {'n', "Orrery, no AVX2", &engine_orrery, {1, .portable = true}},
    {'s', "Orrery, unbatched", &engine_orrery, {1, .strict_order = true}},
#ifdef HAVE_CHIPMUNK
    {'c', "Chipmunk", &engine_chipmunk},
#endif
#ifdef HAVE_BOX2D
    {'b', "Box2D 3", &engine_box2d},
#endif
};

typedef struct Plan {
    int rounds, count;
    const char *engines;
    bool phases;
} Plan;

typedef struct Result {
    double first_ms, ms, megabytes, drift;
    Quality quality;
    uint64_t hash;
} Result;

typedef struct Runner {
    pid_t process;
    int socket;
} Runner;

static void pass_turn(int socket) {
    char turn = 0;
    if (write(socket, &turn, 1) == 1 && read(socket, &turn, 1) == 1) return;
    fputs("an engine did not finish\n", stderr);
    exit(1);
}

// In milliseconds a step.
static double time_steps(const Engine *engine, void *world, int steps, int socket) {
    double seconds = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        pass_turn(socket);
        double start = clock_now();
        for (int i = steps * turn / TURNS; i < steps * (turn + 1) / TURNS; i++) engine->step(world);
        seconds += clock_now() - start;
    }
    return 1000 * seconds / steps;
}

static Result measure(const Entrant *entrant, Workload *workload, bool phases, int socket) {
    const Engine *engine = entrant->engine;
    void *world = engine->create(workload, entrant->options);
    Result result = {time_steps(engine, world, workload->first_steps, socket)};
    if (engine->inspect) engine->inspect(world, phases);
    result.ms = time_steps(engine, world, workload->timed_steps, socket);
    pass_turn(socket);
    if (engine->inspect) result.hash = engine->inspect(world, phases);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result.megabytes = (double)usage.ru_maxrss / 1024;
    double energy = workload_quality(workload).energy;
    engine->read(world, workload->discs, workload->count);
    result.quality = workload_quality(workload);
    result.drift = energy > 0 ? result.quality.energy / energy - 1 : 0;
    return result;
}

static Runner start_runner(const Entrant *entrant, Workload *workload, bool phases) {
    int ends[2];
    char ready = 0;
    fflush(stdout);
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        Result result = measure(entrant, workload, phases, ends[1]);
        exit(write(ends[1], &result, sizeof result) != sizeof result);
    }
    if (child < 0 || close(ends[1]) != 0 || read(ends[0], &ready, 1) != 1) {
        fprintf(stderr, "%s did not start\n", entrant->name);
        exit(1);
    }
    return (Runner){child, ends[0]};
}

static Result finish_runner(Runner runner) {
    Result result;
    if (write(runner.socket, "", 1) != 1 ||
        recv(runner.socket, &result, sizeof result, MSG_WAITALL) != sizeof result) {
        fputs("an engine gave no result\n", stderr);
        exit(1);
    }
    close(runner.socket);
    waitpid(runner.process, NULL, 0);
    return result;
}

static void print_row(const char *name, const Result *results, const Result *firsts, int rounds) {
    double times[MAX_ROUNDS], first_times[MAX_ROUNDS], ratios[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        times[round] = results[round].ms;
        first_times[round] = results[round].first_ms;
        ratios[round] = results[round].ms / firsts[round].ms;
    }
    const Quality *quality = &results->quality;
    printf("  %-19s %8.3f %6.2f %9.3f %+9.3f %6.1f/%-5.1f %5d %6.1f", name, median(times, rounds),
           median(ratios, rounds), median(first_times, rounds), 100 * results->drift,
           100 * quality->mean_overlap, 100 * quality->most_overlap, quality->escaped,
           results->megabytes);
    if (results->hash) printf("  %016" PRIx64, results->hash);
    printf("\n");
}

static void compare(const char *name, int count, const Plan *plan) {
    if (strcmp(name, "galaxy") == 0) {
        galaxy_run(count, plan->rounds);
        return;
    }
    const Entrant *entrants[MAX_ENTRANTS];
    int entered = 0;
    for (const Entrant *entrant = ENTRANTS; entrant < ENTRANTS + COUNT_OF(ENTRANTS); entrant++)
        if (strchr(plan->engines, entrant->letter) &&
            (entrant->letter != 'm' || strcmp(name, "pile") == 0))
            entrants[entered++] = entrant;
    Workload workload = workload_make(name, count);
    Result results[MAX_ENTRANTS][MAX_ROUNDS];
    for (int round = 0; round < plan->rounds; round++) {
        Runner runners[MAX_ENTRANTS];
        for (int i = 0; i < entered; i++)
            runners[i] = start_runner(entrants[i], &workload, plan->phases);
        for (int turn = 0; turn < 2 * TURNS; turn++)
            for (int i = 0; i < entered; i++) pass_turn(runners[i].socket);
        for (int i = 0; i < entered; i++) results[i][round] = finish_runner(runners[i]);
    }
    printf("%-5s %-15d  ms/step  ratio  at first  energy %%    overlap %%  lost     MB  hash\n",
           name, count);
    for (int i = 0; i < entered; i++)
        print_row(entrants[i]->name, results[i], results[0], plan->rounds);
    free(workload.discs);
}

static int misuse(void) {
    fputs(USAGE, stderr);
    return 2;
}

int main(int argc, char **argv) {
    static const char *const NAMES[] = {"gas", "mixed", "pile", "galaxy"};
    Plan plan = {3, 0, "motncb"};
    for (int option; (option = getopt(argc, argv, "r:n:e:p")) != -1;) {
        if (option == '?') return misuse();
        if (option == 'r') plan.rounds = (int)strtol(optarg, NULL, 10);
        if (option == 'n') plan.count = (int)strtol(optarg, NULL, 10);
        if (option == 'e') plan.engines = optarg;
        plan.phases |= option == 'p';
    }
    if (plan.rounds < 1 || plan.rounds > MAX_ROUNDS || (plan.count != 0 && plan.count < 1000))
        return misuse();
    bool wanted[COUNT_OF(NAMES)] = {false};
    for (int i = optind; i < argc; i++) {
        size_t name = 0;
        while (name < COUNT_OF(NAMES) && strcmp(argv[i], NAMES[name]) != 0) name++;
        if (name == COUNT_OF(NAMES)) return misuse();
        wanted[name] = true;
    }
    for (int count = 1000; count <= (plan.count ? 1000 : 100000); count *= 10)
        for (size_t name = 0; name < COUNT_OF(NAMES); name++)
            if (wanted[name] || optind == argc)
                compare(NAMES[name], plan.count ? plan.count : count, &plan);
    return 0;
}
