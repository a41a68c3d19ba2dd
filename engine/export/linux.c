// The Linux export: this executable, which looks for libraries in lib/ and for a game beside
// itself, with those libraries and their licences.
#include "base/os/disk.h"
#include "export/archive.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <glob.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

// These must be the player's own, since they go with the machine's loader, drivers or services.
// Any desktop has them. ALSA's library is not among them: OpenAL cannot load without it, and plays
// through the player's PulseAudio or PipeWire where there is one.
static const char *const SYSTEM_LIBRARIES[] = {
    "ld-*",          "libc.so.*",      "libm.so.*", "libdl.so.*", "librt.so.*", "libpthread.so.*",
    "libgcc_s.so.*", "libstdc++.so.*", "libz.so.*", "libX*",      "libxcb*",    "libwayland-*",
    "libxkbcommon*", "libGL*",         "libEGL*",   "libOpenGL*", "libdrm*",    "libpulse*"};

typedef struct Library {
    const char *name; // as the loader asks for it
    const struct link_map *loaded;
} Library;

typedef ARRAY(Library) Libraries;

static const struct link_map *find_loaded(const char *name) {
    struct link_map *loaded = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&loaded);
    dlclose(handle);
    return loaded;
}

static bool is_wanted(const Libraries *libraries, const char *name) {
    for (size_t i = 0; i < COUNT_OF(SYSTEM_LIBRARIES); i++)
        if (fnmatch(SYSTEM_LIBRARIES[i], name, 0) == 0) return false;
    for (size_t i = 0; i < libraries->count; i++)
        if (strcmp(libraries->items[i].name, name) == 0) return false;
    return true;
}

static void list_needed(const struct link_map *user, Libraries *libraries) {
    const ElfW(Dyn) *entry = user->l_ld;
    while (entry->d_tag != DT_STRTAB) entry++;
    // Some loaders have already added the library's base to this address.
    ElfW(Addr) address = entry->d_un.d_ptr;
    const char *names = (const char *)(address < user->l_addr ? address + user->l_addr : address);
    for (entry = user->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED || !is_wanted(libraries, names + entry->d_un.d_val)) continue;
        Library library = {names + entry->d_un.d_val, find_loaded(names + entry->d_un.d_val)};
        if (!library.loaded) continue;
        *ARRAY_PUSH(*libraries) = library;
        list_needed(library.loaded, libraries);
    }
}

static void add_if_readable(Archive *archive, const char *source, const char *name) {
    Failure ignored;
    ArchiveFile copy = {0};
    if (archive_read(&copy, source, &ignored))
        archive_add(archive, "licenses/%s.txt", name)->contents = copy.contents;
    else
        buffer_free(&copy.contents);
}

// dpkg has a file PACKAGE:ARCH.list that names what each package installed.
static bool add_licence(Archive *archive, const char *library, const glob_t *lists,
                        const Buffer *list_contents) {
    size_t count = archive->count;
    Buffer text = {0};
    buffer_printf(&text, "/%s\n", library);
    size_t owner = 0;
    while (owner < lists->gl_pathc && !strstr(buffer_text(&list_contents[owner]), text.data))
        owner++;
    if (owner < lists->gl_pathc) {
        const char *package = strrchr(lists->gl_pathv[owner], '/') + 1;
        buffer_clear(&text);
        buffer_printf(&text, "/usr/share/doc/%.*s/copyright", (int)strcspn(package, ":"), package);
        add_if_readable(archive, text.data, library);
    }
    buffer_free(&text);
    return archive->count > count;
}

// Debian's copyright files refer to these by name.
static void add_common_licences(Archive *archive) {
    glob_t texts = {0};
    glob("/usr/share/common-licenses/*GPL-[23]*", 0, NULL, &texts);
    glob("/usr/share/common-licenses/Apache-2.0", GLOB_APPEND, NULL, &texts);
    for (size_t i = 0; i < texts.gl_pathc; i++)
        add_if_readable(archive, texts.gl_pathv[i], strrchr(texts.gl_pathv[i], '/') + 1);
    globfree(&texts);
}

static void add_licences(Archive *archive, const Libraries *libraries, Buffer *warnings) {
    Failure ignored;
    glob_t lists = {0};
    glob("/var/lib/dpkg/info/lib*:*.list", 0, NULL, &lists);
    Buffer *contents = memory_zeroed(lists.gl_pathc * sizeof *contents);
    for (size_t i = 0; i < lists.gl_pathc; i++)
        disk_read(lists.gl_pathv[i], 1 << 16, &contents[i], &ignored);
    for (size_t i = 0; i < libraries->count; i++)
        if (!add_licence(archive, libraries->items[i].name, &lists, contents))
            buffer_printf(warnings, "found no licence for lib/%s; add it to licenses/\n",
                          libraries->items[i].name);
    add_common_licences(archive);
    for (size_t i = 0; i < lists.gl_pathc; i++) buffer_free(&contents[i]);
    free(contents);
    globfree(&lists);
}

// The title in lower-case letters, digits and dashes, which no shell needs quoted.
static void name_executable(const char *title, Buffer *name) {
    for (const char *letter = title; *letter; letter++) {
        if (!isalnum((unsigned char)*letter)) continue;
        if (name->size > 0 && !isalnum((unsigned char)letter[-1])) buffer_append_text(name, "-");
        buffer_printf(name, "%c", tolower((unsigned char)*letter));
    }
    const char *text = buffer_text(name);
    if (!*text || strcmp(text, "lib") == 0 || strcmp(text, "licenses") == 0) {
        buffer_clear(name);
        buffer_append_text(name, "play");
    }
}

bool export_linux(const Export *export, Failure *failure) {
    Archive archive = {0};
    archive_add_game(&archive, export);
    Buffer name = {0};
    name_executable(export->title, &name);
    ArchiveFile *executable = archive_add(&archive, "%s", name.data);
    executable->is_executable = true;
    bool done = archive_read(executable, "/proc/self/exe", failure);

    Libraries libraries = {0};
    const struct link_map *program = find_loaded(NULL);
    if (program) list_needed(program, &libraries);
    for (size_t i = 0; done && i < libraries.count; i++)
        done = archive_read(archive_add(&archive, "lib/%s", libraries.items[i].name),
                            libraries.items[i].loaded->l_name, failure);
    add_licences(&archive, &libraries, export->warnings);

    done = done && archive_write(&archive, export->output, failure);
    free(libraries.items);
    buffer_free(&name);
    archive_free(&archive);
    return done;
}
