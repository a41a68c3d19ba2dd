// Patterns, against stock Lua's. The input is a pattern, a subject and a replacement, with a byte 1
// between them.
#include "../unit/script/host.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// An error's wording may differ, but not whether there is one.
static const char TRIAL[] =
    "local input = ...\n"
    "local parts, from = {}, 1\n"
    "for i = 1, #input + 1 do\n"
    "  if (input:byte(i) or 1) == 1 then parts[#parts + 1], from = input:sub(from, i - 1), i + 1 "
    "end\n"
    "end\n"
    "local pattern, subject, replacement = parts[1], parts[2] or '', parts[3] or '%0'\n"
    "local out = {}\n"
    "local function add(ok, ...)\n"
    "  for i = 1, ok and select('#', ...) or 0 do out[#out + 1] = tostring((select(i, ...))) end\n"
    "  out[#out + 1] = tostring(ok)\n"
    "end\n"
    "add(pcall(string.find, subject, pattern, #replacement % 7 - 3))\n"
    "add(pcall(string.find, subject, pattern, 1, true))\n"
    "add(pcall(string.match, subject, pattern))\n"
    "add(pcall(string.gsub, subject, pattern, replacement))\n"
    "add(pcall(string.gsub, subject, pattern, { a = 1, b = false }, 3))\n"
    "add(pcall(function() for a, b in subject:gmatch(pattern) do add(true, a, b) end end))\n"
    "return table.concat(out, '|')";

typedef struct Trial {
    const char *input;
    size_t size;
    Buffer result;
} Trial;

static int run_trial(lua_State *lua) {
    Trial *trial = lua_touserdata(lua, 1);
    if (luaL_loadstring(lua, TRIAL) != LUA_OK) abort();
    lua_pushlstring(lua, trial->input, trial->size);
    lua_call(lua, 1, 1);
    buffer_append(&trial->result, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Trial ours = {(const char *)data, size}, stock = ours;
    Host *host = host_create(8);
    Rng rng = rng_seeded(1);
    // Stock Lua cannot be stopped, so it gets only what finishes here.
    if (script_run(host->script, script_boot(host->script, &rng), run_trial, &ours, 0.02)) {
        lua_State *lua = luaL_newstate();
        luaL_openlibs(lua);
        lua_pushcfunction(lua, run_trial);
        lua_pushlightuserdata(lua, &stock);
        lua_call(lua, 1, 0);
        lua_close(lua);
        if (ours.result.size != stock.result.size ||
            memcmp(ours.result.data, stock.result.data, ours.result.size) != 0) {
            fprintf(stderr, "%s\nbut stock Lua gives\n%s\n", ours.result.data, stock.result.data);
            abort();
        }
    }
    host_destroy(host);
    buffer_free(&ours.result);
    buffer_free(&stock.result);
    return 0;
}
