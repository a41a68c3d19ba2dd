// Where Linux differs from macOS.
#include "base/os/disk.h"
#include "base/os/process.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>

const char *disk_executable(void) {
    return "/proc/self/exe";
}

size_t process_peak_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (size_t)usage.ru_maxrss * 1024 : 0;
}

void process_trim_memory(void) {
    malloc_trim(0);
}

bool process_data_folder(const char *application, Buffer *folder) {
    // The XDG specification has a relative path ignored.
    const char *data = getenv("XDG_DATA_HOME");
    if (data && data[0] == '/') {
        buffer_printf(folder, "%s/%s", data, application);
        return true;
    }

    const char *home = process_home_folder();
    if (home) buffer_printf(folder, "%s/.local/share/%s", home, application);
    return home != NULL;
}
