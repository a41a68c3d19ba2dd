// What a scene can set at its top level without creating anything: scene.config, the world's and
// the camera's fields, and input.bind. It is one plain struct, so that a reload can run the top
// level against fresh defaults and then merge by the rule for every value: one that was edited
// takes effect, and one that was left alone keeps its live state.
#pragma once

#include "draw/camera.h"
#include "draw/color.h"
#include "physics/physics.h"
#include "sim/bind/field.h"
#include "sim/input.h"
#include "sim/sim.h"

#include <lauxlib.h>

// The highest `api` that scene.config takes.
enum { API_LATEST = 2 };

enum { ACTION_LIMIT = 64, ACTION_NAME_SIZE = 32, ACTION_KEY_LIMIT = 16 };

typedef struct Action {
    char name[ACTION_NAME_SIZE];    // empty for a free entry
    uint8_t keys[ACTION_KEY_LIMIT]; // then zeros
} Action;

// An on-screen stick or button.
typedef struct TouchControl {
    char name[ACTION_NAME_SIZE]; // of a button's action or key; empty if there is no such control
    char label[ACTION_NAME_SIZE];
    uint8_t key; // if the name is a key's
    bool is_left;
} TouchControl;

typedef struct Settings {
    SimConfig config;
    Color background;
    int api;
    WorldSettings world;
    double time_scale;
    bool paused;
    Camera camera;
    Area camera_bounds;
    bool camera_controls;
    double dead_zone;
    double volume;
    Action actions[ACTION_LIMIT];
    TouchControl touch[TOUCH_CONTROL_LIMIT]; // by TouchRole
} Settings;

extern const Field CONFIG_FIELDS[], SCENE_FIELDS[], WORLD_FIELDS[], CAMERA_FIELDS[], INPUT_FIELDS[],
    AUDIO_FIELDS[];

Settings settings_defaults(const char *id);
// Gives `target` whatever differs between `before` and `after`; with `report`, noting each change.
void settings_merge(lua_State *lua, Settings *target, const Settings *before, const Settings *after,
                    bool report);
// The action of that name, or NULL. An empty name finds a free entry.
Action *settings_action(const Settings *settings, const char *name);
// The control of that name, or TOUCH_FREE. A button comes before a stick.
TouchRole settings_touch_control(const Settings *settings, const char *name);
