// Map files, each read once for each version of the files that it is made of: itself, its tilesets,
// templates, levels and images. It lives beside the heap, and what it returns lasts as long as it.
#pragma once

#include "assets/files.h"
#include "assets/media.h"
#include "maps/map.h"

typedef struct MapLibrary MapLibrary;

typedef struct MapVersion {
    const MapData *data; // or NULL
    Failure failure;     // then why, naming the file and the place in it
} MapVersion;

// Within properties, a point of the map is an object with only this key, for a list of x and y.
#define MAP_POINT_KEY "\001point"

MapLibrary *map_library_create(Files *files, Media *media);
void map_library_destroy(MapLibrary *library);
// Reads a file of Tiled's or LDtk's. `level` names an LDtk level, or is empty for the first. While
// none of its files differs, the result is the same pointer.
const MapVersion *map_library_open(MapLibrary *library, const char *path, const char *level,
                                   uint32_t revision);

// If a file is a Tiled map that needs Zstandard, which not every system has, writes the same map
// without it and returns true.
bool map_make_portable(const Blob *blob, Buffer *portable);
