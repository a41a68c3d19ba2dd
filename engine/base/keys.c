// The names of keys and axes, from the lists in keys.h.
#include "base/keys.h"

#include <string.h>

#define KEY_NAME(id, name) [KEY_##id] = (name),
#define AXIS_NAME(id, name) [AXIS_##id] = (name),

static const char *const KEY_NAMES[KEY_LIMIT] = {KEY_LIST(KEY_NAME) MOUSE_LIST(KEY_NAME)
                                                     PAD_BUTTON_LIST(KEY_NAME)};
static const char *const AXIS_NAMES[AXIS_COUNT] = {AXIS_LIST(AXIS_NAME)};

const char *key_name(Key key) {
    return (unsigned)key < KEY_LIMIT ? KEY_NAMES[key] : NULL;
}

const char *axis_name(Axis axis) {
    return (unsigned)axis < AXIS_COUNT ? AXIS_NAMES[axis] : NULL;
}

Key key_find(const char *name) {
    for (int key = 0; key < KEY_LIMIT; key++)
        if (KEY_NAMES[key] && strcmp(KEY_NAMES[key], name) == 0) return (Key)key;
    return KEY_NONE;
}
