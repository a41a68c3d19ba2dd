// SLOT_SAVED maps the path of each file that this run has saved to its contents, or to false if it
// was deleted. What is read from the disk is kept among the game's files, so a replay has it too.
#include "sim/game/storage.h"

#include "base/bytes.h"
#include "base/os/disk.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"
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
// An escaped byte takes three.
enum { PATH_SIZE = 3 * (SIM_ID_LIMIT + STORAGE_NAME_LIMIT) + 16 };
enum { PENDING_LIMIT = 1000 };

// Anything but lower-case letters, digits, '_' and '-' is written as %XX, so that a name is safe as
// a file's, and two names never meet on a disk that ignores case.
static char *escape(char *out, const char *name) {
    for (; *name; name++) {
        bool plain = strchr("abcdefghijklmnopqrstuvwxyz0123456789_-", *name) != NULL;
        out += snprintf(out, 4, plain ? "%c" : "%%%02X", (unsigned char)*name);
    }
    return out;
}

// "/ID/NAME.save". No file of a scene starts with a slash; messages and writes leave it out.
static void make_path(lua_State *lua, const char *name, char path[PATH_SIZE]) {
    *path++ = '/';
    path = escape(path, game_of(lua)->settings.config.id);
    *path++ = '/';
    memcpy(escape(path, name), ".save", sizeof ".save");
}

// The disk is read only the first time that a path is asked for.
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

    // Each comparison takes in more of the header.
    bool has_mark = memcmp(file, expected, MARK_SIZE) == 0;
    bool has_version = memcmp(file, expected, HASH_AT) == 0;
    bool has_hash = memcmp(file, expected, HEADER_SIZE) == 0;

    if (has_mark && !has_version) return "is from a newer Orrery";
    if (!has_hash || !value_decode(lua, &value, file + size)) return "is damaged";
    return NULL;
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

void storage_load(lua_State *lua, const char *name) {
    char path[PATH_SIZE];
    make_path(lua, name, path);

    // A top level gets what it got the first time, or a reload would take a new save for an edit.
    bool at_top_level = sim_of(lua)->top_level_depth > 0;
    if (!at_top_level || slot_get(lua, SLOT_FIRST_LOAD, path) == LUA_TNIL) push_contents(lua, path);
    if (at_top_level) {
        lua_pushvalue(lua, -1);
        slot_set(lua, SLOT_FIRST_LOAD, path);
    }

    if (!lua_isstring(lua, -1)) {
        lua_pushnil(lua);
        return;
    }

    const char *problem = push_value(lua, lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1));
    if (problem) {
        game_warn(lua, "the save file %s %s, so it loads as nil; the file is kept", path + 1,
                  problem);
        lua_pushnil(lua);
    }
}

// Of several saves to one file that are waiting to be written, only the last matters.
static void request_write(lua_State *lua, const char *path, const char *data, size_t size) {
    Sim *sim = sim_of(lua);
    SimOutput *output = &sim->output;

    // Find an earlier request for this file, and add up the bytes of the others.
    size_t waiting = size;
    SaveRequest *request = NULL;
    for (size_t i = sim->saves_before_run; i < output->saves.count; i++) {
        if (strcmp(output->saves.items[i].path, path + 1) == 0)
            request = &output->saves.items[i];
        else
            waiting += output->saves.items[i].contents.size;
    }

    size_t pending = output->saves.count - sim->saves_before_run;
    if (pending >= PENDING_LIMIT || waiting > (size_t)2 * VALUE_SIZE_LIMIT)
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
    if (slot_get(lua, SLOT_SAVED, path) != LUA_TNIL) return;

    const FileVersion *version = find_on_disk(lua, path);
    const Blob *blob = version->blob;
    if (!blob && !version->is_missing)
        script_raise(lua, "the save file %s cannot be read, so it will not be replaced: %s",
                     path + 1, version->problem);
    if (!blob || blob->size == 0) return;

    const char *problem = push_value(lua, blob->data, blob->size);
    if (!problem) return;

    char copy[PATH_SIZE + 32];
    snprintf(copy, sizeof copy, "%s.%08x.kept", path, (unsigned)hash_of(blob->data, blob->size));
    request_write(lua, copy, blob->data, blob->size);
    game_warn(lua, "the old save file is kept as %s", copy + 1);
}

// Pushes the contents of a file that holds the value at `index`, or false for nil.
static void push_file(lua_State *lua, int index) {
    if (lua_isnil(lua, index)) {
        lua_pushboolean(lua, false);
        return;
    }

    Buffer *file = &sim_of(lua)->scratch;
    buffer_resize(file, HEADER_SIZE);
    value_encode(lua, index, VALUE_EXACT, file);
    write_header(file->data, file->data + HEADER_SIZE, file->size - HEADER_SIZE);
    lua_pushlstring(lua, file->data, file->size);
}

void storage_save(lua_State *lua, const char *name, int index) {
    char path[PATH_SIZE];
    make_path(lua, name, path);

    push_file(lua, index);
    int contents = lua_gettop(lua);
    keep_if_unreadable(lua, path);
    lua_settop(lua, contents);

    request_write(lua, path, lua_tostring(lua, contents), (size_t)lua_rawlen(lua, contents));
    slot_set(lua, SLOT_SAVED, path);
}
