#include "base/os/path.h"
#include "unit.h"

static void assert_parent(const char *path, const char *expected) {
    Buffer parent = {0};
    path_parent(path, &parent);
    assert_string_equal(parent.data, expected);
    buffer_free(&parent);
}

static void paths_come_apart(void **state) {
    (void)state;
    assert_string_equal(path_name("art/hero.png"), "hero.png");
    assert_string_equal(path_name("hero.png"), "hero.png");

    assert_parent("art/big/hero.png", "art/big");
    assert_parent("hero.png", ".");
    assert_parent("/hero.png", "/");
    assert_parent("art//big/", "art");
    assert_parent("/", "/");

    assert_true(path_has_extension("shot.PNG", ".png"));
    assert_false(path_has_extension("shot.png/main", ".png"));
    assert_false(path_has_extension("png", ".png"));
}

static void patterns_ignore_case(void **state) {
    (void)state;
    assert_true(path_matches("MAIN.SWP", "*.sw[op]"));
    assert_false(path_matches("main.swf", "*.sw[op]"));
    assert_true(path_matches("a.b.blend1", "*.blend?"));
    assert_false(path_matches("a.blend", "*.blend?"));
    assert_true(path_matches("", "*"));
}

static void a_longer_name_is_not_below(void **state) {
    (void)state;
    assert_true(path_is_below("/game", "/game/main.lua"));
    assert_true(path_is_below("/", "/main.lua"));
    assert_true(path_is_below("C:/", "C:/main.lua"));
    assert_false(path_is_below("/game", "/games/main.lua"));
    assert_false(path_is_below("/game", "/game"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_come_apart),
        cmocka_unit_test(patterns_ignore_case),
        cmocka_unit_test(a_longer_name_is_not_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
