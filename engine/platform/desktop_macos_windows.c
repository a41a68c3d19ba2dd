// Here GLFW asks the system where the pointer is, and makes a full-screen window topmost.
#include "platform/desktop.h"

#include <stddef.h>

PointerWatch *desktop_watch_pointer(GLFWwindow *window, GLFWcursorposfun on_enter) {
    (void)window, (void)on_enter;
    return NULL;
}

void desktop_unwatch_pointer(PointerWatch *watch) {
    (void)watch;
}

bool desktop_keeps_fullscreen_on_top(void) {
    return true;
}
