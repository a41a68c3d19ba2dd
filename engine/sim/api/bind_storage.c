// storage: save data. The scene sees the disk as it was when first asked, under what this run has
// saved since. Both rewind with the game, and the caller decides whether saves reach the disk.
#include "base/bytes.h"
#include "base/os/disk.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/game/notes.h"
#include "sim/game/run.h"
#include "sim/value.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// A file is this mark, a version, a hash of the rest, and one value. docs/formats.md has more.
static const char MARK[] = "ORRYSAVE";
enum {
    MARK_SIZE = sizeof MARK - 1,
    HASH_AT = MARK_SIZE + 4,
    HEADER_SIZE = HASH_AT + 8,
    VERSION = 1
};
enum { NAME_LIMIT = 64, PATH_SIZE = 3 * (SIM_ID_LIMIT + NAME_LIMIT) + 16, PENDING_LIMIT = 1000 };

// Anything but lower-case letters, digits, '_' and '-' is written as %XX, so that a name is safe as
// a file's, and two names never meet on a disk that ignores case.
static char *escape(char *out, const char *name) {
    for (; *name; name++) {
        bool plain = strchr("abcdefghijklmnopqrstuvwxyz0123456789_-", *name) != NULL;
        out += snprintf(out, 4, plain ? "%c" : "%%%02X", (unsigned char)*name);
    }
    return out;
}

static void check_path(lua_State *lua, char path[PATH_SIZE]) {
    const char *name = check_string(lua, 1, "the name");
    if (!name[0] || strlen(name) > NAME_LIMIT)
        script_raise(lua, "the name must be from 1 to %d bytes long", NAME_LIMIT);

    *path++ = '/';
    path = escape(path, game_of(lua)->settings.config.id);
    *path++ = '/';
    memcpy(escape(path, name), ".save", sizeof ".save");
}

static const FileVersion *find_on_disk(lua_State *lua, const char *path) {
    Sim *sim = sim_of(lua);
    const FileVersion *pinned = files_find(sim->options.files, path, 0);
    if (pinned) return pinned;

    Failure failure;
    Blob blob = {0};
    FileVersion version = {.path = path, .is_missing = true};
    if (sim->options.save_folder) {
        Buffer full = {0};
        buffer_printf(&full, "%s%s", sim->options.save_folder, path);
        if (disk_read(full.data, VALUE_SIZE_LIMIT + HEADER_SIZE + 16, &sim->scratch, &failure)) {
            blob = (Blob){.data = sim->scratch.data, .size = sim->scratch.size};
            version.blob = &blob;
        } else {
            version.is_missing = errno == ENOENT || errno == ENOTDIR;
            version.problem = strerror(errno);
        }
        buffer_free(&full);
    }

    if (!files_add_version(sim->options.files, &version, &failure))
        script_raise(lua, "%s", failure.message);
    return files_find(sim->options.files, path, 0);
}

static void write_header(char header[HEADER_SIZE], const char *value, size_t size) {
    memcpy(header, MARK, MARK_SIZE);
    bytes_store(header + MARK_SIZE, VERSION, 4);
    bytes_store(header + HASH_AT, hash_of(value, size), 8);
}

// Pushes the file's value and returns NULL, or pushes nothing and returns what is wrong with it.
static const char *push_value(lua_State *lua, const char *file, size_t size) {
    if (size < HEADER_SIZE) return "is damaged";

    const char *value = file + HEADER_SIZE;
    char expected[HEADER_SIZE];
    write_header(expected, value, size - HEADER_SIZE);
    if (memcmp(file, expected, MARK_SIZE) == 0 && memcmp(file, expected, HASH_AT) != 0)
        return "is from a newer Orrery";
    return memcmp(file, expected, HEADER_SIZE) == 0 && value_decode(lua, &value, file + size)
               ? NULL
               : "is damaged";
}

// Pushes the contents of the file as the scene sees it now, or false if there is none.
static void push_contents(lua_State *lua, const char *path) {
    if (slot_get(lua, SLOT_SAVED, path) != LUA_TNIL) return;
    lua_pop(lua, 1);

    const FileVersion *version = find_on_disk(lua, path);
    if (version->blob)
        lua_pushlstring(lua, version->blob->data, version->blob->size);
    else
        lua_pushboolean(lua, false);
    if (!version->blob && !version->is_missing)
        game_warn(lua, "cannot read the save file %s: %s", path + 1, version->problem);
}

static int storage_load(lua_State *lua) {
    char path[PATH_SIZE];
    check_path(lua, path);

    // A top level gets what it got the first time, or a reload would take a new save for an edit.
    bool at_top_level = sim_of(lua)->top_level_depth > 0;
    if (!at_top_level || slot_get(lua, SLOT_FIRST_LOAD, path) == LUA_TNIL) push_contents(lua, path);
    if (at_top_level) {
        lua_pushvalue(lua, -1);
        slot_set(lua, SLOT_FIRST_LOAD, path);
    }

    if (!lua_isstring(lua, -1)) {
        lua_pushnil(lua);
        return 1;
    }

    const char *problem = push_value(lua, lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1));
    if (problem) {
        game_warn(lua, "the save file %s %s, so it loads as nil; the file is kept", path + 1,
                  problem);
        lua_pushnil(lua);
    }
    return 1;
}

// Of several saves to one file that are waiting to be written, only the last matters.
static void request_write(lua_State *lua, const char *path, const char *data, size_t size) {
    Sim *sim = sim_of(lua);
    SimOutput *output = &sim->output;
    size_t waiting = size;
    SaveRequest *request = NULL;
    for (size_t i = sim->saves_before_run; i < output->saves.count; i++) {
        if (strcmp(output->saves.items[i].path, path + 1) == 0)
            request = &output->saves.items[i];
        else
            waiting += output->saves.items[i].contents.size;
    }
    if (output->saves.count - sim->saves_before_run >= PENDING_LIMIT ||
        waiting > (size_t)2 * VALUE_SIZE_LIMIT)
        script_stop(lua, "one tick may save at most %d names and %d MB", PENDING_LIMIT,
                    2 * VALUE_SIZE_LIMIT >> 20);
    if (!request) {
        request = ARRAY_PUSH(output->saves);
        *request = (SaveRequest){.path = memory_copy_text(path + 1)};
    }
    buffer_clear(&request->contents);
    buffer_append(&request->contents, data, size);
}

// A file that cannot be read may still be precious, so it is copied before it is first replaced.
static void keep_if_unreadable(lua_State *lua, const char *path) {
    const FileVersion *version =
        slot_get(lua, SLOT_SAVED, path) == LUA_TNIL ? find_on_disk(lua, path) : NULL;
    if (version && !version->blob && !version->is_missing)
        script_raise(lua, "the save file %s cannot be read, so it will not be replaced: %s",
                     path + 1, version->problem);
    const Blob *blob = version ? version->blob : NULL;
    if (!blob || blob->size == 0 || !push_value(lua, blob->data, blob->size)) return;
    char copy[PATH_SIZE + 32];
    snprintf(copy, sizeof copy, "%s.%08x.kept", path, (unsigned)hash_of(blob->data, blob->size));
    request_write(lua, copy, blob->data, blob->size);
    game_warn(lua, "the old save file is kept as %s", copy + 1);
}

static int storage_save(lua_State *lua) {
    game_require_play(lua, "save");
    char path[PATH_SIZE];
    check_path(lua, path);
    lua_settop(lua, 2);
    Buffer *file = &sim_of(lua)->scratch;
    if (lua_isnil(lua, 2)) {
        lua_pushboolean(lua, false);
    } else {
        buffer_resize(file, HEADER_SIZE);
        value_encode(lua, 2, VALUE_EXACT, file);
        write_header(file->data, file->data + HEADER_SIZE, file->size - HEADER_SIZE);
        lua_pushlstring(lua, file->data, file->size);
    }
    keep_if_unreadable(lua, path);
    lua_settop(lua, 3);
    request_write(lua, path, lua_tostring(lua, 3), (size_t)lua_rawlen(lua, 3));
    slot_set(lua, SLOT_SAVED, path);
    return 0;
}

void bind_storage(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"save", storage_save}, {"load", storage_load}, {0}};
    luaL_newlib(lua, FUNCTIONS);
}
