// A block of memory, kept as its differences from another. Sizes are multiples of 8, and the blocks
// are aligned to that.
#pragma once

#include "base/buffer.h"

// Replaces the contents of `delta`. Returns false rather than let it pass `most` bytes.
bool delta_make(const Buffer *base, const void *data, size_t size, size_t most, Buffer *delta);
// The size of what it was made from.
size_t delta_data_size(const Buffer *delta);
// Writes that to `data`, given the same base.
void delta_apply(const Buffer *base, const Buffer *delta, void *data);
