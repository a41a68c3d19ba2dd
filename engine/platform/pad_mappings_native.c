// A GUID is eight fields of four hex digits: the bus, a checksum of the name that GLFW leaves zero,
// the vendor, zero, the product, zero, the version, and the driver. A device that does not say its
// vendor has the start of its name after the checksum.
//
// A binding is "control:input". The input is a button (b3), a hat's direction (h0.4) or an axis:
// whole (a2), half (+a2, -a2) or inverted (a2~).
#include "platform/pad_mappings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { GUID_LENGTH = 32, CHECKSUM_AT = 4, VENDOR_AT = 8, PRODUCT_AT = 16, VERSION_AT = 24 };

static bool has_vendor_and_product(const char *guid) {
    return strncmp(guid + VENDOR_AT + 4, "0000", 4) == 0 &&
           strncmp(guid + PRODUCT_AT + 4, "0000", 4) == 0;
}

// Whether all is the same up to `end`, but for the checksum.
static bool agrees(const char *line, const char *guid, size_t end) {
    return strncasecmp(line, guid, CHECKSUM_AT) == 0 &&
           strncasecmp(line + VENDOR_AT, guid + VENDOR_AT, end - VENDOR_AT) == 0;
}

// One file may serve several systems, which number a pad's inputs differently under one GUID.
static bool is_for_this_system(const char *line) {
    return !strstr(line, ",platform:") || strstr(line, ",platform:" ORRERY_PAD_PLATFORM);
}

// How many inputs of that kind the joystick has, or -1 if this is no input, as in "platform:Linux".
static int count_of_kind(const char *input, const Joystick *joystick) {
    if (!input[0] || input[1] < '0' || input[1] > '9') return -1;
    if (input[0] == 'a') return joystick->axes;
    if (input[0] == 'b') return joystick->buttons;
    return input[0] == 'h' ? joystick->hats : -1;
}

// GLFW refuses a whole line that binds half of a stick. On such pads the left "stick" is a d-pad.
// NULL if the binding has to go.
static const char *control_for_glfw(const char *control, const char *line) {
    static const char *const HALVES[][2] = {
        {"-leftx", "dpleft"}, {"+leftx", "dpright"}, {"-lefty", "dpup"}, {"+lefty", "dpdown"}};
    if (control[0] != '+' && control[0] != '-') return control;

    for (size_t i = 0; i < COUNT_OF(HALVES); i++)
        if (strcmp(control, HALVES[i][0]) == 0 && !strstr(line, ",dpup:")) return HALVES[i][1];
    return NULL;
}

static void append_binding(Buffer *mapping, const char *control, const char *input) {
    // SDL runs an axis's negative half from 0 to -1, and GLFW from -1 to 0, which would leave a
    // trigger fully pressed at rest.
    bool is_backwards = input[0] == '-' && strstr(control, "trigger") != NULL;
    bool is_inverted = (strchr(input, '~') != NULL) != is_backwards;
    buffer_printf(mapping, "%s:%.*s%s,", control, (int)strcspn(input, "~"), input,
                  is_inverted ? "~" : "");
}

// SDL ignores spaces and case in bindings, and GLFW does not. The caller frees the copy.
static char *copy_normalized(const char *text) {
    char *copy = memory_copy_text(text), *end = copy;
    for (; *text; text++)
        if (*text != ' ') *end++ = (char)tolower((unsigned char)*text);
    *end = '\0';
    return copy;
}

// GLFW refuses a whole line if one input is missing, and it sees fewer than SDL: not the keyboard
// keys that Bluetooth pads send for Back and Home, for one. So those bindings are left out. If over
// a third are missing, this is the pad's touchpad or motion sensor, which has the pad's GUID.
static bool fit(const char *line, const Joystick *joystick, Buffer *mapping) {
    buffer_clear(mapping);
    buffer_printf(mapping, "%s,Gamepad,", joystick->guid);

    int kept = 0, missing = 0;
    char *fields = copy_normalized(line + GUID_LENGTH + 1);
    for (char *comma = strchr(fields, ','); comma;) {
        char *name = comma + 1;
        comma = strchr(name, ',');
        if (comma) *comma = '\0';
        char *input = strchr(name, ':');
        if (!input) continue;
        *input++ = '\0';

        const char *control = strcmp(name, "crc") == 0 ? NULL : control_for_glfw(name, line);
        const char *unsigned_input = input + strspn(input, "+-");
        int count = count_of_kind(unsigned_input, joystick);
        if (!control || count < 0) continue;

        if (strtol(unsigned_input + 1, NULL, 10) < count) {
            append_binding(mapping, control, input);
            kept++;
        } else {
            missing++;
        }
    }

    free(fields);
    return kept > 0 && kept >= 2 * missing;
}

bool pad_mappings_find(const char *table, const Joystick *joystick, PadMatch match,
                       Buffer *mapping) {
    const char *guid = joystick->guid;
    if (strlen(guid) != GUID_LENGTH) return false;
    size_t end =
        match == PAD_ANY_VERSION && has_vendor_and_product(guid) ? VERSION_AT : GUID_LENGTH;

    table += strspn(table, "\xEF\xBB\xBF"); // a byte order mark

    // Later lines override earlier ones.
    bool is_found = false;
    Buffer line = {0}, fitted = {0};
    for (size_t length; *table; table += length + strspn(table + length, "\r\n")) {
        length = strcspn(table, "\r\n");
        if (length <= GUID_LENGTH || table[GUID_LENGTH] != ',' || !agrees(table, guid, end))
            continue;

        buffer_clear(&line);
        buffer_append(&line, table, length);
        if (!is_for_this_system(line.data) || !fit(line.data, joystick, &fitted)) continue;
        buffer_clear(mapping);
        buffer_append_text(mapping, fitted.data);
        is_found = true;
    }

    buffer_free(&line);
    buffer_free(&fitted);
    return is_found;
}
