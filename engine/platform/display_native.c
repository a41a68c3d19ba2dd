// Creates GLFW's window, and places it among the monitors.
#include "platform/display.h"

#include "platform/desktop.h"

#include <stdlib.h>
#include <string.h>

struct Display {
    GLFWwindow *handle;
    GLFWcursor *cursors[CURSOR_HIDDEN];
    int x, y, width, height; // to return to from full screen
    double refresh_rate, refresh_rate_expiry;
};

static double monitor_density(GLFWmonitor *monitor) {
    float density = 1;
    if (monitor) glfwGetMonitorContentScale(monitor, &density, NULL);
    return density > 0 ? density : 1;
}

// A small scene is enlarged by a whole number, and a large one is shrunk to fit the monitor.
static double starting_scale(int scene_width, int scene_height) {
    double scale = fmax(1, floor(fmin(1280.0 / scene_width, 800.0 / scene_height)));

    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    int width = 0;
    int height = 0;
    if (monitor) glfwGetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
    double room =
        fmin((double)width / scene_width, (double)height / scene_height) / monitor_density(monitor);
    return room > 0 && room < scale ? room * 0.9 : scale;
}

static Display *refuse(Failure *failure, const char *what) {
    const char *reason = NULL;
    glfwGetError(&reason);
    failure_set(failure, "%s (%s). To run without a window, add --headless", what,
                reason ? reason : "no reason given");
    glfwTerminate();
    return NULL;
}

void display_hint_context(void) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_STENCIL_BITS, 8);
}

static void set_window_hints(void) {
    display_hint_context();
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Orrery");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "orrery");
#ifdef GLFW_WAYLAND_APP_ID // from GLFW 3.4 on; it is how the desktop finds orrery.desktop
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "orrery");
#endif
}

#ifdef GLFW_PLATFORM // from GLFW 3.4 on, which chooses between X11 and Wayland as it starts

// X11 comes first, through XWayland if need be. On Wayland, GLFW cannot tell which screen the
// window is on.
static bool start_glfw(void) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit()) return true;
    glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
    return glfwInit();
}

static bool is_wayland(void) {
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
}

#else

static bool start_glfw(void) {
    return glfwInit();
}

static bool is_wayland(void) {
    return strstr(glfwGetVersionString(), "Wayland") != NULL;
}

#endif

// Wayland never tears, and would keep a hidden window waiting for ever. The pacer keeps time there.
static void set_vsync(void) {
    glfwSwapInterval(is_wayland() ? 0 : 1);
}

Display *display_open(const char *title, int scene_width, int scene_height, Failure *failure) {
    if (!start_glfw()) return refuse(failure, "there is no display to open a window on");

    set_window_hints();
    double scale = starting_scale(scene_width, scene_height);
    GLFWwindow *handle = glfwCreateWindow((int)ceil(scene_width * scale),
                                          (int)ceil(scene_height * scale), title, NULL, NULL);
    if (!handle) return refuse(failure, "cannot open a window with OpenGL 3.3");

    glfwMakeContextCurrent(handle);
    set_vsync();

    Display *display = memory_zeroed(sizeof *display);
    display->handle = handle;
    return display;
}

void display_close(Display *display) {
    glfwTerminate();
    free(display);
}

GLFWwindow *display_handle(const Display *display) {
    return display->handle;
}

double display_density(const Display *display) {
    float density = 1;
    glfwGetWindowContentScale(display->handle, &density, NULL);
    return density > 0 ? density : 1;
}

// The one under the window's centre; NULL when there is no monitor at all.
static GLFWmonitor *current_monitor(const Display *display) {
    int x, y, width, height, count;
    glfwGetWindowPos(display->handle, &x, &y);
    glfwGetWindowSize(display->handle, &width, &height);
    x += width / 2;
    y += height / 2;

    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left, top;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

double display_refresh_rate(Display *display) {
    // Asking takes several round trips to the display server, too many for every frame.
    if (glfwGetTime() >= display->refresh_rate_expiry) {
        GLFWmonitor *monitor = current_monitor(display);
        const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
        display->refresh_rate = mode && mode->refreshRate >= 20 ? mode->refreshRate : 60;
        display->refresh_rate_expiry = glfwGetTime() + 2;
    }
    return display->refresh_rate;
}

bool display_is_fullscreen(const Display *display) {
    return glfwGetWindowMonitor(display->handle) != NULL;
}

// If so, Alt+Tab must minimise the game. Otherwise it stays in sight, to be edited as it runs.
static bool would_hide_other_windows(void) {
    int monitors;
    glfwGetMonitors(&monitors);
    return monitors == 1 && desktop_keeps_fullscreen_on_top();
}

void display_set_fullscreen(Display *display, bool fullscreen) {
    if (fullscreen == display_is_fullscreen(display)) return;

    if (fullscreen) {
        GLFWmonitor *monitor = current_monitor(display);
        const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
        if (!mode) return;
        glfwGetWindowPos(display->handle, &display->x, &display->y);
        glfwGetWindowSize(display->handle, &display->width, &display->height);
        glfwSetWindowAttrib(display->handle, GLFW_AUTO_ICONIFY, would_hide_other_windows());
        glfwSetWindowMonitor(display->handle, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
    } else {
        glfwSetWindowMonitor(display->handle, NULL, display->x, display->y, display->width,
                             display->height, 0);
    }

    set_vsync(); // some drivers forget it on a change of monitor
}

void display_set_cursor(Display *display, Cursor cursor) {
    static const int shapes[CURSOR_HIDDEN] = {GLFW_ARROW_CURSOR, GLFW_HAND_CURSOR,
                                              GLFW_IBEAM_CURSOR, GLFW_CROSSHAIR_CURSOR,
                                              GLFW_HRESIZE_CURSOR};
    bool hidden = cursor == CURSOR_HIDDEN;
    glfwSetInputMode(display->handle, GLFW_CURSOR,
                     hidden ? GLFW_CURSOR_HIDDEN : GLFW_CURSOR_NORMAL);
    if (hidden) return;

    if (!display->cursors[cursor])
        display->cursors[cursor] = glfwCreateStandardCursor(shapes[cursor]);
    glfwSetCursor(display->handle, display->cursors[cursor]);
}
