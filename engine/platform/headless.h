// A GL context with nothing on the screen; on Linux it needs no display. Nothing of GL is loaded
// until this is called.
#pragma once

#include "base/failure.h"

typedef struct Headless Headless;

// Makes the new context current. NULL on failure.
Headless *headless_open(Failure *failure);
void headless_close(Headless *headless);
