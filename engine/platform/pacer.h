// Fits fixed ticks to frames of any rate. It reads no clock. Zero is a pacer that has not started.
//
//     for (int due = pacer_advance(&pacer, clock_now(), rates); due > 0; due--) tick();
//     render with pacer_alpha(&pacer), and swap
//     clock_sleep(pacer_rest(&pacer, clock_now(), rates));
#pragma once

#include <stdbool.h>

// A frame that took longer counts as this many seconds, so a stall is not caught up on.
#define PACER_LONGEST_FRAME 0.1

typedef struct PacerRates {
    double ticks;   // a second
    double refresh; // of the display
    double speed;   // 1 is real time, 0.25 slow motion, 0 paused
} PacerRates;

typedef struct Pacer {
    bool started;
    double frame_start;
    double drift; // seconds that have passed but are not yet counted
    double owed;  // the part of a tick that has passed
} Pacer;

// Starts a frame, and returns the number of ticks to run. The first frame runs one.
int pacer_advance(Pacer *pacer, double now, PacerRates rates);
// How far the frame lies between the last two ticks, from 0 to 1.
double pacer_alpha(const Pacer *pacer);
// Seconds to sleep after the swap: none if it waited for the display, else the rest of the frame.
double pacer_rest(const Pacer *pacer, double now, PacerRates rates);
