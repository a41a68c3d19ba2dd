// Polls GLFW's gamepads, and gives each new one the lowest free player number.
#include "platform/gamepads.h"

#include "base/os/disk.h"
#include "platform/pad_mappings.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>

enum { MAPPINGS_SIZE_LIMIT = 16 << 20 };

_Static_assert(PAD_PLAIN_BUTTON_COUNT == GLFW_GAMEPAD_BUTTON_LAST + 1 &&
                   AXIS_COUNT == GLFW_GAMEPAD_AXIS_LAST + 1,
               "base/keys.h lists a pad's controls in GLFW's order");

// The variables are SDL's, which Steam sets.
static bool find_users_mapping(const char *guid, Buffer *mapping) {
    const char *lines = getenv("SDL_GAMECONTROLLERCONFIG");
    if (lines && pad_mappings_find(lines, guid, mapping)) return true;

    const char *path = getenv("SDL_GAMECONTROLLERCONFIG_FILE");
    Buffer file = {0};
    bool is_found = path && disk_read(path, MAPPINGS_SIZE_LIMIT, &file, &(Failure){0}) &&
                    pad_mappings_find(buffer_text(&file), guid, mapping);
    buffer_free(&file);
    return is_found;
}

// Some keyboards, mice and sensors pass for joysticks.
static bool resembles_a_pad(int device) {
    int axes = 0, buttons = 0;
    glfwGetJoystickAxes(device, &axes);
    glfwGetJoystickButtons(device, &buttons);
    return axes >= 2 && buttons >= 4;
}

// The user's mapping comes first, then GLFW's, then SDL's.
static void map_new_device(int device, InputQueue *queue) {
    const char *guid = glfwGetJoystickGUID(device);
    if (!guid) return;

    Buffer text = {0};
    if (find_users_mapping(guid, &text)) glfwUpdateGamepadMappings(text.data);
    if (!glfwJoystickIsGamepad(device) &&
        pad_mappings_find(embedded_pad_mappings->data, guid, &text))
        glfwUpdateGamepadMappings(text.data);

    const char *name = glfwGetJoystickName(device);
    if (name && !glfwJoystickIsGamepad(device) && resembles_a_pad(device)) {
        buffer_clear(&text);
        buffer_printf(&text,
                      "the gamepad '%s' is ignored, since its buttons are unknown; set "
                      "SDL_GAMECONTROLLERCONFIG to a mapping for %s",
                      name, guid);
        input_queue_text(queue, WINDOW_WARNING, text.data);
    }
    buffer_free(&text);
}

static void assign_player(Gamepads *gamepads, int device) {
    int lowest_free = -1;
    for (int pad = PAD_COUNT - 1; pad >= 0; pad--) {
        if (gamepads->devices[pad] == device + 1) return;
        if (gamepads->devices[pad] == 0) lowest_free = pad;
    }
    if (lowest_free >= 0) gamepads->devices[lowest_free] = device + 1;
}

static PadState read_pad(int device) {
    GLFWgamepadstate raw;
    if (device < 0 || !glfwGetGamepadState(device, &raw)) return (PadState){0};

    PadState state = {.connected = true};
    for (int i = 0; i < PAD_PLAIN_BUTTON_COUNT; i++) state.buttons[i] = raw.buttons[i];
    for (int i = 0; i < AXIS_COUNT; i++) {
        // GLFW has triggers from -1 to 1, and the game from 0.
        double value = i >= AXIS_LEFT_TRIGGER ? (raw.axes[i] + 1) / 2 : raw.axes[i];
        // Coarse steps keep a resting stick's noise out of recordings.
        state.axes[i] = round(value * 256) / 256;
    }
    return state;
}

void gamepads_poll(Gamepads *gamepads, InputQueue *queue) {
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++) {
        bool is_present = glfwJoystickPresent(device);
        unsigned bit = 1U << device;
        if (is_present && !(gamepads->present & bit)) map_new_device(device, queue);
        gamepads->present = is_present ? gamepads->present | bit : gamepads->present & ~bit;
        if (is_present && glfwJoystickIsGamepad(device)) assign_player(gamepads, device);
    }

    for (int pad = 0; pad < PAD_COUNT; pad++) {
        PadState state = read_pad(gamepads->devices[pad] - 1);
        if (!state.connected) gamepads->devices[pad] = 0;
        input_queue_pad(queue, pad, &state);
    }
}
