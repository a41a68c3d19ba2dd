// Dates in UTC, and their text in the C locale. C libraries differ in the formats that they know,
// and in how far from 1970 they go.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Date {
    int64_t year;
    int month, day; // from 1
    int hour, minute, second;
    int weekday;  // 0 is Sunday
    int year_day; // from 0
} Date;

Date calendar_date(int64_t time);
// Seconds since 1970. Fields may be out of range, as month 14 is. It ignores the last two.
int64_t calendar_time(const Date *date);
// Appends what strftime gives for `%` and this letter, or returns false if C99 has no such format.
bool calendar_format(const Date *date, char letter, Buffer *text);
