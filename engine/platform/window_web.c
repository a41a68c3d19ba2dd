// The page's canvas as a window. window_web.js listens to the browser and calls the functions here.
//
// Emscripten's GLFW is not used: it names keys by the keyboard's layout, and knows nothing of
// touch or of dense displays.
#include "base/os/clock.h"
#include "platform/input_queue.h"
#include "platform/window.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <stdlib.h>

enum { KEY_NAME_SIZE = 32 };

// `key_name` is where the name for canvas_on_key is written.
void canvas_listen(InputQueue *queue, char key_name[KEY_NAME_SIZE]);
// Counts the canvas's WebGL contexts from 1. It is 0 while there is none.
int canvas_context_number(void);
// Gives the canvas as many pixels as it covers.
void canvas_fit(int *width, int *height, int *pixel_width, int *pixel_height);
void canvas_set_cursor(const char *name);
void canvas_set_fullscreen(bool fullscreen);
// Fills the 17 buttons and 4 axes of the standard gamepad. False if that pad is not there.
bool canvas_read_pad(int index, double *buttons, double *axes);

void canvas_on_key(InputQueue *queue, const char *name, bool down, unsigned modifiers,
                   uint32_t typed);
void canvas_on_text(InputQueue *queue, uint32_t code_point);
void canvas_on_pointer(InputQueue *queue, double x, double y);
void canvas_on_finger(InputQueue *queue, int finger, bool down, double x, double y);
void canvas_on_touch_screen(InputQueue *queue);
void canvas_on_wheel(InputQueue *queue, double x, double y);
void canvas_on_blur(InputQueue *queue);

struct Window {
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    int context_number;
    InputQueue queue;
    char key_name[KEY_NAME_SIZE];
    WindowSize size;
    double last_poll, frame_seconds;
    Buffer clipboard; // a page cannot read the system's at will
};

// `typed` is the key's character in the user's layout, in lower case, or 0. A page cannot ask for
// the rest of the layout, so a key with another alphabet's letter keeps its US one for shortcuts.
EMSCRIPTEN_KEEPALIVE void canvas_on_key(InputQueue *queue, const char *name, bool down,
                                        unsigned modifiers, uint32_t typed) {
    WindowEvent *event = input_queue_key(queue, key_find(name), down, modifiers);
    if (!event || typed == 0 || typed > '~') return;

    if (typed >= 'a' && typed <= 'z')
        event->shortcut = (Key)(KEY_A + typed - 'a');
    else if (event->key <= KEY_Z)
        event->shortcut = KEY_NONE;
}

EMSCRIPTEN_KEEPALIVE void canvas_on_text(InputQueue *queue, uint32_t code_point) {
    input_queue_add(queue, (WindowEvent){.type = WINDOW_TEXT, .code_point = code_point});
}

EMSCRIPTEN_KEEPALIVE void canvas_on_pointer(InputQueue *queue, double x, double y) {
    input_queue_mouse(queue, (Vec2){x, y});
}

EMSCRIPTEN_KEEPALIVE void canvas_on_finger(InputQueue *queue, int finger, bool down, double x,
                                           double y) {
    WindowEventType type = down ? WINDOW_FINGER_DOWN : WINDOW_FINGER_UP;
    input_queue_add(queue, (WindowEvent){.type = type, .finger = (uint16_t)finger, .pos = {x, y}});
}

EMSCRIPTEN_KEEPALIVE void canvas_on_touch_screen(InputQueue *queue) {
    input_queue_add(queue, (WindowEvent){.type = WINDOW_TOUCH_SCREEN});
}

EMSCRIPTEN_KEEPALIVE void canvas_on_wheel(InputQueue *queue, double x, double y) {
    input_queue_add(queue, (WindowEvent){.type = WINDOW_WHEEL, .pos = {x, y}});
}

EMSCRIPTEN_KEEPALIVE void canvas_on_blur(InputQueue *queue) {
    input_queue_focus_lost(queue);
}

static void measure(Window *window) {
    WindowSize *size = &window->size;
    canvas_fit(&size->width, &size->height, &size->pixel_width, &size->pixel_height);
}

Window *window_open(const char *title, int scene_width, int scene_height, Failure *failure) {
    (void)scene_width, (void)scene_height;
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = false;
    attributes.stencil = true; // for concave polygons; a canvas has none unless it asks

    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
        emscripten_webgl_create_context("#canvas", &attributes);
    if (context <= 0) {
        failure_set(failure, "This game needs WebGL 2, which the browser lacks or has turned off.");
        return NULL;
    }
    emscripten_webgl_make_context_current(context);

    Window *window = memory_zeroed(sizeof *window);
    window->context = context;
    window->context_number = 1;
    window->frame_seconds = 1.0 / 60;
    canvas_listen(&window->queue, window->key_name);
    measure(window);
    window_set_title(window, title);
    return window;
}

void window_close(Window *window) {
    if (!window) return;
    canvas_listen(NULL, NULL);
    emscripten_webgl_destroy_context(window->context);
    input_queue_free(&window->queue);
    buffer_free(&window->clipboard);
    free(window);
}

static PadState read_pad(int index) {
    // In the order of the W3C's standard gamepad.
    static const Key KEYS[] = {KEY_PAD_A,     KEY_PAD_B,    KEY_PAD_X,  KEY_PAD_Y,    KEY_PAD_LB,
                               KEY_PAD_RB,    KEY_PAD_LT,   KEY_PAD_RT, KEY_PAD_BACK, KEY_PAD_START,
                               KEY_PAD_LS,    KEY_PAD_RS,   KEY_PAD_UP, KEY_PAD_DOWN, KEY_PAD_LEFT,
                               KEY_PAD_RIGHT, KEY_PAD_GUIDE};
    double buttons[COUNT_OF(KEYS)] = {0};
    PadState pad = {0};
    pad.connected = canvas_read_pad(index, buttons, pad.axes);

    // The browser has the triggers as buttons with a pressure, and the game as axes.
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (KEYS[i] >= KEY_PAD_LT)
            pad.axes[AXIS_LEFT_TRIGGER + KEYS[i] - KEY_PAD_LT] = buttons[i];
        else
            pad.buttons[KEYS[i] - KEY_PAD_A] = buttons[i] > 0.5;
    }
    return pad;
}

// A page cannot ask for the display's rate, but it gets a frame at each refresh.
static void time_frames(Window *window) {
    double now = clock_now();
    double seconds = now - window->last_poll;
    window->last_poll = now;

    // A moving average, which leaves out stalls and the time that the page was hidden.
    if (seconds > 0.001 && seconds < 0.04)
        window->frame_seconds += (seconds - window->frame_seconds) / 32;
}

// It is asked for, since the browser's event may come a frame after the loss.
static void follow_context(Window *window) {
    int number = canvas_context_number();
    if (number == window->context_number) return;

    window->context_number = number;
    WindowEventType type = number == 0 ? WINDOW_GRAPHICS_LOST : WINDOW_GRAPHICS_RESTORED;
    input_queue_add(&window->queue, (WindowEvent){.type = type});
}

void window_poll(Window *window) {
    time_frames(window);
    input_queue_recycle(&window->queue);
    follow_context(window);
    measure(window);
    for (int i = 0; i < PAD_COUNT; i++) {
        PadState pad = read_pad(i);
        input_queue_pad(&window->queue, i, &pad);
    }
}

bool window_next_event(Window *window, WindowEvent *event) {
    return input_queue_take(&window->queue, event);
}

// The browser shows the canvas when the frame's callback returns.
void window_swap(Window *window) {
    (void)window;
}

WindowSize window_size(const Window *window) {
    return window->size;
}

double window_refresh_rate(const Window *window) {
    return 1 / window->frame_seconds;
}

void window_set_title(Window *window, const char *title) {
    (void)window;
    emscripten_set_window_title(title);
}

void window_set_cursor(Window *window, Cursor cursor) {
    static const char *const NAMES[] = {"default",   "pointer",   "text",
                                        "crosshair", "ew-resize", "none"};
    (void)window;
    canvas_set_cursor(NAMES[cursor]);
}

bool window_is_fullscreen(const Window *window) {
    (void)window;
    EmscriptenFullscreenChangeEvent status = {0};
    emscripten_get_fullscreen_status(&status);
    return status.isFullscreen;
}

void window_set_fullscreen(Window *window, bool fullscreen) {
    (void)window;
    canvas_set_fullscreen(fullscreen);
}

const char *window_clipboard(Window *window) {
    return buffer_text(&window->clipboard);
}

void window_set_clipboard(Window *window, const char *text) {
    buffer_clear(&window->clipboard);
    buffer_append_text(&window->clipboard, text);
}
