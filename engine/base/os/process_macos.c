// Where macOS differs from Linux.
#include "base/os/disk.h"
#include "base/os/process.h"

#include <mach-o/dyld.h>
#include <sys/resource.h>

// The first image that the loader maps is the program.
const char *disk_executable(void) {
    return _dyld_get_image_name(0);
}

void process_trim_memory(void) {}

size_t process_peak_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (size_t)usage.ru_maxrss : 0;
}

bool process_data_folder(const char *application, Buffer *folder) {
    const char *home = process_home_folder();
    if (home) buffer_printf(folder, "%s/Library/Application Support/%s", home, application);
    return home != NULL;
}
