// The stamps by which a why passes over history, against the values themselves at every tick.
#include "base/os/disk.h"
#include "rig.h"
#include "timeline/debugger.h"

#include <stdlib.h>
#include <string.h>

enum { SUBJECT_LIMIT = 100, TICKS = 400, EPOCH = 16 };

typedef struct Subject {
    const char *text;
    uint64_t hash;
    uint64_t changed; // the last tick that changed it
    // Sums, over all the checks, of the ticks since then, and of those that the stamps vouched for.
    uint64_t quiet, vouched;
} Subject;

// Cuts up the list that ends the scene, in which a slash stands for a path's tab.
static size_t read_subjects(char *source, Subject subjects[SUBJECT_LIMIT]) {
    char *list = strstr(source, "SUBJECTS = [[") + strlen("SUBJECTS = [[");
    *strstr(list, "\n]]") = '\0';
    for (char *slash = strchr(list, '/'); slash; slash = strchr(slash, '/')) *slash = '\t';

    size_t count = 0;
    for (char *text = strtok(list, ";\n"); text; text = strtok(NULL, ";\n")) {
        assert_true(count < SUBJECT_LIMIT);
        subjects[count++] = (Subject){.text = text + (text[0] == ' ')};
    }
    return count;
}

static uint64_t quiet_ticks(Sim *sim, const char *subject) {
    uint64_t ticks = 0;
    assert_true(sim_subject_quiet_ticks(sim, subject, &ticks));
    return ticks;
}

static void check_subject(Sim *sim, Subject *subject, uint64_t tick, int seed) {
    uint64_t hash = 0;
    assert_true(sim_hash_subject(sim, subject->text, &hash));
    if (tick == 0 || hash != subject->hash) subject->changed = tick;
    subject->hash = hash;

    // A stamp that is missing stays so for a whole epoch.
    if (tick % (EPOCH / 2) != 0) return;
    uint64_t quiet = quiet_ticks(sim, subject->text);
    subject->vouched += quiet;
    subject->quiet += tick - subject->changed;
    if (quiet > tick - subject->changed)
        fail_msg("seed %d, tick %d: %s changed at %d, but is said to be quiet for %d", seed,
                 (int)tick, subject->text, (int)subject->changed, (int)quiet);
}

static void run_tick(Sim *sim) {
    if (!sim_tick(sim)) fail_msg("line %d: %s", sim_error(sim)->line, sim_error(sim)->message);
}

static void play_seed(const char *source, int seed, Subject *subjects, size_t count) {
    Files *files = files_create((FileSource){0});
    Failure failure;
    Blob blob = {.data = source, .size = strlen(source)};
    assert_true(files_add_version(files, &(FileVersion){"main.lua", 0, &blob}, &failure));
    SimOptions options = {
        .files = files, .main = "main.lua", .seed = seed, .threads = 1, .keeps_stamps = true};
    Sim *sim = sim_create(&options, &failure);
    if (!sim_start(sim, 0)) fail_msg("%s", sim_error(sim)->message);

    Buffer snapshot = {0};
    for (uint64_t tick = 0; tick <= TICKS; tick++) {
        for (size_t i = 0; i < count; i++) check_subject(sim, &subjects[i], tick, seed);

        // A rewind must forget what was seen of the future.
        if (tick % 37 == 0) {
            sim_save(sim, &snapshot);
            for (int i = 0; i < 1 + (int)tick % 5; i++) run_tick(sim);
            sim_restore(sim, snapshot.data, snapshot.size);
        }
        if (tick % 90 == 0)
            sim_apply(sim, &(Event){.type = EVENT_MOUSE, .point = {(double)(tick % 4), 0}});
        run_tick(sim);
    }

    buffer_free(&snapshot);
    sim_destroy(sim);
    files_destroy(files);
}

static bool has_stamps(const char *subject) {
    static const char *const WITHOUT[] = {"object + 1", "ball.lifetime", "ball.inertia",
                                          "door.angle", "@w4\tsopen"};
    for (size_t i = 0; i < COUNT_OF(WITHOUT); i++)
        if (strcmp(subject, WITHOUT[i]) == 0) return false;
    return true;
}

static void stamps_never_vouch_for_a_tick_that_changed_the_value(void **state) {
    (void)state;
    Buffer source = {0}, list = {0};
    Failure failure;
    assert_true(disk_read(TEST_FOLDER "/../../lua/driver/fixtures/restless.lua", 1 << 20, &source,
                          &failure));
    buffer_append_text(&list, source.data);
    Subject subjects[SUBJECT_LIMIT];
    size_t count = read_subjects(list.data, subjects);

    const char *seeds = getenv("ORRERY_SEEDS");
    int last_seed = seeds ? (int)strtol(seeds, NULL, 10) : 20;
    for (int seed = 1; seed <= last_seed; seed++) play_seed(source.data, seed, subjects, count);

    // Stamps that vouched for nothing would pass.
    for (size_t i = 0; i < count; i++)
        if (has_stamps(subjects[i].text) && subjects[i].vouched < subjects[i].quiet / 10)
            fail_msg("%s is vouched for in only %d of %d ticks", subjects[i].text,
                     (int)subjects[i].vouched, (int)subjects[i].quiet);
    buffer_free(&source);
    buffer_free(&list);
}

// All that is asked about changes at tick 20, and most is then assigned again on every tick.
static const char SETTLING[] =
    "scene.config { api = 2 }\n"
    "local score, flag, aim, name, t, ball, gone = 0, false, nil, nil, { list = {}, gun = 1 }\n"
    "local Ball = kind(kind { hp = 3 }, { solid = false })\n"
    "local function doubled() return 2 * score end\n"
    "function scene.init() ball, gone = Ball { vx = 60, vy = 60 }, Ball {} end\n"
    "function scene.update()\n"
    "  local n = scene.tick < 20 and 0 or 1\n"
    "  score, flag, aim, name, GLOBAL = n, n > 0, vec(n, 0), ('long'):rep(20) .. n, n\n"
    "  t.busy, ball.busy, ball.z, t.list[1] = scene.tick, scene.tick, scene.tick, n > 0 or nil\n"
    "  ball.vx, ball.radius, ball.color = 60 - 60 * n, 5 + n, n > 0 and 'red' or 'blue'\n"
    "  ball.visible, ball.upright, ball.angry, world.time_scale = n < 1, n > 0, n > 0, 1 + n\n"
    "  camera.pos, gone.vx = ball.pos, scene.tick\n"
    "  if scene.tick == 20 then gone:remove() t.gun, Ball.hp = nil, 4 end\n"
    "end\n";

static void a_why_simulates_little_of_what_lies_between(void **state) {
    (void)state;
    static const char *const SUBJECTS[] = {
        "score",
        "flag",
        "aim",
        "name",
        "GLOBAL",
        "t.gun",
        "t.list",
        "#t.list",
        "doubled()",
        "math.min(score, 5)",
        "aim:length()",
        "ball.vx",
        "ball.hp",
        "ball.radius",
        "ball.color",
        "ball.visible",
        "ball.upright",
        "ball.angry",
        "gone",
        "gone.alive",
        "world.time_scale",
        "@b2",
        "@b1\tsvx",
        "@g\tsGLOBAL",
        "@vscore main.lua",
    };
    Rig rig;
    rig_open(&rig, SETTLING, (TimelineOptions){0});
    rig_run(&rig, 2000);

    // With no time to spare, each run simulates one tick.
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++) {
        Goal goal = {.is_backwards = true, .watches = &SUBJECTS[i], .watch_count = 1};
        Search *search = search_create((Moment){.tick = 2000, .stop = MOMENT_END}, &goal);
        int ticks = 1;
        while (search_run(search, rig.timeline, 0, UINT64_MAX) == SEARCH_RUNNING) ticks++;

        if (ticks > 150) fail_msg("%s took %d ticks", SUBJECTS[i], ticks);
        assert_int_equal(search_finding(search)->moment.tick, 20);
        search_destroy(search);
    }
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stamps_never_vouch_for_a_tick_that_changed_the_value),
        cmocka_unit_test(a_why_simulates_little_of_what_lies_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
