// Polls GLFW's gamepads, and gives each new one the lowest free player number.
#include "platform/gamepads.h"

#include "base/os/disk.h"
#include "platform/pad_mappings.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

enum { MAPPINGS_SIZE_LIMIT = 16 << 20 };

_Static_assert(PAD_PLAIN_BUTTON_COUNT == GLFW_GAMEPAD_BUTTON_LAST + 1 &&
                   AXIS_COUNT == GLFW_GAMEPAD_AXIS_LAST + 1,
               "base/keys.h lists a pad's controls in GLFW's order");

// The variables are SDL's, which Steam sets. The last line for a pad counts.
static void read_users_table(Buffer *table, InputQueue *queue) {
    const char *path = getenv("SDL_GAMECONTROLLERCONFIG_FILE");
    Failure failure;
    if (path && *path && !disk_read(path, MAPPINGS_SIZE_LIMIT, table, &failure)) {
        buffer_clear(table);
        buffer_printf(table, "SDL_GAMECONTROLLERCONFIG_FILE is ignored: %s", failure.message);
        input_queue_text(queue, WINDOW_WARNING, table->data);
        buffer_clear(table);
    }

    const char *lines = getenv("SDL_GAMECONTROLLERCONFIG");
    buffer_printf(table, "\n%s", lines ? lines : "");
}

// Its GUID is NULL if it has just been unplugged.
static Joystick describe(int device) {
    Joystick joystick = {0};
    glfwGetJoystickAxes(device, &joystick.axes);
    glfwGetJoystickButtons(device, &joystick.buttons);
    glfwGetJoystickHats(device, &joystick.hats);
    joystick.buttons = joystick.buttons > 0 ? joystick.buttons - 4 * joystick.hats : 0;
    joystick.guid = glfwGetJoystickGUID(device);
    return joystick;
}

static void map_from(const char *table, const Joystick *joystick, PadMatch match) {
    Buffer mapping = {0};
    if (pad_mappings_find(table, joystick, match, &mapping))
        glfwUpdateGamepadMappings(mapping.data);
    buffer_free(&mapping);
}

// The user's mapping comes first, then GLFW's, then SDL's. Another version of a pad may be laid out
// differently, so its mapping is the last resort.
static void map_device(int device, const char *users_table) {
    Joystick joystick = describe(device);
    if (!joystick.guid) return;

    const char *sdls_table = embedded_pad_mappings->data;
    map_from(users_table, &joystick, PAD_SAME_VERSION);
    if (!glfwJoystickIsGamepad(device)) map_from(sdls_table, &joystick, PAD_SAME_VERSION);
    if (!glfwJoystickIsGamepad(device)) map_from(users_table, &joystick, PAD_ANY_VERSION);
    if (!glfwJoystickIsGamepad(device)) map_from(sdls_table, &joystick, PAD_ANY_VERSION);
}

// A pad's touchpad is a device of its own, with the pad's GUID.
static bool is_part_of_a_gamepad(const char *guid) {
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++) {
        const char *other = glfwJoystickIsGamepad(device) ? glfwGetJoystickGUID(device) : NULL;
        if (other && strcmp(other, guid) == 0) return true;
    }
    return false;
}

static void warn_if_unmapped(int device, InputQueue *queue) {
    // Some keyboards, mice and sensors pass for joysticks.
    Joystick joystick = describe(device);
    bool resembles_a_pad = joystick.axes + 2 * joystick.hats >= 2 && joystick.buttons >= 4;
    if (!joystick.guid || !resembles_a_pad || is_part_of_a_gamepad(joystick.guid)) return;
    const char *name = glfwGetJoystickName(device);
    if (!name) return;

    Buffer text = {0};
    buffer_printf(&text,
                  "the gamepad '%s' is ignored, since its buttons are unknown; set "
                  "SDL_GAMECONTROLLERCONFIG to a mapping for %s",
                  name, joystick.guid);
    input_queue_text(queue, WINDOW_WARNING, text.data);
    buffer_free(&text);
}

// `devices` has a bit for each.
static void map_new_devices(unsigned devices, InputQueue *queue) {
    Buffer users_table = {0};
    read_users_table(&users_table, queue);
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++)
        if (devices >> device & 1) map_device(device, users_table.data);
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++)
        if (devices >> device & 1) warn_if_unmapped(device, queue);
    buffer_free(&users_table);
}

static void assign_player(Gamepads *gamepads, int device) {
    int lowest_free = -1;
    for (int pad = PAD_COUNT - 1; pad >= 0; pad--) {
        if (gamepads->slots[pad].device == device + 1) return;
        if (gamepads->slots[pad].device == 0) lowest_free = pad;
    }
    if (lowest_free >= 0) gamepads->slots[lowest_free].device = device + 1;
}

// GLFW has a trigger from -1 to 1, and the game from 0. One that the pad lacks is always 0 in GLFW,
// so that means half way only for a trigger that has been anywhere else.
static double trigger_value(float raw, bool *exists) {
    *exists |= raw != 0;
    return *exists ? (raw + 1) / 2 : 0;
}

static PadState read_pad(PadSlot *slot) {
    GLFWgamepadstate raw;
    if (slot->device == 0 || !glfwGetGamepadState(slot->device - 1, &raw)) return (PadState){0};

    PadState state = {.connected = true};
    for (int i = 0; i < PAD_PLAIN_BUTTON_COUNT; i++) state.buttons[i] = raw.buttons[i];
    for (int i = 0; i < AXIS_COUNT; i++) {
        double value = raw.axes[i];
        if (i >= AXIS_LEFT_TRIGGER)
            value = trigger_value(raw.axes[i], &slot->has_trigger[i - AXIS_LEFT_TRIGGER]);
        // Coarse steps keep a resting stick's noise out of recordings.
        state.axes[i] = round(value * 256) / 256;
    }
    return state;
}

void gamepads_poll(Gamepads *gamepads, InputQueue *queue) {
    unsigned present = 0;
    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++)
        if (glfwJoystickPresent(device)) present |= 1U << device;
    if (present & ~gamepads->present) map_new_devices(present & ~gamepads->present, queue);
    gamepads->present = present;

    for (int device = 0; device <= GLFW_JOYSTICK_LAST; device++)
        if (present >> device & 1 && glfwJoystickIsGamepad(device)) assign_player(gamepads, device);

    for (int pad = 0; pad < PAD_COUNT; pad++) {
        PadState state = read_pad(&gamepads->slots[pad]);
        if (!state.connected) gamepads->slots[pad] = (PadSlot){0};
        input_queue_pad(queue, pad, &state);
    }
}
