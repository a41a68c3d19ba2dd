// A Linux export is made of the running program and its libraries, so only Linux can make one.
#include "export/export.h"

bool export_linux(const Export *export, Failure *failure) {
    (void)export;
    return failure_set(failure, "only Orrery for Linux can export for Linux; --web runs there too");
}
