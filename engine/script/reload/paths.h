// Writes a node, or one of its keys, as the source would: `config.player.speed`.
#pragma once

#include "script/reload/reload.h"

// Whether the source can name what a node holds. Of the root tables, that is only the globals.
bool reload_has_path(Reload *reload, uint32_t node);
// Whether the node's path leads to its partner in the live game. Where play has put something else
// under a table's first name, but not under its second, paths take the second from then on.
bool reload_find_live_path(Reload *reload, uint32_t node);
// Appends the path of a node's key at the stack index `key`, or with 0 that of the node.
void reload_write_path(Reload *reload, uint32_t node, int key, Buffer *text);
// Appends the value at `index`, which is or was at `path`. A table that has a name elsewhere, as
// `node`, is shown by that.
void reload_write_value(Reload *reload, int index, uint32_t node, const char *path, Buffer *text);
