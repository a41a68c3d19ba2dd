#include "base/os/disk.h"
#include "unit.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_text(const char *path, const char *text) {
    Failure failure;
    assert_true(disk_write_atomically(path, text, strlen(text), &failure));
}

static void assert_holds(const char *path, const char *text) {
    Failure failure;
    Buffer contents = {0};
    assert_true(disk_read(path, strlen(text), &contents, &failure));
    assert_string_equal(contents.data, text);
    buffer_free(&contents);
}

static void assert_unreadable(const char *path, size_t limit, int cause) {
    Failure failure;
    Buffer contents = {0};
    assert_false(disk_read(path, limit, &contents, &failure));
    assert_int_equal(errno, cause);
    assert_contains(failure.message, path);
    buffer_free(&contents);
}

static void reading_refuses_what_is_not_a_small_file(void **state) {
    (void)state;
    Failure failure;
    assert_true(disk_make_folders("outer/inner/", &failure));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_text("outer/inner/five", "12345");
    write_text("empty", "");

    assert_holds("outer/inner/five", "12345");
    assert_holds("empty", "");
    assert_unreadable("outer/inner/five", 4, EFBIG);
    assert_unreadable("absent", 100, ENOENT);
    assert_unreadable("outer", 100, EISDIR);
    assert_unreadable("pipe", 100, EINVAL);
    assert_false(disk_make_folders("empty/below", &failure));
}

static void writing_keeps_links_and_permissions(void **state) {
    (void)state;
    write_text("target", "old");
    assert_int_equal(chmod("target", 0750), 0);
    assert_int_equal(symlink("target", "link"), 0);
    write_text("link", "new");

    struct stat status;
    assert_holds("target", "new");
    assert_int_equal(stat("target", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0750);
}

static void a_full_disk_leaves_the_old_contents(void **state) {
    (void)state;
    write_text("save", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    Failure failure;
    bool written = disk_write_atomically("save", "much longer", 11, &failure);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);

    assert_false(written);
    assert_holds("save", "old");
    glob_t leftovers;
    assert_int_equal(glob("save?*", 0, NULL, &leftovers), GLOB_NOMATCH);
}

static void a_listing_is_sorted_and_follows_no_link(void **state) {
    (void)state;
    assert_true(disk_make_parent("listed/c/file", &(Failure){0}));
    write_text("listed/b", "123");
    assert_int_equal(symlink("c", "listed/a"), 0);
    assert_int_equal(mkfifo("listed/Z", 0600), 0);

    static const DiskEntry EXPECTED[] = {
        {"Z", DISK_SPECIAL}, {"a", DISK_LINK}, {"b", DISK_FILE}, {"c", DISK_FOLDER}};
    DiskListing listing;
    assert_true(disk_list("listed", &listing));
    assert_int_equal(listing.count, COUNT_OF(EXPECTED));
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_string_equal(listing.items[i].name, EXPECTED[i].name);
        assert_int_equal(listing.items[i].kind, EXPECTED[i].kind);
    }
    disk_listing_free(&listing);

    assert_int_equal(disk_status("listed/a").kind, DISK_FOLDER);
    assert_int_equal(disk_status("listed/b").size, 3);
    assert_int_equal(disk_status("listed/c/file").kind, DISK_MISSING);
}

static void a_new_file_takes_no_name_that_is_in_use(void **state) {
    (void)state;
    write_text("taken", "kept");
    assert_null(disk_create_new("taken"));
    assert_int_equal(errno, EEXIST);
    assert_holds("taken", "kept");

    assert_int_equal(symlink("nowhere", "broken"), 0);
    assert_null(disk_create_new("broken"));
    assert_int_equal(disk_kind("nowhere"), DISK_MISSING);
}

static void replacing_a_file_changes_its_stamp(void **state) {
    (void)state;
    write_text("target", "old");
    write_text("source", "new");
    uint64_t stamp = disk_status("target").stamp;
    assert_int_equal(disk_status("target").stamp, stamp);

    assert_true(disk_replace("source", "target"));
    assert_holds("target", "new");
    assert_int_not_equal(disk_status("target").stamp, stamp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_refuses_what_is_not_a_small_file),
        cmocka_unit_test(writing_keeps_links_and_permissions),
        cmocka_unit_test(a_full_disk_leaves_the_old_contents),
        cmocka_unit_test(a_listing_is_sorted_and_follows_no_link),
        cmocka_unit_test(a_new_file_takes_no_name_that_is_in_use),
        cmocka_unit_test(replacing_a_file_changes_its_stamp),
    };
    return cmocka_run_group_tests(tests, unit_enter_empty_folder, unit_remove_folder);
}
