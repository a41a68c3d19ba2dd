// The engine's keys are named as GLFW's are, so the table is made from the list in base/keys.h.
#include "platform/glfw_keys.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

Key key_from_glfw(int code) {
#define FROM_GLFW(id, name) [GLFW_KEY_##id] = KEY_##id,
    static const Key keys[GLFW_KEY_LAST + 1] = {KEY_LIST(FROM_GLFW)};
#undef FROM_GLFW
    return code >= 0 && code <= GLFW_KEY_LAST ? keys[code] : KEY_NONE;
}

Key key_from_glfw_button(int button) {
    return button >= 0 && button <= GLFW_MOUSE_BUTTON_MIDDLE ? (Key)(KEY_MOUSE1 + button)
                                                             : KEY_NONE;
}
