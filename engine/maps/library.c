#include "maps/library.h"

#include "maps/formats/formats.h"

#include <stdlib.h>

typedef struct Entry {
    MapVersion version;
    MapData data;
    char *path, *level;
    MapStore store;
} Entry;

struct MapLibrary {
    Files *files;
    Media *media;
    ARRAY(Entry *) entries;
};

MapLibrary *map_library_create(Files *files, Media *media) {
    MapLibrary *library = memory_zeroed(sizeof *library);
    *library = (MapLibrary){.files = files, .media = media};
    return library;
}

void map_library_destroy(MapLibrary *library) {
    if (!library) return;

    for (size_t i = 0; i < library->entries.count; i++) {
        Entry *entry = library->entries.items[i];
        map_store_free(&entry->store);
        free(entry->path);
        free(entry->level);
        free(entry);
    }
    free((void *)library->entries.items);
    free(library);
}

static bool is_current(const MapLibrary *library, const Entry *entry, uint32_t revision) {
    for (size_t i = 0; i < entry->store.sources.count; i++) {
        const MapSource *source = &entry->store.sources.items[i];
        if (files_read(library->files, source->path, revision, &(Failure){0}) != source->blob)
            return false;
    }
    return true;
}

static void read_any(MapReader *reader, const char *path, const char *level) {
    json_t *root = reader_open(reader, path);
    reader->file = path;
    if (json_object_get(root, "defs"))
        ldtk_read(reader, root, level);
    else if (!json_object_get(root, "orientation"))
        reader_fail(reader, "this is not a map of Tiled's or a project of LDtk's");
    else if (level[0])
        reader_fail(reader, "a Tiled map is one level, so it has none called '%s'", level);
    else
        tiled_read(reader, root);
}

// The reader is not this function's own variable, so the jump leaves it sound.
static bool try_reading(MapReader *reader, const Entry *entry) {
    if (setjmp(reader->on_failure)) return false;
    read_any(reader, entry->path, entry->level);
    reader_finish(reader);
    return true;
}

const MapVersion *map_library_open(MapLibrary *library, const char *path, const char *level,
                                   uint32_t revision) {
    for (size_t i = library->entries.count; i-- > 0;) {
        const Entry *entry = library->entries.items[i];
        if (strcmp(entry->path, path) == 0 && strcmp(entry->level, level) == 0 &&
            is_current(library, entry, revision))
            return &entry->version;
    }

    // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers
    Entry *entry = *ARRAY_PUSH(library->entries) = memory_zeroed(sizeof *entry);
    entry->path = memory_copy_text(path);
    entry->level = memory_copy_text(level);
    MapReader reader = {.files = library->files,
                        .media = library->media,
                        .revision = revision,
                        .map = &entry->data,
                        .store = &entry->store,
                        .failure = &entry->version.failure};
    if (try_reading(&reader, entry)) entry->version.data = &entry->data;
    reader_free(&reader);
    return &entry->version;
}
