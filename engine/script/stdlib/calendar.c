// The proleptic Gregorian calendar.
#include "script/stdlib/calendar.h"

enum { DAY = 24 * 60 * 60, DAYS_IN_400_YEARS = 146097, THURSDAY = 4 };

static const char *const WEEKDAYS[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};
static const char *const MONTHS[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

// These round down. The divisor is positive.
static int64_t quotient(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

static int modulo(int64_t a, int b) {
    return (int)(a % b + (a % b < 0 ? b : 0));
}

// Days from 1970 to the first of a month, which may be out of range.
static int64_t days_before(int64_t year, int month) {
    enum { DAYS_FROM_YEAR_0_TO_1970 = 719468 };

    // In years that start in March the leap day comes last, and five months have 153 days.
    year += quotient(month - 3, 12);
    int days_in_year = (153 * modulo(month - 3, 12) + 2) / 5;
    int64_t leap_days = quotient(year, 4) - quotient(year, 100) + quotient(year, 400);
    return 365 * year + leap_days + days_in_year - DAYS_FROM_YEAR_0_TO_1970;
}

int64_t calendar_time(const Date *date) {
    int64_t days = days_before(date->year, date->month) + date->day - 1;
    return ((days * 24 + date->hour) * 60 + date->minute) * 60 + date->second;
}

Date calendar_date(int64_t time) {
    int64_t days = quotient(time, DAY);
    int seconds = modulo(time, DAY);
    Date date = {.month = 1, .hour = seconds / 3600, .minute = seconds / 60 % 60};
    date.second = seconds % 60;
    date.weekday = modulo(days + THURSDAY, 7);

    // Start from a year that is too early.
    date.year = 1970 + quotient(days * 400, DAYS_IN_400_YEARS) - 1;
    while (days_before(date.year + 1, 1) <= days) date.year++;
    while (days_before(date.year, date.month + 1) <= days) date.month++;

    date.day = (int)(days - days_before(date.year, date.month)) + 1;
    date.year_day = (int)(days - days_before(date.year, 1));
    return date;
}

static int days_since_monday(const Date *date) {
    return (date->weekday + 6) % 7;
}

// By ISO 8601, a week belongs to the year of its Thursday.
static Date thursday_of(const Date *date) {
    return calendar_date(calendar_time(date) + (int64_t)(3 - days_since_monday(date)) * DAY);
}

// The formats that stand for others, in which a letter is a format and the rest is text.
static const char *expansion_of(char letter) {
    switch (letter) {
    case 'c': return "a b e H:M:S Y";
    case 'D':
    case 'x': return "m/d/y";
    case 'F': return "Y-m-d";
    case 'h': return "b";
    case 'r': return "I:M:S p";
    case 'R': return "H:M";
    case 'T':
    case 'X': return "H:M:S";
    default: return NULL;
    }
}

static bool format_number(const Date *date, char letter, Buffer *text) {
    const char *format = "%02lld";
    long long number;
    switch (letter) {
    case 'C': number = quotient(date->year, 100), format = "%lld"; break;
    case 'd': number = date->day; break;
    case 'e': number = date->day, format = "%2lld"; break;
    case 'g': number = modulo(thursday_of(date).year, 100); break;
    case 'G': number = thursday_of(date).year, format = "%lld"; break;
    case 'H': number = date->hour; break;
    case 'I': number = (date->hour + 11) % 12 + 1; break;
    case 'j': number = date->year_day + 1, format = "%03lld"; break;
    case 'm': number = date->month; break;
    case 'M': number = date->minute; break;
    case 'S': number = date->second; break;
    case 'u': number = days_since_monday(date) + 1, format = "%lld"; break;
    case 'U': number = (date->year_day + 7 - date->weekday) / 7; break;
    case 'V': number = thursday_of(date).year_day / 7 + 1; break;
    case 'w': number = date->weekday, format = "%lld"; break;
    case 'W': number = (date->year_day + 7 - days_since_monday(date)) / 7; break;
    case 'y': number = modulo(date->year, 100); break;
    case 'Y': number = date->year, format = "%lld"; break;
    default: return false;
    }
    buffer_printf(text, format, number);
    return true;
}

bool calendar_format(const Date *date, char letter, Buffer *text) {
    const char *expansion = expansion_of(letter);
    for (const char *at = expansion; at && *at; at++)
        if (!calendar_format(date, *at, text)) buffer_append(text, at, 1);
    if (expansion) return true;

    switch (letter) {
    case 'a': buffer_append(text, WEEKDAYS[date->weekday], 3); break;
    case 'A': buffer_append_text(text, WEEKDAYS[date->weekday]); break;
    case 'b': buffer_append(text, MONTHS[date->month - 1], 3); break;
    case 'B': buffer_append_text(text, MONTHS[date->month - 1]); break;
    case 'n': buffer_append_text(text, "\n"); break;
    case 'p': buffer_append_text(text, date->hour < 12 ? "AM" : "PM"); break;
    case 't': buffer_append_text(text, "\t"); break;
    case 'z': buffer_append_text(text, "+0000"); break;
    case 'Z': buffer_append_text(text, "GMT"); break;
    case '%': buffer_append_text(text, "%"); break;
    default: return format_number(date, letter, text);
    }
    return true;
}
