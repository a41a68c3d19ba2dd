#include "sim/game/settings.h"

#include "script/inspect.h"
#include "sim/bind/check.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"

#include <stdio.h>
#include <string.h>

#define AT(member) offsetof(Settings, member)

const Field CONFIG_FIELDS[] = {
    {"title", FIELD_TEXT, AT(config.title), 0, SIM_TITLE_LIMIT},
    {"id", FIELD_TEXT, AT(config.id), 1, SIM_ID_LIMIT},
    {"api", FIELD_INTEGER, AT(api), 1, API_LATEST},
    {"width", FIELD_INTEGER, AT(config.width), 1, 8192},
    {"height", FIELD_INTEGER, AT(config.height), 1, 8192},
    {"tick_rate", FIELD_INTEGER, AT(config.tick_rate), 1, 1000},
    {"background", FIELD_COLOR, AT(background)},
    {"pixel_art", FIELD_BOOLEAN, AT(config.pixel_art)},
    {"page_buttons", FIELD_BOOLEAN, AT(config.page_buttons)},
    {0},
};

const Field SCENE_FIELDS[] = {
    {"fullscreen", FIELD_BOOLEAN, AT(config.fullscreen)},
    {0},
};

const Field WORLD_FIELDS[] = {
    {"gravity", FIELD_VEC, AT(world.gravity), 0, PHYSICS_MAX_NUMBER},
    {"G", FIELD_NUMBER, AT(world.gravitational_constant), SIGNED(PHYSICS_MAX_NUMBER)},
    {"softening", FIELD_NUMBER, AT(world.softening), 0, PHYSICS_MAX_NUMBER},
    {"substeps", FIELD_INTEGER, AT(world.substeps), 1, PHYSICS_MAX_SUBSTEPS},
    {"sleep", FIELD_BOOLEAN, AT(world.sleep)},
    {"time_scale", FIELD_NUMBER, AT(time_scale), 0, 100},
    {"paused", FIELD_BOOLEAN, AT(paused), .since = 2},
    {0},
};

const Field CAMERA_FIELDS[] = {
    {"pos", FIELD_VEC, AT(camera.pos), 0, CHECK_LIMIT},
    {"zoom", FIELD_NUMBER, AT(camera.zoom), 1e-6, 1e6},
    {"angle", FIELD_NUMBER, AT(camera.angle), SIGNED(CHECK_LIMIT)},
    {"controls", FIELD_BOOLEAN, AT(camera_controls)},
    {"bounds", FIELD_AREA, AT(camera_bounds), .since = 2},
    {0},
};

const Field INPUT_FIELDS[] = {
    {"dead_zone", FIELD_NUMBER, AT(dead_zone), 0, 0.95},
    {"cursor", FIELD_BOOLEAN, AT(config.cursor)},
    {0},
};

const Field AUDIO_FIELDS[] = {
    {"volume", FIELD_NUMBER, AT(volume), 0, VOICE_LOUDEST},
    {0},
};

Settings settings_defaults(const char *id) {
    Settings settings = {
        .config =
            {.width = 1280, .height = 720, .tick_rate = 60, .cursor = true, .page_buttons = true},
        .background = COLOR_BACKGROUND,
        .api = 1,
        .world = physics_default_settings(),
        .time_scale = 1,
        .camera = {.pos = {640, 360}, .zoom = 1},
        .dead_zone = 0.2,
        .volume = 1,
    };
    snprintf(settings.config.id, sizeof settings.config.id, "%s", id);
    return settings;
}

Action *settings_action(const Settings *settings, const char *name) {
    for (int i = 0; i < ACTION_LIMIT; i++)
        if (strcmp(settings->actions[i].name, name) == 0) return (Action *)&settings->actions[i];
    return NULL;
}

TouchRole settings_touch_control(const Settings *settings, const char *name) {
    for (int i = TOUCH_CONTROL_LIMIT - 1; name[0] && i >= 0; i--)
        if (strcmp(settings->touch[i].name, name) == 0) return (TouchRole)i;
    return TOUCH_FREE;
}

static void merge_actions(Settings *target, const Settings *before, const Settings *after) {
    // Actions that the edit deleted.
    for (int i = 0; i < ACTION_LIMIT; i++) {
        const char *name = before->actions[i].name;
        if (!name[0] || settings_action(after, name)) continue;

        Action *live = settings_action(target, name);
        if (live) *live = (Action){0};
    }

    // Actions that it added or changed.
    for (int i = 0; i < ACTION_LIMIT; i++) {
        const Action *action = &after->actions[i];
        const Action *old = settings_action(before, action->name);
        if (!action->name[0] || (old && memcmp(old, action, sizeof *action) == 0)) continue;
        Action *live = settings_action(target, action->name);
        if (!live) live = settings_action(target, "");
        if (live) *live = *action;
    }
}

static void report_change(lua_State *lua, const char *module, const Field *field,
                          const Settings *before, const Settings *after) {
    Sim *sim = sim_of(lua);
    field_push(lua, field, before);
    field_push(lua, field, after);

    buffer_clear(&sim->scratch);
    script_describe(lua, -2, 0, 40, &sim->scratch);
    buffer_append_text(&sim->scratch, " -> ");
    script_describe(lua, -1, 0, 40, &sim->scratch);
    lua_pop(lua, 2);

    game_note(sim, NOTE_CHANGE, "%s%s %s", module, field->name, sim->scratch.data);
}

void settings_merge(lua_State *lua, Settings *target, const Settings *before, const Settings *after,
                    bool report) {
    static const struct {
        const char *prefix;
        const Field *fields;
    } GROUPS[] = {{"", CONFIG_FIELDS},        {"scene.", SCENE_FIELDS}, {"world.", WORLD_FIELDS},
                  {"camera.", CAMERA_FIELDS}, {"input.", INPUT_FIELDS}, {"audio.", AUDIO_FIELDS}};

    for (size_t group = 0; group < COUNT_OF(GROUPS); group++) {
        for (const Field *field = GROUPS[group].fields; field->name; field++) {
            const char *value = (const char *)after + field->offset;
            if (memcmp((const char *)before + field->offset, value, field_size(field)) == 0)
                continue;
            memcpy((char *)target + field->offset, value, field_size(field));
            if (report) report_change(lua, GROUPS[group].prefix, field, before, after);
        }
    }

    merge_actions(target, before, after);
    if (memcmp(before->touch, after->touch, sizeof after->touch) != 0)
        memcpy(target->touch, after->touch, sizeof after->touch);
}
