// The files in tests/fixtures were written when their formats were new. Every later release must
// open them, so neither they nor what is expected of them here may change.
#include "base/os/disk.h"
#include "rig.h"

#define FIXTURES TEST_FOLDER "/../../fixtures"

// The run's scene prints what reaches it. Its hashes may differ in a later version, as a warning.
static void a_recording_of_format_1_plays_whole(void **state) {
    (void)state;
    Buffer recording = {0};
    Failure failure;
    assert_true(disk_read(FIXTURES "/format-1/run.orrery", 1 << 20, &recording, &failure));
    Rig rig;
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    rig_play_to_end(&rig);
    assert_string_equal(buffer_text(&rig.printed), "init\tone\ttwo words\tfirst\tété\n"
                                                   "missing\tfalse\tnil\n"
                                                   "seed\t-1234567890123\n"
                                                   "keys missed\t0\n"
                                                   "text\tété\tfirst\t12.5\t-3.0\t-2.0\n"
                                                   "axes\t1 -1 -1 1 1 1\n"
                                                   "console\tsecond\n"
                                                   "init\tone\ttwo words\tsecond\tété\n"
                                                   "missing\tfalse\tnil\n");
    assert_int_equal(rig_status(&rig).tick, 133);
    assert_string_equal(timeline_error(rig.timeline)->message, "the end");
    rig_close(&rig);
    buffer_free(&recording);
}

// Format 2 adds touch: here a stick, a button and a free finger, on a phone that is then turned.
static void a_recording_of_format_2_plays_whole(void **state) {
    (void)state;
    Buffer recording = {0};
    Failure failure;
    assert_true(disk_read(FIXTURES "/format-2/touch.orrery", 1 << 20, &recording, &failure));
    Rig rig;
    assert_true(rig_replay(&rig, &recording, HISTORY_FULL));
    rig_play_to_end(&rig);
    assert_string_equal(buffer_text(&rig.printed), "screen 144\n"
                                                   "1 down stick\n"
                                                   "2 down jump\n"
                                                   "10 down at 12.5 -3\n"
                                                   "jump 1 0\n"
                                                   "2 up jump\n"
                                                   "10 up at 600 300\n"
                                                   "screen 81\n"
                                                   "1 up stick\n"
                                                   "screen 0\n");
    assert_int_equal(rig_status(&rig).tick, 5);
    rig_close(&rig);
    buffer_free(&recording);
}

static void save_files_of_format_1_load_whole(void **state) {
    (void)state;
    static const char source[] =
        "scene.config { id = 'format-1' }\n"
        "assert(storage.load('Best score') == 57)\n"
        "local v, count = storage.load('everything'), 0\n"
        "for _ in pairs(v) do count = count + 1 end\n"
        "assert(count == 16 and v.yes == true and v.no == false)\n"
        "assert(v.integer == math.mininteger and math.type(v.integer) == 'integer')\n"
        "assert(v.float == 0.1 and v.infinity == -math.huge)\n"
        "assert(v.whole_float == 2 and math.type(v.whole_float) == 'float')\n"
        "assert(v.text == 'été' and v.bytes == 'a\\0\\255')\n"
        "assert(v.vec == vec(1.5, -2) and v.color == color.rgb(1, 0, 0.2, 0.4))\n"
        "assert(#v.list == 3 and v.list[2] == 2 and v.list[3][1] == 3)\n"
        "assert(v[2.5] == 'float key' and v[true] == 'true key')\n"
        "assert(v.first[1] == 'shared' and v.first == v.second and v.self == v)\n";
    Rig rig;
    rig_open(&rig, source, (TimelineOptions){.sim.save_folder = FIXTURES});
    const ScriptError *error = timeline_error(rig.timeline);
    if (error) fail_msg("line %d: %s", error->line, error->message);
    assert_string_equal(buffer_text(&rig.notes), "");
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_of_format_1_plays_whole),
        cmocka_unit_test(a_recording_of_format_2_plays_whole),
        cmocka_unit_test(save_files_of_format_1_load_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
