// The desktop's window. GLFW's callbacks only queue events, which the caller takes afterwards.
#include "platform/window.h"

#include "platform/desktop.h"
#include "platform/display.h"
#include "platform/gamepads.h"
#include "platform/glfw_keys.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(MODIFIER_SHIFT == GLFW_MOD_SHIFT && MODIFIER_CONTROL == GLFW_MOD_CONTROL &&
                   MODIFIER_ALT == GLFW_MOD_ALT && MODIFIER_SUPER == GLFW_MOD_SUPER,
               "modifiers are passed on as GLFW gives them");

struct Window {
    Display *display;
    GLFWwindow *handle;
    PointerWatch *pointer_watch;
    InputQueue queue;
    Gamepads gamepads;
    Cursor cursor;
    Buffer title;
    WindowSize size;
    Vec2 points_per_unit; // GLFW's unit is a point on some systems and a pixel on others
    bool resized;
};

// Asking for the size is a round trip to the display server, so it is done only after a change.
static void measure(Window *window) {
    if (!window->resized) return;
    window->resized = false;

    // Windows shrinks a minimised window to nothing. The game and the tools keep their last size.
    int width, height;
    glfwGetWindowSize(window->handle, &width, &height);
    if (width == 0 && height == 0) return;

    WindowSize *size = &window->size;
    glfwGetFramebufferSize(window->handle, &size->pixel_width, &size->pixel_height);
    double density = display_density(window->display);
    size->width = (int)ceil(size->pixel_width / density);
    size->height = (int)ceil(size->pixel_height / density);
    window->points_per_unit = (Vec2){size->width / fmax(width, 1), size->height / fmax(height, 1)};
}

static Window *window_of(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    window_of(handle)->resized = true;
}

// A window that fills its screen keeps its pixels when the user changes the scale.
static void on_rescale(GLFWwindow *handle, float x, float y) {
    (void)x, (void)y;
    window_of(handle)->resized = true;
}

// GLFW numbers the letters' keys as their capitals.
static bool is_letter(int key) {
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
}

// The capital of the Latin letter that the key types in the user's layout, or 0.
static int typed_letter(int key) {
    const char *name = glfwGetKeyName(key, 0);
    int capital = name && name[0] && !name[1] ? name[0] & ~0x20 : 0;
    return is_letter(capital) ? capital : 0;
}

static bool layout_has(int letter) {
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_GRAVE_ACCENT; key++)
        if (key_from_glfw(key) != KEY_NONE && typed_letter(key) == letter) return true;
    return false;
}

// A letter is wherever the layout has it. One that it lacks, as Russian does all, is at its US
// position.
static Key shortcut_of(int key) {
    int letter = typed_letter(key);
    if (letter) return key_from_glfw(letter);
    return is_letter(key) && layout_has(key) ? KEY_NONE : key_from_glfw(key);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    WindowEvent *event = input_queue_key(&window_of(handle)->queue, key_from_glfw(key),
                                         action != GLFW_RELEASE, (unsigned)modifiers);
    if (event) event->shortcut = shortcut_of(key);
}

static void on_text(GLFWwindow *handle, unsigned code_point) {
    input_queue_add(&window_of(handle)->queue,
                    (WindowEvent){.type = WINDOW_TEXT, .code_point = code_point});
}

static void on_mouse(GLFWwindow *handle, double x, double y) {
    Window *window = window_of(handle);
    measure(window);
    input_queue_mouse(&window->queue,
                      (Vec2){x * window->points_per_unit.x, y * window->points_per_unit.y});
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (entered) return;
    input_queue_add(&window_of(handle)->queue, (WindowEvent){.type = WINDOW_MOUSE_OUT});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    input_queue_key(&window_of(handle)->queue, key_from_glfw_button(button), action != GLFW_RELEASE,
                    (unsigned)modifiers);
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
    input_queue_add(&window_of(handle)->queue, (WindowEvent){.type = WINDOW_WHEEL, .pos = {x, y}});
}

static void on_focus(GLFWwindow *handle, int focused) {
    if (!focused) input_queue_focus_lost(&window_of(handle)->queue);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    for (int i = 0; i < count; i++)
        input_queue_text(&window_of(handle)->queue, WINDOW_DROP, paths[i]);
}

static void on_close(GLFWwindow *handle) {
    input_queue_add(&window_of(handle)->queue, (WindowEvent){.type = WINDOW_CLOSE});
}

Window *window_open(const char *title, int scene_width, int scene_height, Failure *failure) {
    Display *display = display_open(title, scene_width, scene_height, failure);
    if (!display) return NULL;

    GLFWwindow *handle = display_handle(display);
    Window *window = memory_zeroed(sizeof *window);
    *window = (Window){.display = display, .handle = handle, .resized = true};
    buffer_append_text(&window->title, title);

    glfwSetWindowUserPointer(handle, window);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_rescale);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_text);
    glfwSetCursorPosCallback(handle, on_mouse);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowCloseCallback(handle, on_close);

    // A click can come before the pointer has moved.
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_mouse(handle, x, y);
    window->pointer_watch = desktop_watch_pointer(handle, on_mouse);
    return window;
}

void window_close(Window *window) {
    if (!window) return;
    desktop_unwatch_pointer(window->pointer_watch);
    display_close(window->display);
    input_queue_free(&window->queue);
    buffer_free(&window->title);
    free(window);
}

void window_poll(Window *window) {
    input_queue_recycle(&window->queue);
    glfwPollEvents();
    measure(window);
    gamepads_poll(&window->gamepads, &window->queue);
}

bool window_next_event(Window *window, WindowEvent *event) {
    return input_queue_take(&window->queue, event);
}

void window_swap(Window *window) {
    glfwSwapBuffers(window->handle);
}

WindowSize window_size(const Window *window) {
    return window->size;
}

double window_refresh_rate(const Window *window) {
    return display_refresh_rate(window->display);
}

void window_set_title(Window *window, const char *title) {
    if (strcmp(title, buffer_text(&window->title)) == 0) return;
    buffer_clear(&window->title);
    buffer_append_text(&window->title, title);
    glfwSetWindowTitle(window->handle, title);
}

void window_set_cursor(Window *window, Cursor cursor) {
    if (cursor != window->cursor) display_set_cursor(window->display, cursor);
    window->cursor = cursor;
}

bool window_is_fullscreen(const Window *window) {
    return display_is_fullscreen(window->display);
}

void window_set_fullscreen(Window *window, bool fullscreen) {
    display_set_fullscreen(window->display, fullscreen);
}

const char *window_clipboard(Window *window) {
    const char *text = glfwGetClipboardString(window->handle);
    return text ? text : "";
}

void window_set_clipboard(Window *window, const char *text) {
    glfwSetClipboardString(window->handle, text);
}
