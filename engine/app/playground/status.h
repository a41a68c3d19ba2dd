// What the playground's page shows of a run.
#pragma once

#include "app/player/player.h"

// As JSON; playground/stage/protocol.d.ts has the fields. Valid until the next call.
const char *status_describe(Player *player, bool is_landing);
