#include "assets/compression.h"

#include <assert.h>
#include <libdeflate.h>

#ifdef ORRERY_HAVE_ZSTD
#include <zstd.h>
enum { HAS_ZSTD = true };
#else
enum { HAS_ZSTD = false };
#define ZSTD_decompress(...) SIZE_MAX
#endif

bool compression_is_available(Compression method) {
    return method != COMPRESSION_ZSTD || HAS_ZSTD;
}

bool compression_expand(Compression method, const void *data, size_t size, void *out,
                        size_t out_size) {
    if (method == COMPRESSION_ZSTD) return ZSTD_decompress(out, out_size, data, size) == out_size;

    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    if (!state) return false;
    enum libdeflate_result result =
        method == COMPRESSION_GZIP
            ? libdeflate_gzip_decompress(state, data, size, out, out_size, NULL)
            : libdeflate_zlib_decompress(state, data, size, out, out_size, NULL);
    libdeflate_free_decompressor(state);
    return result == LIBDEFLATE_SUCCESS;
}

void compression_pack_zlib(const void *data, size_t size, Buffer *packed) {
    enum { LEVEL = 6 };
    struct libdeflate_compressor *state = libdeflate_alloc_compressor(LEVEL);
    assert(state);
    buffer_resize(packed, libdeflate_zlib_compress_bound(state, size));
    buffer_resize(packed, libdeflate_zlib_compress(state, data, size, packed->data, packed->size));
    libdeflate_free_compressor(state);
}
