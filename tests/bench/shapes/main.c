// Times scenes of shapes and joints beside Box2D. docs/performance.md gives the method.
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The engines take turns of this many steps, after each of which they are judged.
enum { TURN = 50 };

static const char USAGE[] =
    "usage: bench_shapes [-e ENGINES] [-s SUBSTEPS] [-n STEPS] [-p] [SCENE]...\n"
    "  scenes: pyramid tumbler grid rain pour drum medley\n"
    "  -e  only the engines whose letters are given: b Box2D, o Orrery,\n"
    "      m Orrery with the substeps of -s (4), B Box2D with Orrery's 10\n"
    "  -p  print the time of each phase of Orrery's step\n";

typedef struct Entrant {
    char letter;
    const char *name;
    const Engine *engine;
    int substeps;

    Stage *stage;
    double seconds;
    Quality quality; // the means are over the turns, and the rest the worst of any
} Entrant;

typedef struct Plan {
    const char *engines;
    int substeps, steps;
    bool phases;
} Plan;

static void take_turn(Entrant *entrant, const Scene *scene, int turn) {
    Stage *stage = entrant->stage;
    for (int step = turn * TURN; step < (turn + 1) * TURN; step++) {
        scene->before_step(stage, step);
        clock_t start = clock();
        stage->engine->step(stage->world);
        entrant->seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
    }

    Quality now = stage_quality(stage);
    Quality *all = &entrant->quality;
    all->mean_overlap += (now.mean_overlap - all->mean_overlap) / (turn + 1);
    all->mean_gap += (now.mean_gap - all->mean_gap) / (turn + 1);
    all->most_overlap = fmax(all->most_overlap, now.most_overlap);
    all->most_gap = fmax(all->most_gap, now.most_gap);
    all->lost = now.lost;
}

static void compare(const Scene *scene, const Plan *plan) {
    const Entrant all[] = {
#ifdef HAVE_BOX2D
        {'b', "Box2D", &engine_box2d},
        {'B', "Box2D, 10 substeps", &engine_box2d, 10},
#endif
        {'o', "Orrery", &engine_orrery},
        {'m', "Orrery, fewer", &engine_orrery, plan->substeps},
    };
    Entrant entrants[COUNT_OF(all)];
    Entrant *end = entrants;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!strchr(plan->engines, all[i].letter)) continue;
        *end = all[i];
        end->stage = memory_zeroed(sizeof(Stage));
        end->stage->engine = end->engine;
        end->stage->world = end->engine->create(scene->gravity, scene->sleeps, end->substeps);
        end++;
    }

    int turns = (plan->steps > 0 ? plan->steps + TURN - 1 : scene->steps) / TURN;
    for (int turn = 0; turn < turns; turn++)
        for (Entrant *entrant = entrants; entrant < end; entrant++) take_turn(entrant, scene, turn);

    printf("%-21s ms/step  speed     overlap %%  joint gap px  lost\n", scene->name);
    for (const Entrant *entrant = entrants; entrant < end; entrant++) {
        const Quality *quality = &entrant->quality;
        printf("  %-19s %7.3f %6.2f %7.2f/%-6.1f %6.3f/%-6.2f %4d\n", entrant->name,
               1000 * entrant->seconds / (turns * TURN), entrants->seconds / entrant->seconds,
               100 * quality->mean_overlap, 100 * quality->most_overlap, quality->mean_gap,
               quality->most_gap, quality->lost);
        if (plan->phases && entrant->engine->print_phases)
            entrant->engine->print_phases(entrant->stage->world);
        entrant->engine->destroy(entrant->stage->world);
        free(entrant->stage);
    }
}

static int misuse(void) {
    fputs(USAGE, stderr);
    return 2;
}

int main(int argc, char **argv) {
    Plan plan = {.engines = "bom", .substeps = 4};
    for (int option; (option = getopt(argc, argv, "e:s:n:p")) != -1;) {
        if (option == '?') return misuse();
        if (option == 'e') plan.engines = optarg;
        if (option == 's') plan.substeps = (int)strtol(optarg, NULL, 10);
        if (option == 'n') plan.steps = (int)strtol(optarg, NULL, 10);
        plan.phases |= option == 'p';
    }
    if (plan.substeps < 1 || plan.substeps > 10) return misuse();

    for (size_t i = 0; optind == argc && i < SCENE_COUNT; i++) compare(&SCENES[i], &plan);
    for (int i = optind; i < argc; i++) {
        const Scene *scene = SCENES;
        while (scene < SCENES + SCENE_COUNT && strcmp(argv[i], scene->name) != 0) scene++;
        if (scene == SCENES + SCENE_COUNT) return misuse();
        compare(scene, &plan);
    }
    return 0;
}
