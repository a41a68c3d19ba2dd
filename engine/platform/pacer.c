// A fixed time step with an accumulator, whose frame times are snapped to the refresh rate.
#include "platform/pacer.h"

#include <math.h>

// Frames are shown at whole refreshes, however unevenly the loop wakes up. Counting them so keeps
// motion even, and carrying the difference keeps the long run true to the clock.
static double steady_duration(Pacer *pacer, double elapsed, double period) {
    double uncounted = elapsed + pacer->drift;
    double refreshes = fmax(1, round(uncounted / period)) * period;
    double counted = fabs(uncounted - refreshes) < period / 4 ? refreshes : fmax(0, uncounted);
    pacer->drift = uncounted - counted;
    return counted;
}

int pacer_advance(Pacer *pacer, double now, PacerRates rates) {
    if (!pacer->started) {
        // Half a tick in hand keeps rounding from giving a frame no tick and the next one two.
        *pacer = (Pacer){.started = true, .frame_start = now, .owed = 0.5};
        return rates.speed > 0;
    }

    double elapsed = fmin(now - pacer->frame_start, PACER_LONGEST_FRAME);
    pacer->frame_start = now;
    pacer->owed += steady_duration(pacer, elapsed, 1 / rates.refresh) * rates.ticks * rates.speed;

    double due = floor(pacer->owed);
    pacer->owed -= due;
    return (int)due;
}

double pacer_alpha(const Pacer *pacer) {
    return pacer->owed;
}

double pacer_rest(const Pacer *pacer, double now, PacerRates rates) {
    // Waking a little early leaves the pace to vsync, where there is any.
    const double margin = 0.0005;
    return fmax(0, pacer->frame_start + 1 / rates.refresh - margin - now);
}
