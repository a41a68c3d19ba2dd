// Pads that GLFW's table lacks. The functions here stand in for GLFW's, and refuse the mappings
// that it refuses.
#include "base/failure.h"
#include "platform/gamepads.h"
#include "platform/pad_mappings.h"
#include "unit.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

#define GUID "03000000adde0000efbe000011010000"
#define OTHER_VERSION "03000000adde0000efbe000022020000"

static const Joystick RARE_PAD = {GUID, .axes = 6, .buttons = 12, .hats = 1};

typedef struct FakeGlfw {
    Joystick joysticks[2];
    bool is_in_glfws_table;
    Buffer mapping;
    float triggers[2];
} FakeGlfw;

// GLFW's functions take no context.
static FakeGlfw glfw; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

int glfwJoystickPresent(int jid) {
    return jid < 2 && glfw.joysticks[jid].guid;
}
const char *glfwGetJoystickGUID(int jid) {
    return glfw.joysticks[jid].guid;
}
const char *glfwGetJoystickName(int jid) {
    return glfwJoystickPresent(jid) ? "Rare Pad" : NULL;
}

const float *glfwGetJoystickAxes(int jid, int *count) {
    *count = glfw.joysticks[jid].axes;
    return NULL;
}

const unsigned char *glfwGetJoystickButtons(int jid, int *count) {
    *count = glfw.joysticks[jid].buttons + 4 * glfw.joysticks[jid].hats;
    return NULL;
}

const unsigned char *glfwGetJoystickHats(int jid, int *count) {
    *count = glfw.joysticks[jid].hats;
    return NULL;
}

int glfwUpdateGamepadMappings(const char *string) {
    if (strstr(string, ",+") || strstr(string, ",-")) return true;
    buffer_clear(&glfw.mapping);
    buffer_append_text(&glfw.mapping, string);
    return true;
}

// Every input of the mapping must exist.
int glfwJoystickIsGamepad(int jid) {
    if (!glfwJoystickPresent(jid)) return false;
    const Joystick *joystick = &glfw.joysticks[jid];
    for (const char *at = buffer_text(&glfw.mapping); (at = strchr(at, ':'));) {
        at += strspn(at, ":+-");
        int count = *at == 'a' ? joystick->axes : *at == 'b' ? joystick->buttons : joystick->hats;
        if (strtol(at + 1, NULL, 10) >= count) return false;
    }
    return glfw.is_in_glfws_table || glfw.mapping.size > 0;
}

int glfwGetGamepadState(int jid, GLFWgamepadstate *state) {
    *state = (GLFWgamepadstate){.axes = {0, 0, 0, 0, glfw.triggers[0], glfw.triggers[1]}};
    return glfwJoystickIsGamepad(jid);
}

static int unplug_all(void **state) {
    (void)state;
    buffer_free(&glfw.mapping);
    glfw = (FakeGlfw){.triggers = {-1, -1}};
    unsetenv("SDL_GAMECONTROLLERCONFIG");
    unsetenv("SDL_GAMECONTROLLERCONFIG_FILE");
    return 0;
}

// Three polls must give just one event, whose text goes into `text`.
static WindowEventType plug_in(Joystick joystick, Failure *text) {
    glfw.joysticks[1] = joystick;
    Gamepads gamepads = {0};
    InputQueue queue = {0};
    for (int i = 0; i < 3; i++) gamepads_poll(&gamepads, &queue);

    assert_int_equal(queue.events.count, 1);
    WindowEvent event = queue.events.items[0];
    if (event.path && text) failure_set(text, "%s", event.path);
    input_queue_free(&queue);
    return event.type;
}

// `bindings` is NULL if there must be no mapping.
static void expect_mapping(const char *table, Joystick joystick, PadMatch match,
                           const char *bindings) {
    Buffer line = {0};
    assert_int_equal(pad_mappings_find(table, &joystick, match, &line), bindings != NULL);
    if (bindings) {
        assert_memory_equal(line.data, joystick.guid, strlen(GUID));
        assert_string_equal(line.data + strlen(GUID ",Gamepad,"), bindings);
    }
    buffer_free(&line);
}

static void an_unknown_pad_is_named_once(void **state) {
    (void)state;
    Failure text;
    assert_int_equal(plug_in(RARE_PAD, &text), WINDOW_WARNING);
    assert_contains(text.message, "Rare Pad");
    assert_contains(text.message, GUID);
}

static void the_users_mapping_is_found_despite_a_checksum(void **state) {
    (void)state;
    glfw.is_in_glfws_table = true;
    setenv("SDL_GAMECONTROLLERCONFIG",
           "junk\r\n0300F617ADDE0000EFBE000011010000,Mine,crc:a7f6,a:b3,\r\n", true);
    assert_int_equal(plug_in(RARE_PAD, NULL), WINDOW_PAD_ADDED);
    assert_string_equal(glfw.mapping.data, GUID ",Gamepad,a:b3,");
}

static void a_file_of_mappings_that_cannot_be_read_is_named(void **state) {
    (void)state;
    setenv("SDL_GAMECONTROLLERCONFIG_FILE", TEST_FOLDER "/missing.txt", true);
    Failure text;
    assert_int_equal(plug_in((Joystick){GUID}, &text), WINDOW_WARNING);
    assert_contains(text.message, "missing.txt");
}

static void another_version_is_the_last_resort(void **state) {
    (void)state;
    setenv("SDL_GAMECONTROLLERCONFIG", OTHER_VERSION ",Other,a:b1,", true);
    glfw.is_in_glfws_table = true;
    assert_int_equal(plug_in(RARE_PAD, NULL), WINDOW_PAD_ADDED);
    assert_int_equal(glfw.mapping.size, 0);

    glfw.is_in_glfws_table = false;
    assert_int_equal(plug_in(RARE_PAD, NULL), WINDOW_PAD_ADDED);
    assert_string_equal(glfw.mapping.data, GUID ",Gamepad,a:b1,");
}

static void another_bus_system_or_name_is_another_pad(void **state) {
    (void)state;
    expect_mapping("05000000adde0000efbe000011010000,Bluetooth,a:b1,", RARE_PAD, PAD_ANY_VERSION,
                   NULL);
    expect_mapping(GUID ",Here,a:b1,platform:Linux,\n" GUID ",There,a:b2,platform:Mac OS X,",
                   RARE_PAD, PAD_SAME_VERSION, "a:b1,");

    // "Wireless Co" and "Wireless Ga".
    Joystick nameless = {"05000000576972656c65737320436f00", .buttons = 4};
    expect_mapping("05000000576972656c65737320476100,G,a:b1,", nameless, PAD_ANY_VERSION, NULL);
}

static void what_glfw_would_refuse_or_misread_is_rewritten(void **state) {
    (void)state;
    expect_mapping(GUID ",Home is a key,a:b0,b:b11,guide:b12,dpup:h0.1,leftx:a5~", RARE_PAD,
                   PAD_SAME_VERSION, "a:b0,b:b11,dpup:h0.1,leftx:a5~,");
    expect_mapping(GUID ",Halves,a:b0,-leftx:h0.8,+lefty:h0.4,+rightx:b9,", RARE_PAD,
                   PAD_SAME_VERSION, "a:b0,dpleft:h0.8,dpdown:h0.4,");
    expect_mapping(GUID ",One axis,lefttrigger:+a2,righttrigger:-a2,dpup:-a1,", RARE_PAD,
                   PAD_SAME_VERSION, "lefttrigger:+a2,righttrigger:-a2~,dpup:-a1,");
    expect_mapping("\xEF\xBB\xBF" GUID ",From Notepad, A:b0, b: b1, leftX:a0 ~\r\n", RARE_PAD,
                   PAD_SAME_VERSION, "a:b0,b:b1,leftx:a0~,");
    expect_mapping(GUID ",Nothing,,:,a:,b:x,platform:Linux", RARE_PAD, PAD_SAME_VERSION, NULL);
    expect_mapping(GUID ",", RARE_PAD, PAD_SAME_VERSION, NULL);
}

// The counts of inputs in the rest are those of Linux's hid-playstation and hid-steam.
static void a_pad_in_sdls_table_works_and_its_touchpad_is_no_player(void **state) {
    (void)state;
    if (!strstr(embedded_pad_mappings->data, "PS5")) skip();
    const char *dualsense = "030000004c050000e60c000011810000";
    glfw.joysticks[0] = (Joystick){dualsense, .axes = 6, .buttons = 4};
    Joystick pad = {dualsense, .axes = 6, .buttons = 13, .hats = 1};
    assert_int_equal(plug_in(pad, NULL), WINDOW_PAD_ADDED);
    assert_true(glfwJoystickIsGamepad(1));
    assert_contains(glfw.mapping.data, "dpup:h0.1");
}

static void the_steam_deck_works(void **state) {
    (void)state;
    Joystick deck = {"03000000de2800000512000010010000", .axes = 4, .buttons = 24, .hats = 3};
    assert_int_equal(plug_in(deck, NULL), WINDOW_PAD_ADDED);
    assert_contains(glfw.mapping.data, ",a:b3,");
    assert_contains(glfw.mapping.data, "righttrigger:");
}

static void a_trigger_that_the_pad_lacks_is_at_rest(void **state) {
    (void)state;
    glfw = (FakeGlfw){.joysticks = {RARE_PAD}, .is_in_glfws_table = true, .triggers = {0, -1}};
    Gamepads gamepads = {0};
    InputQueue queue = {0};
    gamepads_poll(&gamepads, &queue);
    glfw.triggers[1] = 0;
    gamepads_poll(&gamepads, &queue);

    assert_near(queue.pads[0].axes[AXIS_LEFT_TRIGGER], 0, 0);
    assert_near(queue.pads[0].axes[AXIS_RIGHT_TRIGGER], 0.5, 0);
    input_queue_free(&queue);
}

#define PAD_TEST(name) cmocka_unit_test_setup(name, unplug_all)

int main(void) {
    const struct CMUnitTest tests[] = {
        PAD_TEST(an_unknown_pad_is_named_once),
        PAD_TEST(the_users_mapping_is_found_despite_a_checksum),
        PAD_TEST(a_file_of_mappings_that_cannot_be_read_is_named),
        PAD_TEST(another_version_is_the_last_resort),
        PAD_TEST(another_bus_system_or_name_is_another_pad),
        PAD_TEST(what_glfw_would_refuse_or_misread_is_rewritten),
        PAD_TEST(a_pad_in_sdls_table_works_and_its_touchpad_is_no_player),
        PAD_TEST(the_steam_deck_works),
        PAD_TEST(a_trigger_that_the_pad_lacks_is_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, unplug_all);
}
