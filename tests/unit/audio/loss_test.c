// A device that stops working. OpenAL's file writer is one, once its file may grow no more.
#include "base/os/disk.h"
#include "listen.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FULL_SIZE = 4096, MOST_WAITS = 10000 };

static bool is_playing_past_the_limit(void) {
    Buffer heard = {0};
    disk_read("heard.wav", 1 << 26, &heard, &(Failure){0});
    bool is_playing = false;
    for (size_t i = FULL_SIZE; i < heard.size; i++) is_playing |= heard.data[i] != 0;
    buffer_free(&heard);
    return is_playing;
}

static void a_loop_carries_on_after_its_device_is_lost(void **state) {
    (void)state;
    static const char SETTINGS[] = "sample-type=float32\n[wave]\nfile=heard.wav\n";
    Failure failure;
    assert_true(disk_write_atomically("openal.conf", SETTINGS, strlen(SETTINGS), &failure));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    Device *device = device_open(&failure);
    Audio *audio = audio_create(device);
    Voice voice = synth_voice((Synth){WAVE_SINE, 400, .sustain = 0.1, .volume = 1});
    voice.loop = true;
    audio_update(audio, &voice, 1, 1);
    // Not before that update, which would close a device that was lost already.
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FULL_SIZE, usual.rlim_max});
    for (int i = 0; device && i < MOST_WAITS && !device_is_lost(device); i++) usleep(2000);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_non_null(device);
    assert_true(device_is_lost(device));
    assert_int_equal(unlink("heard.wav"), 0);

    for (int i = 0; i < MOST_WAITS && !is_playing_past_the_limit(); i++) {
        audio_update(audio, &voice, 1, 1);
        usleep(2000);
    }
    assert_true(is_playing_past_the_limit());
    audio_close(audio);
}

int main(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
    setenv("ALSOFT_DRIVERS", "wave", true);
    setenv("ALSOFT_CONF", "openal.conf", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_carries_on_after_its_device_is_lost)};
    return cmocka_run_group_tests(tests, unit_enter_empty_folder, unit_remove_folder);
}
