// These systems give a context only to a window, so it gets one that is never shown.
#include "platform/display.h"
#include "platform/headless.h"

#include <stdlib.h>

struct Headless {
    GLFWwindow *window;
};

Headless *headless_open(Failure *failure) {
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        display_hint_context();
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        window = glfwCreateWindow(1, 1, "", NULL, NULL);
        glfwDefaultWindowHints();
    }
    if (!window) {
        failure_set(failure, "a picture needs OpenGL 3.3, which is missing here; a newer graphics "
                             "driver may have it");
        return NULL;
    }

    glfwMakeContextCurrent(window);
    Headless *headless = memory_zeroed(sizeof *headless);
    headless->window = window;
    return headless;
}

// GLFW stays, for any other context.
void headless_close(Headless *headless) {
    if (headless) glfwDestroyWindow(headless->window);
    free(headless);
}
