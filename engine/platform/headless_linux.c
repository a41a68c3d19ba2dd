// Finds an EGL display that needs no window system, and makes a context on it.
#include "platform/headless.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <stdlib.h>

struct Headless {
    EGLDisplay display;
    EGLContext context;
};

static bool has_extension(const char *name) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

// Mesa has a platform for this purpose; other drivers offer their devices.
static EGLDisplay find_display(void) {
    if (!epoxy_has_egl() || !has_extension("EGL_EXT_platform_base")) return EGL_NO_DISPLAY;

    if (has_extension("EGL_MESA_platform_surfaceless")) {
        EGLDisplay display =
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
        if (eglInitialize(display, NULL, NULL)) return display;
    }

    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (has_extension("EGL_EXT_platform_device"))
        eglQueryDevicesEXT(COUNT_OF(devices), devices, &count);

    // A container lists the machine's devices, and may be allowed only a later one.
    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL)) return display;
    }
    return EGL_NO_DISPLAY;
}

Headless *headless_open(Failure *failure) {
    // clang-format off
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    EGLDisplay display = find_display();
    EGLContext context = EGL_NO_CONTEXT;
    if (display != EGL_NO_DISPLAY && eglBindAPI(EGL_OPENGL_API))
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);

    if (context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        if (context != EGL_NO_CONTEXT) eglDestroyContext(display, context);
        failure_set(failure, "a picture without a window needs OpenGL 3.3 through EGL, which is "
                             "missing here (on Debian: apt install libegl1 libgl1-mesa-dri)");
        return NULL;
    }

    Headless *headless = memory_zeroed(sizeof *headless);
    *headless = (Headless){.display = display, .context = context};
    return headless;
}

void headless_close(Headless *headless) {
    if (!headless) return;
    // The display is shared by the whole process, so it stays for any other context.
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
    free(headless);
}
