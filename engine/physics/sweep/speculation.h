// Takes a bucket of events with the help of a speculative batch.
#pragma once

#include "physics/sweep/sweeper.h"

// As events_take_bucket, for up to SPECULATIVE_BOUNCES events. `batch`
// was zeroed before its first use. False if most of its bounces were spoiled.
bool speculation_take_bucket(Sweeper *sweeper, SpeculativeBatch *batch, const uint32_t *numbers,
                             uint32_t count);
