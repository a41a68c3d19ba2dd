// tweak(value, min, max) only returns its value. A slider works by editing the source, and needs
// the sim just for the ends of its range, which may be any expression.
#pragma once

#include "script/script.h"

typedef struct TweakCall {
    char file[SCRIPT_PATH_SIZE];
    int line;
    double value, low, high;
    bool is_whole; // all three were integers
} TweakCall;

// Beside the heap. Calls at a top level are always kept, and the rest only while `is_wanted`,
// because finding a line takes longer than the call.
typedef struct TweakCalls {
    ARRAY(TweakCall) calls; // the newest last
    bool is_wanted;
} TweakCalls;

// The newest call seen on that line, with that value if there is one; or NULL.
const TweakCall *tweak_find(const TweakCalls *tweaks, const char *file, int line, double value);

// Adds a call, unless it is known. A full list drops its older half.
void tweak_remember(TweakCalls *tweaks, const TweakCall *call);
