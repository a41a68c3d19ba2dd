// Maps that are files. The heap remembers which version of each the scene has, as it does for other
// assets, and a plan points to that.
#include "maps/library.h"
#include "sim/bind/check.h"
#include "sim/entities/kind.h"
#include "sim/game/notes.h"
#include "sim/maps/plan.h"

#include <string.h>

typedef struct MapFile {
    const MapVersion *version; // the last that was sound
    const MapVersion *seen;    // the last of all, so that a failure is mentioned once
    char names[];              // its path and then its level, each with a NUL
} MapFile;

static const MapVersion *open_version(Sim *sim, const char *path, const char *level) {
    return map_library_open(sim->maps, path, level, sim->game->revision);
}

static const MapFile *push_file(lua_State *lua, const char *path, const char *level) {
    const char *key = lua_pushfstring(lua, "%s\n%s", path, level);
    if (slot_get(lua, SLOT_MAP_FILES, key) == LUA_TNIL) {
        const MapVersion *version = open_version(sim_of(lua), path, level);
        if (!version->data) script_raise(lua, "%s", version->failure.message);

        size_t size = strlen(key) + 1;
        MapFile *file = lua_newuserdatauv(lua, sizeof *file + size, 0);
        file->version = file->seen = version;
        memcpy(file->names, key, size);
        file->names[strlen(path)] = '\0';
        lua_copy(lua, -1, -2);
        slot_set(lua, SLOT_MAP_FILES, key);
    }
    lua_remove(lua, -2);
    return lua_touserdata(lua, -1);
}

// `name` is on top of the stack, and is popped.
static void add_role(lua_State *lua, int names, const char *option, unsigned role) {
    if (lua_type(lua, -1) != LUA_TSTRING && !lua_isinteger(lua, -1))
        check_fail_value(lua, -1, option, "a name, a tile's number, or a list of those");
    lua_pushvalue(lua, -1);
    lua_rawget(lua, names);
    lua_Integer roles = lua_tointeger(lua, -1) | role;
    lua_pop(lua, 1);
    lua_pushinteger(lua, roles);
    lua_rawset(lua, names);
}

static void push_names(lua_State *lua, int options) {
    static const struct {
        const char *option;
        unsigned role;
    } ROLES[] = {{"solid", ROLE_SOLID},
                 {"one_way", ROLE_ONE_WAY},
                 {"front", ROLE_FRONT},
                 {"hidden", ROLE_HIDDEN}};

    lua_newtable(lua);
    int names = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(ROLES); i++, lua_settop(lua, names)) {
        if (!check_option(lua, options, ROLES[i].option)) continue;
        if (!lua_istable(lua, -1)) {
            add_role(lua, names, ROLES[i].option, ROLES[i].role);
            continue;
        }
        for (lua_pushnil(lua); lua_next(lua, names + 1);)
            add_role(lua, names, ROLES[i].option, ROLES[i].role);
    }
}

static void push_kinds(lua_State *lua, int options) {
    lua_newtable(lua);
    int kinds = lua_gettop(lua);
    if (!check_option(lua, options, "spawn")) return;

    check_table(lua, -1, "spawn");
    for (lua_pushnil(lua); lua_next(lua, kinds + 1);) {
        const char *class = check_string(lua, -2, "a class in spawn");
        if (!kind_test(lua, -1)) check_fail_value(lua, -1, "what a class spawns", "a kind");
        lua_setfield(lua, kinds, class);
    }
    lua_settop(lua, kinds);
}

static uint8_t roles_of(lua_State *lua, int names, const char *name) {
    if (!name || !name[0]) return 0;
    lua_getfield(lua, names, name);
    uint8_t roles = (uint8_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return roles;
}

static void assign_roles(lua_State *lua, MapPlan *plan, int names, int kinds) {
    const MapData *data = plan->data;
    for (uint32_t i = 0; i < data->layer_count; i++) {
        const MapLayer *layer = &data->layers[i];
        plan->roles[i] = roles_of(lua, names, layer->name) |
                         (layer->parent == MAP_NONE ? 0 : plan->roles[layer->parent]);
    }

    for (uint32_t i = 0; i < data->tile_count; i++, lua_pop(lua, 1)) {
        const MapTile *tile = &data->tiles[i];
        lua_rawgeti(lua, names, tile->id);
        uint8_t by_number = (uint8_t)lua_tointeger(lua, -1);
        plan->roles[plan_tile_place(data, tile)] =
            by_number | roles_of(lua, names, tile->name) | roles_of(lua, names, tile->group);
    }

    // In LDtk a number is an IntGrid's value, and not also a tile of a tileset.
    for (uint32_t i = 0; i < data->layer_count; i++) {
        const MapLayer *layer = &data->layers[i];
        if (layer->has_own_sheet)
            memset(plan->roles + data->layer_count + layer->first_tile, 0, layer->tile_count);
    }

    for (uint32_t i = 0; i < data->object_count; i++, lua_pop(lua, 1)) {
        const char *class = data->objects[i].class;
        bool spawns = lua_getfield(lua, kinds, class) != LUA_TNIL;
        plan->roles[plan_object_place(data, i)] =
            roles_of(lua, names, class) | (spawns ? ROLE_SPAWNED : 0);
    }
}

// Returns whether it is the very word.
static bool offer(Suggestion *suggestion, const char *name) {
    if (!name || !name[0]) return false;
    if (strcmp(name, suggestion->word) == 0) return true;
    suggest_offer(suggestion, name);
    return false;
}

static bool has_name(const MapData *data, Suggestion *suggestion) {
    for (uint32_t i = 0; i < data->layer_count; i++)
        if (offer(suggestion, data->layers[i].name)) return true;
    for (uint32_t i = 0; i < data->tile_count; i++)
        if (offer(suggestion, data->tiles[i].name) || offer(suggestion, data->tiles[i].group))
            return true;
    for (uint32_t i = 0; i < data->object_count; i++)
        if (offer(suggestion, data->objects[i].class)) return true;
    return false;
}

// Whether every name in the table at `names` is that of something in the file.
static bool check_names(lua_State *lua, int names, const MapFile *file, Failure *failure) {
    int top = lua_gettop(lua);
    bool is_known = true;
    lua_Integer count = script_push_keys(lua, names);
    for (lua_Integer i = 1; is_known && i <= count; i++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, top + 1, i) != LUA_TSTRING) continue;

        Suggestion suggestion = suggest_begin(lua_tostring(lua, -1));
        is_known = has_name(file->version->data, &suggestion);
        const char *hint = !is_known && suggestion.best ? suggestion.best : "";
        if (!is_known)
            failure_set(failure, "%s has no layer, IntGrid value or class called '%s'%s%s%s",
                        file->names, suggestion.word, hint[0] ? "; did you mean '" : "", hint,
                        hint[0] ? "'?" : "");
    }
    lua_settop(lua, top);
    return is_known;
}

// Stack: file, names, kinds, plan. Only the plan is left.
static void finish_plan(lua_State *lua, MapPlan *plan) {
    int first = lua_gettop(lua) - 3;
    assign_roles(lua, plan, first + 1, first + 2);
    lua_insert(lua, first);
    lua_setiuservalue(lua, first, PLAN_KINDS);
    lua_setiuservalue(lua, first, PLAN_NAMES);
    lua_setiuservalue(lua, first, PLAN_DATA);
}

void plan_push_file(lua_State *lua, int path, int options) {
    static const char *const OPTIONS[] = {"solid",     "one_way",    "spawn", "level",
                                          "front",     "hidden",     "pos",   "z",
                                          "pixel_art", "background", NULL};
    if (!check_options(lua, options, OPTIONS)) {
        lua_newtable(lua);
        lua_replace(lua, options);
    }

    const char *name = check_string(lua, path, "the file's name");
    const char *level = check_option(lua, options, "level") ? check_string(lua, -1, "level") : "";
    const MapFile *file = push_file(lua, name, level);
    push_names(lua, options);
    Failure failure;
    if (!check_names(lua, lua_gettop(lua), file, &failure))
        script_raise(lua, "%s", failure.message);

    push_kinds(lua, options);
    finish_plan(lua, plan_push(lua, file->version->data, options));
}

bool plan_push_successor(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    const MapPlan *old = lua_touserdata(lua, index);
    if (old->text_key) return false;

    lua_getiuservalue(lua, index, PLAN_DATA);
    lua_getiuservalue(lua, index, PLAN_NAMES);
    const MapFile *file = lua_touserdata(lua, top + 1);
    if (file->version->data == old->data) {
        lua_settop(lua, top);
        return false;
    }

    Failure failure;
    if (!check_names(lua, top + 2, file, &failure))
        game_note(sim_of(lua), NOTE_WARNING, "%s", failure.message);
    lua_getiuservalue(lua, index, PLAN_KINDS);
    MapPlan wanted = *old;
    wanted.data = file->version->data;
    finish_plan(lua, plan_push_copy(lua, &wanted));
    return true;
}

const char *plan_path(lua_State *lua, int index) {
    if (((const MapPlan *)lua_touserdata(lua, index))->text_key) return NULL;

    lua_getiuservalue(lua, index, PLAN_DATA);
    const MapFile *file = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return file->names;
}

static void update_file(Sim *sim, MapFile *file) {
    const char *path = file->names;
    const MapVersion *version = open_version(sim, path, path + strlen(path) + 1);
    if (version == file->seen) return;

    file->seen = version;
    if (version->data) {
        file->version = version;
        game_note(sim, NOTE_CHANGE, "%s is reloaded", path);
    } else {
        game_note(sim, NOTE_WARNING, "%s; the old map stays", version->failure.message);
    }
}

void plan_update_files(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    slot_push(lua, SLOT_MAP_FILES);
    int files = lua_gettop(lua);
    lua_Integer count = script_push_keys(lua, files);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, files + 1, i);
        lua_rawget(lua, files);
        update_file(sim_of(lua), lua_touserdata(lua, -1));
    }
    lua_pop(lua, 2);
    script_serial_rewind(lua, mark);
}
