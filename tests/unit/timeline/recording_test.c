#include "base/math/rng.h"
#include "base/os/disk.h"
#include "rig.h"
#include "timeline/recording/framing.h"
#include "timeline/recording/reader.h"

#include <string.h>

static void save(Rig *rig, Buffer *recording) {
    Failure failure;
    assert_true(recording_save_to_memory(rig->timeline, recording, &failure));
}

static void record_short_run(Buffer *recording) {
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){0});
    rig_run(&rig, 44);
    rig_key(&rig, KEY_SPACE, true);
    rig_run(&rig, 30);
    rig_number(&rig, "held = 11");
    rig_run(&rig, 10);
    save(&rig, recording);
    rig_close(&rig);
}

// Changes the first record of a type that holds `old`, and gives it a right checksum.
static void alter(Buffer *recording, RecordType wanted, const void *old, const void *replacement,
                  size_t size) {
    Fields file = {recording->data + RECORD_PREAMBLE_SIZE, recording->data + recording->size};
    Fields fields;
    for (unsigned type; record_take(&file, &type, &fields) == RECORD_WHOLE;) {
        size_t length = (size_t)(fields.end - fields.next);
        char *found = type == wanted ? memmem(fields.next, length, old, size) : NULL;
        if (!found) continue;
        memcpy(found, replacement, size);
        Buffer record = {0};
        record_begin(&record, wanted);
        buffer_append(&record, fields.next, length);
        record_end(&record, 0);
        memcpy((char *)fields.next - RECORD_HEAD_SIZE, record.data, record.size);
        buffer_free(&record);
        return;
    }
    fail_msg("no such record");
}

static void every_kind_of_input_comes_back(void **state) {
    (void)state;
    static const char source[] =
        "function scene.update()\n"
        "  print(scene.seed, scene.args[2], input.mouse_screen, input.wheel, input.text,\n"
        "        input.pad(2).axis('right_y'), input.pad(2).down('pad_b'), math.random(1000))\n"
        "  if scene.tick == 3 then scene.quit() end\n"
        "end\n";
    static const Event events[] = {
        {.type = EVENT_MOUSE, .point = {12.5, -3}},
        {.type = EVENT_WHEEL, .value = -2},
        {.type = EVENT_TEXT, .text = "été"},
        {.type = EVENT_PAD, .pad = 1, .down = true},
        {.type = EVENT_AXIS, .pad = 1, .axis = AXIS_RIGHT_Y, .value = -1},
        {.type = EVENT_KEY, .pad = 1, .key = KEY_PAD_B, .down = true},
    };
    const char *arguments[] = {"", "two words"};
    Rig rig;
    rig_open(&rig, source,
             (TimelineOptions){.sim = {.argument_count = 2, .arguments = arguments},
                               .history = HISTORY_JOURNAL});
    for (size_t i = 0; i < COUNT_OF(events); i++) timeline_apply(rig.timeline, &events[i]);
    rig_run(&rig, 3);
    assert_contains(rig.printed.data, "7\ttwo words\t");
    assert_contains(rig.printed.data, "été\t-1.0\ttrue");
    Buffer recording = {0};
    save(&rig, &recording);

    Rig replay;
    assert_true(rig_replay(&replay, &recording, HISTORY_NONE));
    rig_play_to_end(&replay);
    assert_string_equal(replay.printed.data, rig.printed.data);
    assert_string_equal(buffer_text(&replay.notes), "");
    assert_int_equal(replay.quits, 1);
    rig_close(&replay);
    rig_close(&rig);
    buffer_free(&recording);
}

static void do_something(Rig *rig, Rng *rng) {
    static const Key keys[] = {KEY_A, KEY_A, KEY_SPACE, KEY_SPACE, KEY_X};
    uint64_t tick = (uint64_t)rng_integer(rng, 0, (int64_t)rig_status(rig).last_tick);
    switch (rng_integer(rng, 0, 13)) {
    case 0: timeline_scrub(rig->timeline, tick, tick % 3 ? INFINITY : 0); break;
    case 1: timeline_set_mode(rig->timeline, TIMELINE_RESUMING); break;
    case 2: timeline_set_mode(rig->timeline, TIMELINE_PLAYING); break;
    case 3: timeline_loop(rig->timeline, tick, tick + 7); break;
    case 4: timeline_step(rig->timeline); break;
    case 5: rig_number(rig, "held = held + math.random(9)"); break;
    case 6: assert_true(rig_edit(rig, "STEP = ", "STEP = 1 + ")); break;
    case 7: assert_true(tick % 2 ? rig_restart(rig) : timeline_rerun(rig->timeline)); break;
    case 8: timeline_work(rig->timeline, 0); break;
    case 9: timeline_frame(rig->timeline); break;
    case 10: timeline_set_mode(rig->timeline, TIMELINE_LIVE); break;
    default: rig_key(rig, keys[rng_integer(rng, 0, 4)], rng_unit(rng) < 0.5); break;
    }
    for (int64_t ticks = rng_integer(rng, -8, 20); ticks > 0; ticks--) timeline_tick(rig->timeline);
}

static void assert_replays_as(const Buffer *recording, const Rig *rig) {
    Rig replay;
    assert_true(rig_replay(&replay, recording, HISTORY_FULL));
    rig_play_to_end(&replay);
    assert_false(rig_status(&replay).has_diverged);
    assert_int_equal(rig_status(&replay).tick, rig_status(rig).tick);
    assert_int_equal(rig_status(&replay).mode, rig_status(rig).mode);
    assert_int_equal(rig_hash(&replay), rig_hash(rig));
    timeline_seek(replay.timeline, rig_status(rig).tick / 2);
    rig_play_to_end(&replay);
    assert_int_equal(rig_hash(&replay), rig_hash(rig));
    rig_close(&replay);
}

// The stream is read while it is still open, as a killed process would leave it.
static void whatever_is_done_the_stream_and_a_save_replay_it(void **state) {
    (void)state;
    Buffer folder = {0};
    Buffer path = {0};
    Buffer recording = {0};
    rig_make_folder(&folder);
    buffer_printf(&path, "%s/run.orrery", folder.data);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Rng rng = rng_seeded(seed);
        Rig rig;
        Failure failure;
        rig_open(&rig, RIG_JUMPER, (TimelineOptions){.drawing = seed % 2});
        timeline_set_ghosts(rig.timeline, (uint64_t[]){1, 2}, 2, 10);
        rig_run(&rig, 40);
        assert_true(recording_stream(rig.timeline, path.data, &failure));
        for (int round = 0; round < 60; round++) do_something(&rig, &rng);
        timeline_seek(rig.timeline, 0);
        rig_play_to_end(&rig);
        assert_true(disk_read(path.data, 1 << 24, &recording, &failure));
        assert_replays_as(&recording, &rig);
        save(&rig, &recording);
        assert_replays_as(&recording, &rig);
        rig_close(&rig);
    }
    buffer_free(&recording);
    buffer_free(&path);
    rig_remove_folder(&folder);
}

static void a_run_that_ended_in_an_error_replays_to_it(void **state) {
    (void)state;
    Rig rig;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){0});
    rig_run(&rig, 33);
    rig_key(&rig, KEY_X, true);
    assert_false(timeline_tick(rig.timeline));
    rig_number(&rig, "count");
    Buffer recording = {0};
    save(&rig, &recording);
    rig_close(&rig);

    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    rig_play_to_end(&rig);
    assert_int_equal(rig_status(&rig).mode, TIMELINE_STOPPED);
    assert_int_equal(rig_status(&rig).tick, 33);
    assert_string_equal(timeline_error(rig.timeline)->message, "boom");
    assert_false(rig_status(&rig).has_diverged);
    rig_close(&rig);
    buffer_free(&recording);
}

static void assert_diverges(RecordType type, const char *old, const char *replacement,
                            uint64_t first, uint64_t last) {
    Buffer recording = {0};
    record_short_run(&recording);
    alter(&recording, type, old, replacement, strlen(old));
    Rig rig;
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    rig_play_to_end(&rig);
    assert_contains(buffer_text(&rig.notes), "diverges");
    assert_in_range(rig_status(&rig).diverged_first, first == last ? first : 0, first);
    assert_in_range(rig_status(&rig).diverged_last, first, last);
    rig_close(&rig);
    buffer_free(&recording);
}

static void a_divergence_names_its_tick(void **state) {
    (void)state;
    assert_diverges(RECORD_FILE, "-300", "-301", 45, 45);
    // What touches no body and no random number shows only at the next full hash.
    assert_diverges(RECORD_EVAL, "11", "12", 74, 84);
}

static void another_version_opens_with_a_warning(void **state) {
    (void)state;
    Buffer recording = {0};
    record_short_run(&recording);
    alter(&recording, RECORD_RUN, ORRERY_VERSION, "0.0", 3);
    Rig rig;
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    assert_contains(buffer_text(&rig.notes), "recorded with Orrery 0.0");
    rig_play_to_end(&rig);
    assert_int_equal(rig_status(&rig).tick, 84);
    rig_close(&rig);

    recording.data[RECORD_MAGIC_SIZE] = 3;
    assert_false(rig_replay(&rig, &recording, HISTORY_FULL));
    assert_contains(rig.notes.data, "format 3");
    rig_close(&rig);
    buffer_free(&recording);
}

static void a_file_cut_anywhere_gives_what_came_before(void **state) {
    (void)state;
    Buffer recording = {0};
    record_short_run(&recording);
    uint64_t ticks = 0;
    for (size_t size = 1; size < recording.size; size++) {
        RecordedRun run = {0};
        Failure failure;
        if (recording_reader_read(recording.data, size, &run, &failure)) {
            assert_true(run.is_cut_short && run.journal.last_tick >= ticks);
            ticks = run.journal.last_tick;
        } else {
            assert_int_equal(ticks, 0);
            assert_contains(failure.message, "cut short");
        }
        recording_reader_free(&run);
    }
    assert_int_equal(ticks, 84);
    recording.size--;
    Rig rig;
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    assert_contains(rig.notes.data, "up to tick 84");
    rig_close(&rig);
    buffer_free(&recording);
}

static void a_flipped_bit_anywhere_is_refused(void **state) {
    (void)state;
    Buffer recording = {0};
    record_short_run(&recording);
    for (size_t i = 0; i < recording.size; i++) {
        RecordedRun run = {0};
        Failure failure;
        char original = recording.data[i];
        recording.data[i] = (char)(original ^ (1 << i % 8));
        assert_false(recording_reader_read(recording.data, recording.size, &run, &failure));
        assert_contains(failure.message,
                        i < RECORD_PREAMBLE_SIZE ? "recording" : "damaged at byte");
        recording.data[i] = original;
        recording_reader_free(&run);
    }
    buffer_free(&recording);
}

static void a_stream_that_cannot_be_written_is_refused(void **state) {
    (void)state;
    Buffer folder = {0};
    rig_make_folder(&folder);
    Rig rig;
    Failure failure;
    rig_open(&rig, RIG_JUMPER, (TimelineOptions){0});
    assert_false(recording_stream(rig.timeline, folder.data, &failure));
    assert_contains(failure.message, "cannot write");
    rig_run(&rig, 1);
    rig_close(&rig);
    rig_remove_folder(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_input_comes_back),
        cmocka_unit_test(whatever_is_done_the_stream_and_a_save_replay_it),
        cmocka_unit_test(a_run_that_ended_in_an_error_replays_to_it),
        cmocka_unit_test(a_divergence_names_its_tick),
        cmocka_unit_test(another_version_opens_with_a_warning),
        cmocka_unit_test(a_file_cut_anywhere_gives_what_came_before),
        cmocka_unit_test(a_flipped_bit_anywhere_is_refused),
        cmocka_unit_test(a_stream_that_cannot_be_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
