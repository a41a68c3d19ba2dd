#define LANES 8
#include "render/software/splat_kernel.h"

void splat_band_avx2(const SplatBand *band) {
    fill_band(band);
}
