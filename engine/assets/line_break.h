// Where a line of text may break: the Unicode line breaking algorithm (UAX #14, version 15).
//
// It knows the punctuation of European and East Asian scripts. Thai and its neighbours need a
// dictionary, and break only at spaces and at U+200B.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Zero is the start of a line.
typedef struct LineBreaker {
    uint8_t before; // the class of the last character that was no space or combining mark
    bool after_space, after_joiner;
} LineBreaker;

// Takes the next character, and returns whether the line may break before it.
bool line_break_before(LineBreaker *breaker, uint32_t code_point);
// Whether it belongs to the character before it, as an accent does.
bool line_break_is_mark(uint32_t code_point);
