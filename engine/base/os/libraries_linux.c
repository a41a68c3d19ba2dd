// Walks the ELF dynamic sections of what the loader has mapped.
#include "base/os/libraries.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>

// These must be the player's own, since they go with the machine's loader, drivers or services.
// Any desktop has them. ALSA's library is not among them: OpenAL cannot load without it, and plays
// through the player's PulseAudio or PipeWire where there is one.
static const char *const SYSTEM_LIBRARIES[] = {
    "ld-*",          "libc.so.*",      "libm.so.*", "libdl.so.*", "librt.so.*", "libpthread.so.*",
    "libgcc_s.so.*", "libstdc++.so.*", "libz.so.*", "libX*",      "libxcb*",    "libwayland-*",
    "libxkbcommon*", "libGL*",         "libEGL*",   "libOpenGL*", "libdrm*",    "libpulse*"};

// NULL names the executable.
static const struct link_map *find_loaded(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;

    struct link_map *loaded = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&loaded);
    dlclose(handle);
    return loaded;
}

static bool is_wanted(const SharedLibraries *libraries, const char *name) {
    for (size_t i = 0; i < COUNT_OF(SYSTEM_LIBRARIES); i++)
        if (fnmatch(SYSTEM_LIBRARIES[i], name, 0) == 0) return false;
    for (size_t i = 0; i < libraries->count; i++)
        if (strcmp(libraries->items[i].name, name) == 0) return false;
    return true;
}

static const char *string_table(const struct link_map *object) {
    const ElfW(Dyn) *entry = object->l_ld;
    while (entry->d_tag != DT_STRTAB) entry++;

    // Some loaders have already added the library's base to this address.
    ElfW(Addr) address = entry->d_un.d_ptr;
    return (const char *)(address < object->l_addr ? address + object->l_addr : address);
}

static void list_needed(const struct link_map *object, SharedLibraries *libraries) {
    const char *strings = string_table(object);
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED) continue;
        const char *name = strings + entry->d_un.d_val;
        const struct link_map *needed = is_wanted(libraries, name) ? find_loaded(name) : NULL;
        if (!needed) continue;

        *ARRAY_PUSH(*libraries) = (SharedLibrary){.name = name, .path = needed->l_name};
        list_needed(needed, libraries);
    }
}

void libraries_list(SharedLibraries *libraries) {
    const struct link_map *program = find_loaded(NULL);
    if (program) list_needed(program, libraries);
}

void *libraries_find_symbol(const char *library, const char *symbol) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;

    void *address = dlsym(handle, symbol);
    dlclose(handle);
    return address;
}
