// Which stamps stand for the engine's objects and modules, when a subject reads them.
#pragma once

#include "script/reads.h"

extern const ReadsHost READS_HOST;
