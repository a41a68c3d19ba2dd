#include "render/software/splat_kernel.h"

void splat_band(const SplatBand *band) {
    fill_band(band);
}
