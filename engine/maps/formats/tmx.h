// Tiled's XML files: maps, tilesets and templates.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"

#include <jansson.h>

// Returns the tree that Tiled's JSON format would have, for the caller to release, or else NULL.
// Attributes stay text, and so do CSV and a polygon's points.
json_t *tmx_parse(const Blob *blob, Failure *failure);
