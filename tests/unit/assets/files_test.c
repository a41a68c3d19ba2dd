#include "assets/files.h"
#include "assets/watch.h"
#include "base/os/disk.h"
#include "unit.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A temporary folder, which is the working directory, with the scene's folder "game" inside.
typedef struct Fixture {
    void *root;
    Files *files;
    Watch *watch;
    double now;
    Failure failure;
} Fixture;

static void write_in_place(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static const char *newest(Fixture *fixture, const char *path) {
    const Blob *blob =
        files_read(fixture->files, path, files_revision(fixture->files), &fixture->failure);
    return blob ? blob->data : fixture->failure.message;
}

// Polls every millisecond, and returns the number of revisions made.
static int wait_milliseconds(Fixture *fixture, int milliseconds) {
    int changes = 0;
    while (milliseconds-- > 0) {
        changes += watch_poll(fixture->watch, fixture->now, &fixture->failure) == WATCH_CHANGED;
        fixture->now += 0.001;
    }
    return changes;
}

static int set_up(void **state) {
    Fixture *fixture = *state = memory_zeroed(sizeof *fixture);
    if (unit_enter_empty_folder(&fixture->root) != 0) return 1;
    if (!disk_make_folders("game/art", &fixture->failure)) return 1;
    write_in_place("game/main.lua", "one");
    fixture->files = files_create((FileSource){.folder = "game"});
    fixture->watch = watch_create(fixture->files);
    return strcmp(newest(fixture, "main.lua"), "one") != 0 || wait_milliseconds(fixture, 20) != 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    watch_destroy(fixture->watch);
    files_destroy(fixture->files);
    int result = unit_remove_folder(&fixture->root);
    free(fixture);
    return result;
}

static void no_path_leaves_the_folder(void **state) {
    Fixture *fixture = *state;
    write_in_place("secret", "secret");
    write_in_place("game2", "secret");
    assert_int_equal(symlink("../secret", "game/link"), 0);
    assert_int_equal(symlink("..", "game/up"), 0);
    const char *paths[] = {"../secret", "art/../../secret", "..\\secret", "link",
                           "up/secret", "up/game2",         fixture->root};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_contains(newest(fixture, paths[i]), "is outside the scene's folder");
    assert_string_equal(newest(fixture, "up/secre"), "there is no file up/secre");
    assert_string_equal(newest(fixture, ".\\art/..//main.lua"), "one");
}

static void a_missing_file_suggests_its_likely_name(void **state) {
    Fixture *fixture = *state;
    write_in_place("game/art/Hero.PNG", "");
    assert_string_equal(newest(fixture, "Art\\hero.png"),
                        "there is no file Art/hero.png; did you mean art/Hero.PNG?");
    write_in_place("game/zero.png", "");
    assert_string_equal(newest(fixture, "hero.png"),
                        "there is no file hero.png; did you mean art/Hero.PNG?");
    assert_string_equal(newest(fixture, "zeor.png"),
                        "there is no file zeor.png; did you mean zero.png?");
    assert_int_equal(mkfifo("game/pipe", 0600), 0);
    assert_string_equal(newest(fixture, "pipe"), "pipe is not a regular file");
}

static void old_revisions_keep_their_contents(void **state) {
    Fixture *fixture = *state;
    assert_true(files_edit(fixture->files, "main.lua", "two", 3, &fixture->failure));
    assert_int_equal(wait_milliseconds(fixture, 50), 0);
    write_in_place("game/main.lua", "three");
    assert_int_equal(wait_milliseconds(fixture, 50), 1);
    const char *expected[] = {"one", "two", "three"};
    for (uint32_t revision = 0; revision < 3; revision++)
        assert_string_equal(
            files_read(fixture->files, "main.lua", revision, &fixture->failure)->data,
            expected[revision]);
}

static void five_saves_by_rename_are_five_revisions(void **state) {
    Fixture *fixture = *state;
    for (int save = 1; save <= 5; save++) {
        char digit = (char)('0' + save);
        assert_true(disk_write_atomically("game/main.lua", &digit, 1, &fixture->failure));
        assert_int_equal(wait_milliseconds(fixture, 30), 1);
        assert_int_equal(newest(fixture, "main.lua")[0], digit);
    }
}

static void a_truncated_file_is_waited_for(void **state) {
    Fixture *fixture = *state;
    write_in_place("game/main.lua", "");
    assert_int_equal(wait_milliseconds(fixture, 50), 0);
    write_in_place("game/main.lua", "two");
    assert_int_equal(wait_milliseconds(fixture, 2000), 1);
    assert_string_equal(newest(fixture, "main.lua"), "two");
}

static void the_last_of_two_quick_saves_wins(void **state) {
    Fixture *fixture = *state;
    write_in_place("game/main.lua", "two");
    assert_int_equal(wait_milliseconds(fixture, 7), 0);
    write_in_place("game/main.lua", "six");
    assert_int_equal(wait_milliseconds(fixture, 30), 1);
    assert_string_equal(newest(fixture, "main.lua"), "six");
}

static void only_contents_count(void **state) {
    Fixture *fixture = *state;
    write_in_place("game/main.lua", "one");
    assert_int_equal(wait_milliseconds(fixture, 50), 0);
    struct stat before;
    assert_int_equal(stat("game/main.lua", &before), 0);
    write_in_place("game/main.lua", "two");
    assert_int_equal(utimensat(AT_FDCWD, "game/main.lua",
                               (struct timespec[]){before.st_atim, before.st_mtim}, 0),
                     0);
    assert_int_equal(wait_milliseconds(fixture, 50), 1);
}

static void files_saved_together_are_one_revision_even_if_one_was_missing(void **state) {
    Fixture *fixture = *state;
    assert_string_equal(newest(fixture, "util.lua"), "there is no file util.lua");
    write_in_place("game/main.lua", "two");
    assert_int_equal(wait_milliseconds(fixture, 5), 0);
    write_in_place("game/util.lua", "new");
    assert_int_equal(wait_milliseconds(fixture, 50), 1);
    assert_string_equal(newest(fixture, "main.lua"), "two");
    assert_string_equal(newest(fixture, "util.lua"), "new");
}

static void among_many_files_a_change_is_found_and_its_repeat_at_once(void **state) {
    Fixture *fixture = *state;
    char path[32];
    for (int i = 0; i < 900; i++) {
        snprintf(path, sizeof path, "%d.txt", i);
        assert_false(files_exists(fixture->files, path, 0));
    }
    write_in_place("game/450.txt", "one");
    write_in_place("game/899.txt", "one");
    assert_int_equal(wait_milliseconds(fixture, 30), 1);
    assert_true(files_exists(fixture->files, "450.txt", 1));
    assert_true(files_exists(fixture->files, "899.txt", 1));
    assert_int_equal(wait_milliseconds(fixture, 2), 0);
    write_in_place("game/899.txt", "three");
    assert_int_equal(watch_poll(fixture->watch, fixture->now, &fixture->failure), WATCH_SETTLING);
}

#define FILES_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FILES_TEST(no_path_leaves_the_folder),
        FILES_TEST(a_missing_file_suggests_its_likely_name),
        FILES_TEST(old_revisions_keep_their_contents),
        FILES_TEST(five_saves_by_rename_are_five_revisions),
        FILES_TEST(a_truncated_file_is_waited_for),
        FILES_TEST(the_last_of_two_quick_saves_wins),
        FILES_TEST(only_contents_count),
        FILES_TEST(files_saved_together_are_one_revision_even_if_one_was_missing),
        FILES_TEST(among_many_files_a_change_is_found_and_its_repeat_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
