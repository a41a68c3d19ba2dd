// Aseprite's .ase and .aseprite files.
#pragma once

#include "assets/image.h"

bool aseprite_test(const Blob *blob);
// Paints every frame on one sheet. `layers` is as in ImageOptions. On failure nothing is left to
// free.
bool aseprite_decode(const Blob *blob, const char *layers, Bitmap *sheet, Animation *animation,
                     Failure *failure);
