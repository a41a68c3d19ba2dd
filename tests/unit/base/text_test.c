#include "base/buffer.h"
#include "base/keys.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "unit.h"

#include <string.h>

static void every_scalar_value_survives_utf8(void **state) {
    (void)state;
    char bytes[UTF8_MAX_BYTES];
    for (uint32_t code_point = 0; code_point <= 0x110000; code_point++) {
        bool valid = code_point <= 0x10FFFF && (code_point < 0xD800 || code_point > 0xDFFF);
        const char *end = bytes + utf8_encode(code_point, bytes);
        const char *text = bytes;
        assert_int_equal(utf8_decode(&text, end), valid ? code_point : UTF8_REPLACEMENT);
        assert_ptr_equal(text, end);
    }
    // An example from RFC 3629.
    assert_int_equal(utf8_encode(0x233B4, bytes), 4);
    assert_memory_equal(bytes, "\xF0\xA3\x8E\xB4", 4);
}

static void invalid_utf8_spares_what_follows(void **state) {
    (void)state;
    // A stray tail, two overlong forms, a surrogate, past the last plane, and cut short.
    static const char *const INVALID[] = {"\x80!",         "\xC0\xAF!",         "\xE0\x80\xAF!",
                                          "\xED\xA0\x80!", "\xF4\x90\x80\x80!", "\xE2\x82!"};
    for (size_t i = 0; i < COUNT_OF(INVALID); i++) {
        const char *text = INVALID[i];
        const char *end = text + strlen(text);
        while (text < end - 1) assert_int_equal(utf8_decode(&text, end), UTF8_REPLACEMENT);
        assert_int_equal(utf8_decode(&text, end), '!');
    }
    const char *euro = "\xE2\x82\xAC";
    assert_int_equal(utf8_decode(&euro, euro + 2), UTF8_REPLACEMENT);
}

static const char *nearest(const char *word, bool backwards) {
    static const char *const NAMES[] = {"radius", "vel", "color", "mass", "mask", "rectangle"};
    Suggestion suggestion = suggest_begin(word);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        suggest_offer(&suggestion, NAMES[backwards ? COUNT_OF(NAMES) - 1 - i : i]);
    return suggestion.best ? suggestion.best : "nothing";
}

static void slips_are_matched_in_any_order(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"raduis", "radius"},
        {"colour", "color"},
        {"MASS", "mass"},
        {"velocity", "vel"},
        {"rect", "rectangle"},
        {"masx", "mask"},
        {"gravity", "nothing"},
        {"", "nothing"},
        {"a_name_that_is_far_longer_than_any_that_the_engine_has", "nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(nearest(CASES[i][0], false), CASES[i][1]);
        assert_string_equal(nearest(CASES[i][0], true), CASES[i][1]);
    }
}

static void each_key_has_its_own_name(void **state) {
    (void)state;
    for (int key = 0; key < KEY_LIMIT; key++)
        if (key_name((Key)key)) assert_int_equal(key_find(key_name((Key)key)), key);
    assert_int_equal(key_find("space"), KEY_SPACE);
    assert_int_equal(key_find("any"), KEY_NONE);
}

static void a_buffer_is_always_a_string(void **state) {
    (void)state;
    Buffer buffer = {0};
    assert_string_equal(buffer_text(&buffer), "");
    for (int i = 0; i < 1000; i++) buffer_printf(&buffer, "%03d", i);
    assert_int_equal(strlen(buffer.data), 3000);
    assert_string_equal(buffer.data + 2994, "998999");
    buffer_clear(&buffer);
    assert_string_equal(buffer.data, "");
    buffer_free(&buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scalar_value_survives_utf8),
        cmocka_unit_test(invalid_utf8_spares_what_follows),
        cmocka_unit_test(slips_are_matched_in_any_order),
        cmocka_unit_test(each_key_has_its_own_name),
        cmocka_unit_test(a_buffer_is_always_a_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
