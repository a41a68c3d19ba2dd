// The lexer, the outline and the bytecode reader, through a whole load and reload. The input is two
// versions of a scene, with a byte 1 between them.
#include "../unit/script/host.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool compiles(const char *source, size_t size) {
    lua_State *lua = luaL_newstate();
    bool is_valid = luaL_loadbufferx(lua, source, size, "=", "t") == LUA_OK;
    lua_close(lua);
    return is_valid;
}

// What Lua accepts must be accepted, unless it looks like UTF-16.
static bool run_version(Host *host, bool (*run)(Host *), const char *source, size_t size) {
    host_write(host, "main.lua", source, size);
    if (run(host)) return true;
    bool is_refused = script_error(host->script)->kind == SCRIPT_ERROR_SYNTAX;
    if (is_refused && !memchr(source, 0, size) && compiles(source, size)) abort();
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *first = (const char *)data, *end = first + size, *split = memchr(first, 1, size);
    const char *second = split ? split + 1 : first;
    Host *host = host_create(8);
    host->seconds = 0.02;
    if (run_version(host, host_start, first, (size_t)((split ? split : end) - first)))
        run_version(host, host_reload, second, (size_t)(end - second));
    host_destroy(host);
    return 0;
}
