// Polls GLFW's gamepads, and gives each new one the lowest free player number.
#include "platform/gamepads.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

_Static_assert(PAD_PLAIN_BUTTON_COUNT == GLFW_GAMEPAD_BUTTON_LAST + 1 &&
                   AXIS_COUNT == GLFW_GAMEPAD_AXIS_LAST + 1,
               "base/keys.h lists a pad's controls in GLFW's order");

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
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++)
        if (glfwJoystickIsGamepad(device)) assign_player(gamepads, device);

    for (int pad = 0; pad < PAD_COUNT; pad++) {
        PadState state = read_pad(gamepads->devices[pad] - 1);
        if (!state.connected) gamepads->devices[pad] = 0;
        input_queue_pad(queue, pad, &state);
    }
}
