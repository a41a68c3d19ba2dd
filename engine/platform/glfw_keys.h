// GLFW's key codes, as the engine's.
#pragma once

#include "base/keys.h"

// KEY_NONE for a key that the engine has no name for, GLFW's "unknown" (-1) among them.
Key key_from_glfw(int code);
Key key_from_glfw_button(int button);
