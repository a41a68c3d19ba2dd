// Where a scene's files are: a folder on disk, the built-in examples, or an exported game's bundle.
#pragma once

#include "assets/bundle.h"
#include "assets/files.h"

#define EXAMPLES_NAME "examples"
#define GALLERY_FILE "gallery.lua"

// Named like "solar_system.lua".
extern const EmbeddedFile embedded_examples[];

typedef struct Location {
    FileSource source;
    const char *main; // relative to the source
    const char *name; // of the folder
    Buffer text;      // holds those strings, or the bundle's bytes
    Bundle bundle;
} Location;

// `scene` is a .lua file, a folder with main.lua or an example's name. NULL means main.lua here if
// there is one, or else the gallery. `location` starts as zero.
bool location_find(Location *location, const char *scene, Failure *failure);
// The game in a bundle file.
bool location_of_bundle(Location *location, const char *path, Failure *failure);
void location_free(Location *location);

// NULL, with a failure that suggests the nearest name, if there is no such example.
const EmbeddedFile *location_find_example(const char *name, Failure *failure);
