#include "render/software/raster_kernel.h"

void raster_band(const RasterBand *band) {
    fill_band(band);
}
