// The process in a browser.
#include "base/os/process.h"

#include "base/os/disk.h"

#include <emscripten.h>
#include <emscripten/heap.h>

const char *disk_executable(void) {
    return "";
}

void process_alert(const char *message) {
    (void)message;
}

uint64_t process_random_bits(void) {
    // A float below 1, so 24 bits are all that it has.
    return (uint64_t)(emscripten_random() * 0x1p24);
}

void process_trim_memory(void) {}

size_t process_peak_memory(void) {
    return emscripten_get_heap_size();
}

// packaging/page.js keeps this folder in the browser's local storage.
bool process_data_folder(const char *application, Buffer *folder) {
    buffer_printf(folder, "/%s", application);
    return true;
}
