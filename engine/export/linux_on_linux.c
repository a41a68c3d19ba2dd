// The Linux export: this executable, which looks for libraries in lib/ and for a game beside
// itself, with those libraries and their licences.
#include "base/os/disk.h"
#include "base/os/libraries.h"
#include "base/os/path.h"
#include "export/archive.h"

#include <stdlib.h>
#include <string.h>

// dpkg has a file PACKAGE:ARCH.list here that names what each package installed.
#define PACKAGE_LISTS "/var/lib/dpkg/info"
#define COMMON_LICENCES "/usr/share/common-licenses"

enum { PACKAGE_LIST_LIMIT = 1 << 16 };

typedef struct Package {
    const char *list_name;
    Buffer files; // their paths, one a line
} Package;

typedef ARRAY(Package) Packages;

static bool add_licence(Archive *archive, const char *source, const char *name) {
    ArchiveFile copy = {0};
    if (!archive_read(&copy, source, &(Failure){0})) {
        buffer_free(&copy.contents);
        return false;
    }

    archive_add(archive, "licenses/%s.txt", name)->contents = copy.contents;
    return true;
}

static void read_library_packages(const DiskListing *lists, Packages *packages) {
    Buffer path = {0};
    for (size_t i = 0; i < lists->count; i++) {
        Package package = {.list_name = lists->items[i].name};
        if (!path_matches(package.list_name, "lib*:*.list")) continue;

        buffer_clear(&path);
        buffer_printf(&path, PACKAGE_LISTS "/%s", package.list_name);
        disk_read(path.data, PACKAGE_LIST_LIMIT, &package.files, &(Failure){0});
        *ARRAY_PUSH(*packages) = package;
    }
    buffer_free(&path);
}

static const Package *find_owner(const Packages *packages, const char *library) {
    Buffer line_end = {0};
    buffer_printf(&line_end, "/%s\n", library);

    const Package *owner = NULL;
    for (size_t i = 0; !owner && i < packages->count; i++)
        if (strstr(buffer_text(&packages->items[i].files), line_end.data))
            owner = &packages->items[i];

    buffer_free(&line_end);
    return owner;
}

static bool add_library_licence(Archive *archive, const Packages *packages, const char *library) {
    const Package *owner = find_owner(packages, library);
    if (!owner) return false;

    Buffer path = {0};
    int name_length = (int)strcspn(owner->list_name, ":");
    buffer_printf(&path, "/usr/share/doc/%.*s/copyright", name_length, owner->list_name);
    bool is_added = add_licence(archive, path.data, library);
    buffer_free(&path);
    return is_added;
}

static void add_common_licences(Archive *archive, const char *pattern) {
    DiskListing texts;
    disk_list(COMMON_LICENCES, &texts);

    Buffer path = {0};
    for (size_t i = 0; i < texts.count; i++) {
        const char *name = texts.items[i].name;
        if (!path_matches(name, pattern)) continue;
        buffer_clear(&path);
        buffer_printf(&path, COMMON_LICENCES "/%s", name);
        add_licence(archive, path.data, name);
    }

    buffer_free(&path);
    disk_listing_free(&texts);
}

static void add_licences(Archive *archive, const SharedLibraries *libraries, Buffer *warnings) {
    DiskListing lists;
    Packages packages = {0};
    disk_list(PACKAGE_LISTS, &lists);
    read_library_packages(&lists, &packages);

    for (size_t i = 0; i < libraries->count; i++) {
        const char *name = libraries->items[i].name;
        if (!add_library_licence(archive, &packages, name))
            buffer_printf(warnings, "found no licence for lib/%s; add it to licenses/\n", name);
    }

    // Debian's copyright files refer to these by name.
    add_common_licences(archive, "*GPL-[23]*");
    add_common_licences(archive, "Apache-2.0");

    for (size_t i = 0; i < packages.count; i++) buffer_free(&packages.items[i].files);
    free(packages.items);
    disk_listing_free(&lists);
}

bool export_linux(const Export *export, Failure *failure) {
    Archive archive = {0};
    archive_add_game(&archive, export);

    Buffer name = {0};
    archive_name_program(export->title, &name);
    ArchiveFile *executable = archive_add(&archive, "%s", name.data);
    executable->is_executable = true;
    bool done = archive_read(executable, disk_executable(), failure);

    SharedLibraries libraries = {0};
    libraries_list(&libraries);
    for (size_t i = 0; done && i < libraries.count; i++) {
        const SharedLibrary *library = &libraries.items[i];
        done = archive_read(archive_add(&archive, "lib/%s", library->name), library->path, failure);
    }
    add_licences(&archive, &libraries, export->warnings);

    done = done && archive_write(&archive, export->output, failure);
    free(libraries.items);
    buffer_free(&name);
    archive_free(&archive);
    return done;
}
