// Decompression of data whose size is known beforehand, so that none can swell beyond it.
#pragma once

#include "base/buffer.h"

typedef enum Compression { COMPRESSION_ZLIB, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

// Zstandard is only on systems that have a package of it.
bool compression_is_available(Compression method);
// False unless the data is sound and fills `out` exactly.
bool compression_expand(Compression method, const void *data, size_t size, void *out,
                        size_t out_size);
// Replaces the contents of `packed`.
void compression_pack_zlib(const void *data, size_t size, Buffer *packed);
