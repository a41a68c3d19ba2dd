#define LANES 8
#include "render/software/raster_kernel.h"

void raster_band_avx2(const RasterBand *band) {
    fill_band(band);
}
