#include "base/os/disk.h"
#include "export/export.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

static void put(const char *path, const char *text) {
    Failure failure;
    char *folder = memory_copy_text(path);
    *strrchr(folder, '/') = '\0';
    assert_true(disk_make_folders(folder, &failure));
    assert_true(disk_write_atomically(path, text, strlen(text), &failure));
    free(folder);
}

static Buffer one_file_bundle(void) {
    Buffer bytes = {0};
    bundle_begin(&bytes, "main.lua", "game");
    bundle_add(&bytes, &(EmbeddedFile){"main.lua", "a\0b", 3});
    bundle_end(&bytes);
    return bytes;
}

static void a_bundle_is_read_whole_or_not_at_all(void **state) {
    (void)state;
    static const char LAYOUT[] = "ORRERY BUNDLE 1\n\10\0\0\0main.lua\0\4\0\0\0game\0"
                                 "\10\0\0\0main.lua\0\3\0\0\0a\0b\0\0\0\0\0";
    Failure failure;
    Bundle bundle;
    Buffer bytes = one_file_bundle();
    assert_int_equal(bytes.size, sizeof LAYOUT);
    assert_memory_equal(bytes.data, LAYOUT, sizeof LAYOUT);
    assert_true(bundle_parse(&bytes, &bundle, &failure));
    assert_string_equal(bundle.name, "game");
    assert_memory_equal(embedded_find(bundle.files, bundle.main)->data, "a\0b", 4);
    free(bundle.files);

    bytes.data[14] = '2';
    assert_false(bundle_parse(&bytes, &bundle, &failure));
    assert_contains(failure.message, "another version");
    bytes.data[14] = '1';
    while (bytes.size > 0) {
        buffer_resize(&bytes, bytes.size - 1);
        assert_false(bundle_parse(&bytes, &bundle, &failure));
    }
    buffer_free(&bytes);
}

static void only_the_game_is_gathered(void **state) {
    (void)state;
    static const char *const FILES[] = {
        "game/main.lua",         "game/art/<b>\"hero\".png", "game/.env",
        "game/.git/config",      "game/main.lua~",           "game/#main.lua#",
        "game/art/hero.XCF",     "game/jump_test.lua",       "game/tests/helper.lua",
        "game/site/game.bundle", "game/site/index.html",     "game/old.zip",
        "private/diary.txt"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) put(FILES[i], "text");
    assert_int_equal(symlink("../private/diary.txt", "game/notes.txt"), 0);
    assert_int_equal(symlink("..", "game/art/loop"), 0);
    assert_int_equal(symlink("art", "game/pictures"), 0);
    assert_int_equal(mkfifo("game/pipe", 0600), 0);

    Failure failure;
    Buffer bytes = {0};
    Buffer warnings = {0};
    Buffer names = {0};
    Bundle bundle;
    assert_true(
        export_gather((FileSource){"game"}, "main.lua", "game", &bytes, &warnings, &failure));
    assert_true(bundle_parse(&bytes, &bundle, &failure));
    for (const EmbeddedFile *file = bundle.files; file->name; file++)
        buffer_printf(&names, "%s ", file->name);
    assert_string_equal(names.data, "art/<b>\"hero\".png main.lua pictures/<b>\"hero\".png ");
    assert_contains(buffer_text(&warnings), "notes.txt is left out");

    put("game/huge.bin", "");
    assert_int_equal(truncate("game/huge.bin", BUNDLE_SIZE_LIMIT), 0);
    assert_false(
        export_gather((FileSource){"game"}, "main.lua", "game", &bytes, &warnings, &failure));
    assert_contains(failure.message, "512 MB");
    free(bundle.files);
    buffer_free(&bytes);
    buffer_free(&warnings);
    buffer_free(&names);
}

static bool export_to(bool (*exporter)(const Export *, Failure *), const char *title,
                      const char *output, Failure *failure) {
    Buffer bundle = one_file_bundle();
    Buffer warnings = {0};
    Export export = {.bundle = &bundle, .title = title, .output = output, .warnings = &warnings};
    bool done = exporter(&export, failure);
    buffer_free(&bundle);
    buffer_free(&warnings);
    return done;
}

static void a_web_export_needs_its_runtime_and_a_folder_of_its_own(void **state) {
    (void)state;
    Failure failure;
    setenv("ORRERY_WEB_RUNTIME", "runtime", true);
    assert_false(export_to(export_web, "Game", "site", &failure));
    assert_contains(failure.message, "scripts/dev/web.sh");
    put("runtime/orrery.wasm", "");
    put("runtime/web-licenses.txt", "Apache");
    put("runtime/orrery.js", "// Orrery 0.0.1\n");
    assert_false(export_to(export_web, "Game", "site", &failure));
    assert_contains(failure.message, "another version");
    assert_int_not_equal(access("site", F_OK), 0);

    put("runtime/orrery.js", "// Orrery " ORRERY_VERSION "\n");
    put("blog/index.html", "mine");
    assert_false(export_to(export_web, "Game", "blog", &failure));
    assert_contains(failure.message, "blog has other files");
    assert_true(export_to(export_web, "Game", "site", &failure));
    assert_true(export_to(export_web, "</title><script>\"{{sounds}}", "site", &failure));

    Buffer page = {0};
    assert_true(disk_read("site/index.html", 1 << 20, &page, &failure));
    assert_contains(page.data, "<title>&#60;/title&#62;&#60;script&#62;&#34;{{sounds}}</title>");
    assert_true(disk_read("site/licenses/web.txt", 1 << 20, &page, &failure));
    assert_string_equal(page.data, "Apache");
    assert_true(disk_read("blog/index.html", 1 << 20, &page, &failure));
    assert_string_equal(page.data, "mine");
    buffer_free(&page);
}

static void a_linux_zip_has_one_executable_and_leaves_the_c_library(void **state) {
    (void)state;
    Failure failure;
    assert_true(export_to(export_linux, "../Bob's $(Game) 2", "out/game.zip", &failure));
    zip_t *zip = zip_open("out/game.zip", ZIP_RDONLY, NULL);
    Buffer executables = {0};
    Buffer names = {0};
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(zip, i, 0, NULL, &attributes);
        if (attributes >> 16 & S_IXUSR) buffer_append_text(&executables, zip_get_name(zip, i, 0));
        buffer_printf(&names, "%s ", zip_get_name(zip, i, 0));
    }
    assert_string_equal(buffer_text(&executables), "bob-s-game-2");
    assert_contains(buffer_text(&names), "lib/libzip.so");
    assert_contains(buffer_text(&names), "licenses/third-party.txt");
    assert_null(strstr(buffer_text(&names), "libc.so"));
    zip_discard(zip);
    buffer_free(&executables);
    buffer_free(&names);
}

static void exporting_again_removes_only_the_last_exports_files(void **state) {
    (void)state;
    Failure failure;
    assert_true(export_to(export_linux, "Draft", "folder", &failure));
    put("folder/README", "mine");
    assert_true(export_to(export_linux, "Final", "folder", &failure));
    assert_int_not_equal(access("folder/draft", F_OK), 0);
    assert_int_equal(access("folder/final", X_OK), 0);

    put("outside/file", "mine");
    put("folder/old/library", "");
    assert_int_equal(symlink("../outside", "folder/link"), 0);
    put("folder/.exported", "../outside/file\nlink/file\nlink\nold/library\n");
    assert_true(export_to(export_linux, "Final", "folder", &failure));
    assert_int_not_equal(access("folder/old", F_OK), 0);
    assert_int_equal(access("outside/file", F_OK), 0);
    assert_int_equal(access("folder/README", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bundle_is_read_whole_or_not_at_all),
        cmocka_unit_test(only_the_game_is_gathered),
        cmocka_unit_test(a_web_export_needs_its_runtime_and_a_folder_of_its_own),
        cmocka_unit_test(a_linux_zip_has_one_executable_and_leaves_the_c_library),
        cmocka_unit_test(exporting_again_removes_only_the_last_exports_files),
    };
    return cmocka_run_group_tests(tests, unit_enter_empty_folder, unit_remove_folder);
}
