// Errors, and what a game may deliver to the outside.
#include "base/os/disk.h"
#include "draw/draw.h"
#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void fail_at_tick_51(Rig *rig, TimelineOptions options) {
    rig_open(rig, RIG_JUMPER, options);
    rig_run(rig, 50);
    rig_key(rig, KEY_X, true);
    rig_key(rig, KEY_SPACE, true);
    assert_false(timeline_tick(rig->timeline));
    assert_int_equal(rig_status(rig).mode, TIMELINE_STOPPED);
}

static void a_failed_tick_is_undone_and_the_fix_gets_its_input(void **state) {
    (void)state;
    Rig rig;
    Rig reference;
    fail_at_tick_51(&rig, (TimelineOptions){.drawing = true});
    rig_open(&reference, RIG_JUMPER, (TimelineOptions){0});
    rig_run(&reference, 50);
    assert_int_equal(rig_status(&rig).tick, 50);
    assert_int_equal(rig_hash(&rig), rig_hash(&reference));
    assert_int_equal(timeline_error(rig.timeline)->line, 17);
    assert_near(timeline_frame(rig.timeline)->time, 50 / 60.0, 1e-9);
    assert_false(timeline_tick(rig.timeline));
    assert_int_equal(rig.errors, 1);

    rig_key(&rig, KEY_X, false);
    rig_key(&rig, KEY_SPACE, false);
    rig_key(&rig, KEY_A, true);
    assert_false(rig_edit(&rig, "error('boom')", "oops("));
    assert_int_equal(rig_status(&rig).mode, TIMELINE_STOPPED);
    assert_true(rig_edit(&rig, "oops(", "count = 1000"));
    assert_null(timeline_error(rig.timeline));
    rig_run(&rig, 3);
    assert_near(rig_number(&rig, "count"), 1002, 0);
    assert_near(rig_number(&rig, "jumps"), 1, 0);
    assert_near(rig_number(&rig, "held"), 3, 0);
    assert_false(sim_input(timeline_sim(rig.timeline))->buttons[0][KEY_SPACE].held);
    rig_close(&rig);
    rig_close(&reference);
}

static void a_restart_gets_out_of_an_error_with_any_history(void **state) {
    (void)state;
    for (History history = HISTORY_FULL; history <= HISTORY_NONE; history++) {
        Rig rig;
        fail_at_tick_51(&rig, (TimelineOptions){.history = history});
        assert_int_equal(rig_status(&rig).has_game, history == HISTORY_FULL);
        rig_key(&rig, KEY_X, false);
        assert_true(rig_restart(&rig));
        assert_null(timeline_error(rig.timeline));
        rig_run(&rig, 5);
        assert_near(rig_number(&rig, "count"), 5, 0);
        rig_close(&rig);
    }
}

static void a_failed_start_is_tried_again_at_each_reload(void **state) {
    (void)state;
    Rig rig;
    rig_open(&rig, "n = 0\nfunction scene.init() ?\nfunction scene.update() n = n + 1 end",
             (TimelineOptions){0});
    assert_int_equal(timeline_error(rig.timeline)->line, 2);
    assert_null(timeline_frame(rig.timeline));
    timeline_seek(rig.timeline, 0);
    timeline_loop(rig.timeline, 0, 5);
    assert_false(timeline_step(rig.timeline));
    assert_false(timeline_apply(rig.timeline, &(Event){.type = EVENT_EVAL, .text = "1"}));
    assert_false(rig_edit(&rig, "?", "error('early') end"));
    assert_contains(timeline_error(rig.timeline)->message, "early");
    assert_true(rig_edit(&rig, "error('early')", "n = 10"));
    rig_run(&rig, 2);
    assert_near(rig_number(&rig, "n"), 12, 0);
    rig_close(&rig);
}

static void a_failed_reload_is_shown_until_a_good_one(void **state) {
    (void)state;
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){0});
    assert_true(rig_edit(&rig, "STEP = 1", "STEP = 2"));
    assert_false(rig_edit(&rig, "STEP = 2", "STEP = ="));
    rig_run(&rig, 10);
    timeline_seek(rig.timeline, 5);
    timeline_set_mode(rig.timeline, TIMELINE_LIVE);
    rig_run(&rig, 5);
    assert_near(rig_number(&rig, "count"), 20, 0);
    assert_int_equal(timeline_error(rig.timeline)->line, 2);
    assert_int_equal(rig.errors, 1);
    assert_true(rig_edit(&rig, "STEP = =", "STEP = 3"));
    assert_null(timeline_error(rig.timeline));
    rig_close(&rig);
}

static void a_change_while_paused_is_drawn_at_once(void **state) {
    (void)state;
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){.drawing = true});
    rig_run(&rig, 20);
    uint64_t hash = rig_hash(&rig);
    timeline_seek(rig.timeline, 10);
    size_t commands = timeline_frame(rig.timeline)->commands.count;
    assert_true(rig_edit(&rig, "'red')", "'red') draw.rect(1, 1, 9, 9, 'blue')"));
    assert_int_equal(timeline_frame(rig.timeline)->commands.count, commands + 1);
    assert_true(rig_edit(&rig, "'blue'", "'no colour'"));
    assert_non_null(timeline_frame(rig.timeline));
    assert_int_equal(timeline_error(rig.timeline)->line, 19);
    rig_play_to_end(&rig);
    assert_null(timeline_error(rig.timeline));
    assert_int_equal(rig_hash(&rig), hash);
    rig_close(&rig);
}

static const char TALKER[] = "scene.config { id = 'talker' }\n"
                             "function scene.update()\n"
                             "  if scene.tick == 5 then print('five') storage.save('n', 5) end\n"
                             "  if scene.tick == 8 then scene.quit() end\n"
                             "end\n";

static void only_new_play_saves_and_quits(void **state) {
    (void)state;
    Buffer folder = {0};
    Buffer saves = {0};
    rig_make_folder(&folder);
    buffer_printf(&saves, "%s/saves", folder.data);
    Rig rig;
    rig_open(&rig, TALKER, (TimelineOptions){.sim.save_folder = saves.data});
    rig_run(&rig, 10);
    timeline_finish_saving(rig.timeline);
    assert_int_equal(access(saves.data, F_OK), 0);
    Buffer moved = {0};
    buffer_printf(&moved, "%s/moved", folder.data);
    assert_int_equal(rename(saves.data, moved.data), 0);

    timeline_seek(rig.timeline, 9);
    timeline_seek(rig.timeline, 2);
    timeline_set_ghosts(rig.timeline, (uint64_t[]){1}, 1, 20);
    rig_finish_work(&rig);
    assert_string_equal(buffer_text(&rig.printed), "five\n");
    rig_play_to_end(&rig);
    timeline_loop(rig.timeline, 0, 10);
    rig_run(&rig, 20);
    assert_string_equal(buffer_text(&rig.printed), "five\nfive\nfive\nfive\n");
    assert_int_equal(rig.quits, 1);
    timeline_finish_saving(rig.timeline);
    assert_int_not_equal(access(saves.data, F_OK), 0);

    timeline_seek(rig.timeline, 0);
    timeline_set_mode(rig.timeline, TIMELINE_RESUMING);
    rig_run(&rig, 10);
    timeline_finish_saving(rig.timeline);
    assert_int_equal(access(saves.data, F_OK), 0);
    rig_close(&rig);
    buffer_free(&moved);
    buffer_free(&saves);
    rig_remove_folder(&folder);
}

static void a_save_after_a_rewind_replaces_what_the_lost_future_saved(void **state) {
    (void)state;
    Buffer folder = {0};
    rig_make_folder(&folder);
    TimelineOptions options = {.sim.save_folder = folder.data};
    Rig rig;
    rig_open(&rig, "function scene.update() storage.save('n', input.down('a') and 2 or 1) end",
             options);
    rig_run(&rig, 3);
    rig_key(&rig, KEY_A, true);
    rig_run(&rig, 3);
    rig_key(&rig, KEY_A, false);
    timeline_seek(rig.timeline, 2);
    timeline_set_mode(rig.timeline, TIMELINE_LIVE);
    rig_run(&rig, 1);
    rig_close(&rig);
    rig_open(&rig, "", options);
    assert_near(rig_number(&rig, "storage.load('n')"), 1, 0);
    rig_close(&rig);
    rig_remove_folder(&folder);
}

static void a_save_that_cannot_be_written_is_reported(void **state) {
    (void)state;
    Buffer folder = {0};
    Buffer file = {0};
    rig_make_folder(&folder);
    buffer_printf(&file, "%s/in the way", folder.data);
    Failure failure;
    assert_true(disk_write_atomically(file.data, "", 0, &failure));
    Rig rig;
    rig_open(&rig, TALKER, (TimelineOptions){.sim.save_folder = file.data});
    rig_run(&rig, 6);
    timeline_finish_saving(rig.timeline);
    assert_contains(buffer_text(&rig.notes), "was not saved");
    rig_close(&rig);
    buffer_free(&file);
    rig_remove_folder(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_tick_is_undone_and_the_fix_gets_its_input),
        cmocka_unit_test(a_restart_gets_out_of_an_error_with_any_history),
        cmocka_unit_test(a_failed_start_is_tried_again_at_each_reload),
        cmocka_unit_test(a_failed_reload_is_shown_until_a_good_one),
        cmocka_unit_test(a_change_while_paused_is_drawn_at_once),
        cmocka_unit_test(only_new_play_saves_and_quits),
        cmocka_unit_test(a_save_after_a_rewind_replaces_what_the_lost_future_saved),
        cmocka_unit_test(a_save_that_cannot_be_written_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
