#include "app/system.h"

#include <emscripten.h>
#include <emscripten/heap.h>

void page_download(const char *name, const char *data, size_t size);

int64_t system_random_seed(void) {
    return 1 + (int64_t)(emscripten_random() * SYSTEM_SEED_LIMIT) % SYSTEM_SEED_LIMIT;
}

// packaging/page.js keeps this folder in the browser's local storage.
bool system_save_folder(Buffer *folder) {
    buffer_append_text(folder, "/orrery");
    return true;
}

size_t system_peak_memory(void) {
    return emscripten_get_heap_size();
}

bool system_give_file(const char *name, const Buffer *contents, Buffer *place, Failure *failure) {
    (void)failure;
    page_download(name, contents->data, contents->size);
    buffer_append_text(place, name);
    return true;
}
