// Pads that GLFW's table lacks. The functions here stand in for GLFW's, with one joystick plugged
// in.
#include "base/failure.h"
#include "platform/gamepads.h"
#include "platform/pad_mappings.h"
#include "unit.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

#define GUID "03000000adde0000efbe000011010000"

// GLFW's functions take no context.
static const char *plugged_guid; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static Buffer given_mapping;     // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

int glfwJoystickPresent(int jid) {
    return jid == 2;
}
int glfwJoystickIsGamepad(int jid) {
    return jid == 2 && given_mapping.size > 0;
}
const char *glfwGetJoystickGUID(int jid) {
    return jid == 2 ? plugged_guid : NULL;
}
const char *glfwGetJoystickName(int jid) {
    return jid == 2 ? "Rare Pad" : NULL;
}

const float *glfwGetJoystickAxes(int jid, int *count) {
    *count = jid == 2 ? 4 : 0;
    return NULL;
}

const unsigned char *glfwGetJoystickButtons(int jid, int *count) {
    *count = jid == 2 ? 12 : 0;
    return NULL;
}

int glfwUpdateGamepadMappings(const char *string) {
    buffer_append_text(&given_mapping, string);
    return true;
}

int glfwGetGamepadState(int jid, GLFWgamepadstate *state) {
    *state = (GLFWgamepadstate){.axes = {0, 0, 0, 0, -1, -1}};
    return glfwJoystickIsGamepad(jid);
}

// Three polls must give just one event, whose text goes into `text`.
static WindowEventType plug_in(const char *guid, Failure *text) {
    plugged_guid = guid;
    buffer_clear(&given_mapping);
    Gamepads gamepads = {0};
    InputQueue queue = {0};
    for (int i = 0; i < 3; i++) gamepads_poll(&gamepads, &queue);

    assert_int_equal(queue.events.count, 1);
    WindowEvent event = queue.events.items[0];
    if (event.path) failure_set(text, "%s", event.path);
    input_queue_free(&queue);
    return event.type;
}

static void an_unknown_pad_is_named_once(void **state) {
    (void)state;
    Failure text;
    assert_int_equal(plug_in(GUID, &text), WINDOW_WARNING);
    assert_non_null(strstr(text.message, "Rare Pad"));
    assert_non_null(strstr(text.message, GUID));
}

static void the_users_mapping_is_found_despite_a_checksum(void **state) {
    (void)state;
    setenv("SDL_GAMECONTROLLERCONFIG", "junk\r\n0300F617ADDE0000EFBE000011010000,Mine,a:b3,\r\n",
           true);
    assert_int_equal(plug_in(GUID, NULL), WINDOW_PAD_ADDED);
    assert_string_equal(given_mapping.data, GUID ",Mine,a:b3,");
    unsetenv("SDL_GAMECONTROLLERCONFIG");
}

static void the_same_version_is_preferred_to_another(void **state) {
    (void)state;
    static const char TABLE[] = GUID ",Same,\n03000000adde0000efbe000022020000,Other,";
    Buffer line = {0};
    assert_true(pad_mappings_find(TABLE, GUID, &line));
    assert_string_equal(line.data, GUID ",Same,");
    assert_true(pad_mappings_find(TABLE, "03000000adde0000efbe000033030000", &line));
    assert_string_equal(line.data, "03000000adde0000efbe000033030000,Other,");
    assert_false(pad_mappings_find(TABLE, "05000000adde0000efbe000011010000", &line));
    buffer_free(&line);
}

static void a_pad_in_sdls_table_works(void **state) {
    (void)state;
    if (embedded_pad_mappings->size == 0) skip();
    // Sony's DualSense, by its USB vendor and product: 054c and 0ce6.
    assert_int_equal(plug_in("030000004c050000e60c000011810000", NULL), WINDOW_PAD_ADDED);
    assert_non_null(strstr(given_mapping.data, "PS5"));
}

int main(void) {
    unsetenv("SDL_GAMECONTROLLERCONFIG");
    unsetenv("SDL_GAMECONTROLLERCONFIG_FILE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_pad_is_named_once),
        cmocka_unit_test(the_users_mapping_is_found_despite_a_checksum),
        cmocka_unit_test(the_same_version_is_preferred_to_another),
        cmocka_unit_test(a_pad_in_sdls_table_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
