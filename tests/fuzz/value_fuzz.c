// A libFuzzer target for the decoder of save data; run.sh in this folder builds and runs it.
//
// Whatever the decoder accepts must be encoded and decoded again as the same value.
#include "script/script.h"
#include "sim/value.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct Trial {
    const char *data, *end;
    Buffer first, second;
} Trial;

static int try_decoding(lua_State *lua) {
    Trial *trial = lua_touserdata(lua, 1);
    value_open(lua);
    bool accepted = value_decode(lua, &trial->data, trial->end);
    assert(lua_gettop(lua) == (accepted ? 2 : 1) && trial->data <= trial->end);
    if (!accepted) return 0;

    // This may refuse: in the order of its keys, a value with shared tables can nest deeper.
    value_encode(lua, -1, VALUE_EXACT, &trial->first);
    const char *at = trial->first.data;
    accepted = value_decode(lua, &at, at + trial->first.size);
    assert(accepted && at == trial->first.data + trial->first.size);
    value_encode(lua, -1, VALUE_EXACT, &trial->second);
    assert(trial->first.size == trial->second.size);
    return 0;
}

static bool read_nothing(lua_State *lua, const char *path, Buffer *contents, Failure *failure) {
    (void)lua, (void)contents;
    return failure_set(failure, "there is no %s", path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Heap *heap = heap_create((size_t)64 << 20);
    Script *script = script_create(heap, &(ScriptHost){.read_file = read_nothing});
    Rng rng = rng_seeded(1);
    Trial trial = {(const char *)data, (const char *)data + size};
    bool ran = script_run(script, script_boot(script, &rng), try_decoding, &trial, 0);
    assert(ran || strstr(script_error(script)->message, "tables deep"));
    buffer_free(&trial.first);
    buffer_free(&trial.second);
    script_destroy(script);
    heap_destroy(heap);
    return 0;
}
