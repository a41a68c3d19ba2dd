// Decides which function in the new version of a file is which in the old.
#pragma once

#include "script/source/outline.h"

// Sets `match` on both sides. A function stays unmatched where there is doubt: old code that keeps
// running is reported, while the wrong body would be a silent fault.
void lineage_match(SourceOutline *before, SourceOutline *after);
