// What every C unit test includes: cmocka, more assertions, and temporary folders.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                                   \
    unit_assert_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

void unit_assert_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line);

#define assert_contains(text, part) unit_assert_contains(text, part, __FILE__, __LINE__)

void unit_assert_contains(const char *text, const char *part, const char *file, int line);

// Set-up and tear-down for tests that work in a folder of their own.
int unit_enter_empty_folder(void **state);
int unit_remove_folder(void **state);
