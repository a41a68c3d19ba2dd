// Wayland tells a window where the pointer is only in its events. GLFW 3.3 and 3.4 drop the place
// in wl_pointer.enter, so they know none until the pointer moves. This asks the seat for a second
// wl_pointer on GLFW's connection, which gets the same events.
//
// It uses the libwayland-client that GLFW has loaded, so that X11 needs neither the library nor its
// headers. The types are those of wayland-util.h, and the opcodes those of wayland.xml.
#include "platform/desktop.h"

#include "base/buffer.h"
#include "base/os/libraries.h"

#include <stdlib.h>
#include <string.h>

enum { DISPLAY_GET_REGISTRY = 1, REGISTRY_BIND = 0, SEAT_GET_POINTER = 0 }; // requests
enum { REGISTRY_GLOBAL = 0, SEAT_CAPABILITIES = 0, POINTER_ENTER = 0 };     // events
enum { SEAT_HAS_POINTER = 1, PROTOCOL_VERSION = 1 };

typedef struct Proxy Proxy;

typedef union Argument {
    uint32_t number;
    int32_t fixed; // in 256ths
    const char *text;
    Proxy *object;
} Argument;

typedef int Dispatcher(const void *watch, void *proxy, uint32_t opcode, const void *message,
                       Argument *arguments);

typedef struct Wayland {
    Proxy *(*construct)(Proxy *, uint32_t opcode, const void *interface, uint32_t version, ...);
    int (*add_dispatcher)(Proxy *, Dispatcher *, const void *watch, void *data);
    void (*destroy)(Proxy *);
    int (*roundtrip)(Proxy *display);
    const void *registry_interface, *seat_interface, *pointer_interface;
} Wayland;

struct PointerWatch {
    GLFWwindow *window;
    GLFWcursorposfun on_enter;
    Wayland wayland;
    Proxy *surface, *registry, *seat, *pointer;
};

static void *wayland_symbol(const char *name) {
    return libraries_find_symbol("libwayland-client.so.0", name);
}

static bool find_wayland(Wayland *wayland) {
    *wayland = (Wayland){
        .construct = wayland_symbol("wl_proxy_marshal_constructor_versioned"),
        .add_dispatcher = wayland_symbol("wl_proxy_add_dispatcher"),
        .destroy = wayland_symbol("wl_proxy_destroy"),
        .roundtrip = wayland_symbol("wl_display_roundtrip"),
        .registry_interface = wayland_symbol("wl_registry_interface"),
        .seat_interface = wayland_symbol("wl_seat_interface"),
        .pointer_interface = wayland_symbol("wl_pointer_interface"),
    };
    return wayland->construct != NULL; // the newest of them
}

static void drop(const PointerWatch *watch, Proxy **proxy) {
    if (*proxy) watch->wayland.destroy(*proxy);
    *proxy = NULL;
}

static Dispatcher on_event;

static Proxy *listened_to(PointerWatch *watch, Proxy *proxy) {
    if (proxy) watch->wayland.add_dispatcher(proxy, on_event, watch, NULL);
    return proxy;
}

// GLFW takes the first seat too.
static void on_global(PointerWatch *watch, uint32_t name, const char *interface) {
    if (watch->seat || strcmp(interface, "wl_seat") != 0) return;

    const Wayland *wayland = &watch->wayland;
    Proxy *seat = wayland->construct(watch->registry, REGISTRY_BIND, wayland->seat_interface,
                                     PROTOCOL_VERSION, name, interface, PROTOCOL_VERSION, NULL);
    watch->seat = listened_to(watch, seat);
}

// A mouse may be plugged in and out at any time.
static void on_capabilities(PointerWatch *watch, uint32_t capabilities) {
    const Wayland *wayland = &watch->wayland;
    if (!(capabilities & SEAT_HAS_POINTER)) {
        drop(watch, &watch->pointer);
    } else if (!watch->pointer) {
        Proxy *pointer = wayland->construct(watch->seat, SEAT_GET_POINTER,
                                            wayland->pointer_interface, PROTOCOL_VERSION, NULL);
        watch->pointer = listened_to(watch, pointer);
    }
}

static int on_event(const void *context, void *proxy, uint32_t opcode, const void *message,
                    Argument *arguments) {
    (void)message;
    PointerWatch *watch = (PointerWatch *)context;
    if (proxy == watch->registry && opcode == REGISTRY_GLOBAL)
        on_global(watch, arguments[0].number, arguments[1].text);
    if (proxy == watch->seat && opcode == SEAT_CAPABILITIES)
        on_capabilities(watch, arguments[0].number);

    // Its arguments are a serial, the surface, x and y. The title bar is another surface.
    if (proxy == watch->pointer && opcode == POINTER_ENTER && arguments[1].object == watch->surface)
        watch->on_enter(watch->window, arguments[2].fixed / 256.0, arguments[3].fixed / 256.0);
    return 0;
}

PointerWatch *desktop_watch_pointer(GLFWwindow *window, GLFWcursorposfun on_enter) {
    // A GLFW that was built for X11 alone lacks these, and one that has chosen X11 returns NULL.
    Proxy *(*get_display)(void) = libraries_find_symbol(NULL, "glfwGetWaylandDisplay");
    Proxy *(*get_surface)(GLFWwindow *) = libraries_find_symbol(NULL, "glfwGetWaylandWindow");
    Proxy *display = get_display && get_surface ? get_display() : NULL;
    Wayland wayland;
    if (!display || !find_wayland(&wayland)) return NULL;

    PointerWatch *watch = memory_zeroed(sizeof *watch);
    *watch = (PointerWatch){
        .window = window, .on_enter = on_enter, .wayland = wayland, .surface = get_surface(window)};
    Proxy *registry = wayland.construct(display, DISPLAY_GET_REGISTRY, wayland.registry_interface,
                                        PROTOCOL_VERSION, NULL);
    watch->registry = listened_to(watch, registry);

    // One brings the seat and one its pointer, before the first frame puts the window on screen.
    wayland.roundtrip(display);
    wayland.roundtrip(display);
    return watch;
}

void desktop_unwatch_pointer(PointerWatch *watch) {
    if (!watch) return;
    drop(watch, &watch->pointer);
    drop(watch, &watch->seat);
    drop(watch, &watch->registry);
    free(watch);
}

bool desktop_keeps_fullscreen_on_top(void) {
    return false;
}
