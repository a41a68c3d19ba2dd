// The limits on time and memory. script.h declares the rest of limits.c.
#pragma once

#include "script/script.h"

// Fills Script.error after Lua itself has given up for lack of memory.
void limits_report_memory(Script *script);
