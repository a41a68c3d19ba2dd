// The playground's export: the site that scripts/dev/playground.sh built, and the scene that it
// opens with.
#include "base/os/disk.h"
#include "export/runtime.h"

#include <errno.h>
#include <string.h>

static const Runtime PLAYGROUND = {.title = "playground's",
                                   .name = "playground",
                                   .file = "engine.wasm",
                                   .script = "engine.js",
                                   .variable = "ORRERY_PLAYGROUND_RUNTIME"};

// `prefix` is a folder of the site with a slash after it, or empty.
static bool add_folder(Archive *archive, const char *site, const char *prefix, Failure *failure) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", site, prefix);
    DiskListing listing;
    bool done = disk_list(path.data, &listing) ||
                failure_set(failure, "cannot read %s: %s", path.data, strerror(errno));

    for (size_t i = 0; done && i < listing.count; i++) {
        bool is_folder = listing.items[i].kind == DISK_FOLDER;
        buffer_clear(&path);
        buffer_printf(&path, "%s%s%s", prefix, listing.items[i].name, is_folder ? "/" : "");
        if (is_folder)
            done = add_folder(archive, site, path.data, failure);
        else
            done = runtime_read(archive_add(archive, "%s", path.data), site, path.data, failure);
    }

    disk_listing_free(&listing);
    buffer_free(&path);
    return done;
}

bool export_playground(const Export *export, Failure *failure) {
    Archive archive = {0};
    Buffer site = {0};
    archive_add_game(&archive, export);

    bool done = runtime_find(&PLAYGROUND, &site, failure) &&
                add_folder(&archive, site.data, "", failure) &&
                archive_write(&archive, export->output, failure);

    buffer_free(&site);
    archive_free(&archive);
    return done;
}
