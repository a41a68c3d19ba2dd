#include "draw/draw.h"
#include "rig.h"
#include "timeline/run/state.h"

// 100 ticks: "a" is held for ticks 11 to 30, space is tapped for tick 41, and from tick 61 on the
// count goes up in tens.
static void play_100_ticks(Rig *rig) {
    rig_open(rig, RIG_JUMPER, (TimelineOptions){.drawing = true});
    rig_run(rig, 10);
    rig_key(rig, KEY_A, true);
    rig_run(rig, 20);
    rig_key(rig, KEY_A, false);
    rig_run(rig, 10);
    rig_key(rig, KEY_SPACE, true);
    rig_key(rig, KEY_SPACE, false);
    rig_run(rig, 20);
    assert_true(rig_edit(rig, "STEP = 1", "STEP = 10"));
    rig_run(rig, 40);
}

static void a_seek_has_the_code_of_its_time(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    uint64_t hash = rig_hash(&rig);
    static const int ticks[] = {59, 0, 100, 61, 60, 30, 99};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        int tick = ticks[i];
        timeline_seek(rig.timeline, (uint64_t)tick);
        assert_near(timeline_frame(rig.timeline)->time, tick / 60.0, 1e-9);
        assert_near(rig_number(&rig, "count"), tick <= 60 ? tick : 60 + 10 * (tick - 60), 0);
        assert_near(rig_number(&rig, "STEP"), tick < 60 ? 1 : 10, 0);
    }
    rig_number(&rig, "count = -1");
    assert_true(rig_status(&rig).has_draft);
    rig_play_to_end(&rig);
    assert_int_equal(rig_status(&rig).mode, TIMELINE_PAUSED);
    assert_int_equal(rig_hash(&rig), hash);
    rig_close(&rig);
}

static void resuming_keeps_the_input_and_drops_later_changes(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    rig_number(&rig, "jumps = 500");
    timeline_seek(rig.timeline, 20);
    timeline_set_mode(rig.timeline, TIMELINE_RESUMING);
    rig_key(&rig, KEY_B, true);
    rig_run(&rig, 15);
    assert_int_equal(rig_status(&rig).last_tick, 35);
    assert_int_equal(rig_status(&rig).input_end, 100);
    timeline_seek(rig.timeline, 25);
    timeline_set_mode(rig.timeline, TIMELINE_RESUMING);
    rig_run(&rig, 75);
    assert_int_equal(rig_status(&rig).mode, TIMELINE_LIVE);
    assert_near(rig_number(&rig, "count"), 20 + 80 * 10, 0);
    assert_near(rig_number(&rig, "held"), 20, 0);
    assert_near(rig_number(&rig, "jumps"), 1, 0);
    assert_false(sim_input(timeline_sim(rig.timeline))->buttons[0][KEY_B].held);
    rig_run(&rig, 1);
    assert_true(sim_input(timeline_sim(rig.timeline))->buttons[0][KEY_B].held);
    rig_close(&rig);
}

static void going_live_lets_go_of_keys_that_are_no_longer_held(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    timeline_seek(rig.timeline, 20);
    timeline_set_mode(rig.timeline, TIMELINE_LIVE);
    rig_run(&rig, 40);
    assert_near(rig_number(&rig, "held"), 10, 0);
    assert_near(rig_number(&rig, "jumps"), 0, 0);
    assert_int_equal(rig_status(&rig).input_end, 60);
    rig_close(&rig);
}

static void steps_go_through_history_and_then_beyond(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    timeline_seek(rig.timeline, 58);
    for (int i = 0; i < 44; i++) assert_true(timeline_step(rig.timeline));
    assert_int_equal(rig_status(&rig).mode, TIMELINE_PAUSED);
    assert_int_equal(rig_status(&rig).last_tick, 102);
    assert_near(rig_number(&rig, "count"), 60 + 42 * 10, 0);
    rig_close(&rig);
}

static void a_long_seek_goes_on_in_spare_time(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    uint64_t hash = rig_hash(&rig);
    Buffer recording = {0};
    Failure failure;
    assert_true(recording_save_to_memory(rig.timeline, &recording, &failure));
    rig_close(&rig);
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    timeline_scrub(rig.timeline, 90, 0);
    timeline_work(rig.timeline, 0);
    assert_near(timeline_frame(rig.timeline)->time, 2 / 60.0, 1e-9);
    assert_true(timeline_step(rig.timeline));
    rig_finish_work(&rig);
    assert_int_equal(rig_status(&rig).tick, 3);
    timeline_scrub(rig.timeline, 100, 0);
    rig_finish_work(&rig);
    assert_int_equal(rig_hash(&rig), hash);
    buffer_free(&recording);
    rig_close(&rig);
}

static void each_pass_of_a_loop_has_the_last_save(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    timeline_loop(rig.timeline, 20, 50);
    rig_run(&rig, 30);
    uint64_t hash = rig_hash(&rig);
    rig_run(&rig, 30);
    assert_int_equal(rig_hash(&rig), hash);
    rig_run(&rig, 10);
    assert_true(rig_edit(&rig, "STEP = 10", "STEP = 100"));
    rig_run(&rig, 20 + 30);
    assert_int_equal(rig_status(&rig).tick, 50);
    assert_near(rig_number(&rig, "count"), 20 + 30 * 100, 0);
    assert_near(rig_number(&rig, "jumps"), 1, 0);

    assert_true(rig_edit(&rig, "ball.vy = -300", "ball.vy = nil + 1"));
    rig_run(&rig, 20);
    assert_false(timeline_tick(rig.timeline));
    assert_true(rig_edit(&rig, "nil + 1", "-200"));
    rig_run(&rig, 10 + 30);
    assert_int_equal(rig_status(&rig).mode, TIMELINE_LOOPING);
    assert_near(rig_number(&rig, "jumps"), 1, 0);
    assert_int_equal(rig_status(&rig).input_end, 100);
    rig_close(&rig);
}

static void a_rerun_gives_all_the_input_to_a_new_init(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    double noise = rig_number(&rig, "noise");
    assert_true(rig_edit(&rig, "world.bounds()", "error('no')"));
    uint64_t hash = rig_hash(&rig);
    assert_false(timeline_rerun(rig.timeline));
    assert_int_equal(rig_hash(&rig), hash);
    assert_int_equal(rig_status(&rig).tick, 100);

    assert_true(rig_edit(&rig, "error('no')", "world.bounds() held = 1000"));
    assert_true(timeline_rerun(rig.timeline));
    rig_run(&rig, 100);
    assert_near(rig_number(&rig, "held"), 1020, 0);
    assert_near(rig_number(&rig, "count"), 1000, 0);
    assert_near(rig_number(&rig, "noise"), noise, 0);
    rig_close(&rig);
}

static void marks_show_input_reloads_and_errors(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    rig_key(&rig, KEY_X, true);
    assert_false(timeline_tick(rig.timeline));
    assert_true(rig_restart(&rig));
    static const Mark expected[] = {
        {11, MARK_INPUT}, {41, MARK_INPUT}, {60, MARK_RELOAD}, {100, MARK_ERROR | MARK_RESTART}};
    size_t count;
    const Mark *marks = timeline_marks(rig.timeline, &count);
    assert_int_equal(count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(marks[i].tick, expected[i].tick);
        assert_int_equal(marks[i].flags, expected[i].flags);
    }
    rig_close(&rig);
}

static double jump_height(const GhostPath *path) {
    assert_int_equal(path->points.count, 71);
    double top = INFINITY;
    for (size_t i = 0; i < path->points.count; i++) top = fmin(top, path->points.items[i].y);
    return path->points.items[0].y - top;
}

// A jump at speed v under gravity g rises by v^2 / 2g.
static void ghosts_show_the_jump_before_and_after_an_edit(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    uint64_t ball = (uint64_t)rig_number(&rig, "ball.id");
    uint64_t final_hash = rig_hash(&rig);
    assert_true(rig_edit(&rig, "600", "900"));
    timeline_seek(rig.timeline, 30);
    uint64_t hash = rig_hash(&rig);
    timeline_set_ghosts(rig.timeline, &ball, 1, 70);
    rig_finish_work(&rig);
    size_t count;
    const Ghost *ghost = timeline_ghosts(rig.timeline, &count);
    assert_int_equal(ghost->path.first_tick, 30);
    assert_near(jump_height(&ghost->before), 300.0 * 300 / (2 * 600), 1);
    assert_near(jump_height(&ghost->path), 300.0 * 300 / (2 * 900), 1);
    assert_int_equal(rig_hash(&rig), hash);

    assert_true(rig_edit(&rig, "-300", "-450"));
    rig_finish_work(&rig);
    assert_near(jump_height(&ghost->before), 300.0 * 300 / (2 * 900), 1);
    assert_near(jump_height(&ghost->path), 450.0 * 450 / (2 * 900), 1);
    timeline_seek(rig.timeline, 99);
    assert_true(timeline_step(rig.timeline));
    assert_true(rig_edit(&rig, "900", "600"));
    assert_int_equal(rig_hash(&rig), final_hash);
    rig_close(&rig);
}

static void note_frame(void *context, uint64_t tick, const DrawList *frame) {
    assert_near(frame->time, (double)tick / 60, 1e-9);
    for (size_t i = 0; i < frame->commands.count; i++) {
        if (frame->commands.items[i].kind == DRAW_CIRCLE)
            buffer_printf(context, "%g ", frame->commands.items[i].pos.x);
    }
}

static void a_clip_shows_the_past_while_the_game_goes_its_own_way(void **state) {
    (void)state;
    Rig rig;
    play_100_ticks(&rig);
    Clip *clip = clip_create(rig.timeline, 50, 70, 4);
    timeline_seek(rig.timeline, 10);
    timeline_set_mode(rig.timeline, TIMELINE_LIVE);
    Buffer seen = {0};
    int ticks = 0;
    for (bool has_more = true; has_more;) {
        rig_run(&rig, 1);
        has_more = clip_run(clip, 0, note_frame, &seen);
        assert_near(timeline_frame(rig.timeline)->time, (10 + ++ticks) / 60.0, 1e-9);
    }
    assert_string_equal(seen.data, "54 58 80 120 160 ");
    assert_near(rig_number(&rig, "count"), 10 + 10 * ticks, 0);
    buffer_free(&seen);
    clip_destroy(clip);
    rig_close(&rig);
}

static void every_step_of_a_rewind_finds_a_snapshot_close_behind(void **state) {
    (void)state;
    enum { TICKS = 200 };
    uint64_t hashes[TICKS + 1];
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){.drawing = true});
    for (int tick = 0; tick < TICKS; tick++) {
        hashes[tick] = rig_hash(&rig);
        rig_key(&rig, KEY_SPACE, tick % 50 == 0);
        rig_run(&rig, 1);
    }
    for (uint64_t tick = TICKS - 1; tick > 0; tick--) {
        timeline_seek(rig.timeline, tick);
        rig_finish_work(&rig);
        assert_int_equal(rig_hash(&rig), hashes[tick]);
        Position keyframe;
        assert_true(keyframes_find(&rig.timeline->snapshots.keyframes, tick - 1, &keyframe));
        const Waypoint *waypoint = waypoints_find(&rig.timeline->snapshots.waypoints, tick - 1);
        assert_true(tick - keyframe.tick <= 3 || (waypoint && tick - waypoint->position.tick <= 3));
    }
    rig_close(&rig);
}

static void history_forgets_its_start_rather_than_outgrow_its_budget(void **state) {
    (void)state;
    enum { BUDGET = 2 << 20, TICKS = 1500 };
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){.budget = BUDGET});
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < 20; i++) rig_key(&rig, KEY_B, i % 2 == 0);
        rig_run(&rig, 1);
        assert_true(rig_status(&rig).memory <= BUDGET);
    }
    uint64_t hash = rig_hash(&rig);
    uint64_t first = rig_status(&rig).first_tick;
    assert_in_range(first, 1, TICKS - 1);
    timeline_seek(rig.timeline, 0);
    rig_finish_work(&rig);
    assert_near(rig_number(&rig, "count"), (double)first, 0);
    rig_play_to_end(&rig);
    assert_int_equal(rig_hash(&rig), hash);
    assert_true(rig_status(&rig).memory <= BUDGET);

    Buffer recording = {0};
    Failure failure;
    assert_false(recording_save_to_memory(rig.timeline, &recording, &failure));
    assert_contains(failure.message, "--record");
    assert_false(timeline_rerun(rig.timeline));
    rig_close(&rig);
}

static void a_run_without_history_keeps_nothing(void **state) {
    (void)state;
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){.history = HISTORY_NONE});
    for (int tick = 0; tick < 300; tick++) {
        rig_key(&rig, KEY_A, tick % 2 == 0);
        rig_run(&rig, 1);
    }
    assert_true(rig_status(&rig).memory < 200);
    assert_near(rig_number(&rig, "held"), 150, 0);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seek_has_the_code_of_its_time),
        cmocka_unit_test(resuming_keeps_the_input_and_drops_later_changes),
        cmocka_unit_test(going_live_lets_go_of_keys_that_are_no_longer_held),
        cmocka_unit_test(steps_go_through_history_and_then_beyond),
        cmocka_unit_test(a_long_seek_goes_on_in_spare_time),
        cmocka_unit_test(each_pass_of_a_loop_has_the_last_save),
        cmocka_unit_test(a_rerun_gives_all_the_input_to_a_new_init),
        cmocka_unit_test(marks_show_input_reloads_and_errors),
        cmocka_unit_test(ghosts_show_the_jump_before_and_after_an_edit),
        cmocka_unit_test(a_clip_shows_the_past_while_the_game_goes_its_own_way),
        cmocka_unit_test(every_step_of_a_rewind_finds_a_snapshot_close_behind),
        cmocka_unit_test(history_forgets_its_start_rather_than_outgrow_its_budget),
        cmocka_unit_test(a_run_without_history_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
