// Searches of the call stack.
#include "script/vm/frame.h"

#include "script/vm/tag.h"

#include <stdio.h>

// Lua only says whether a level exists, so double a guess until it is too deep, and then bisect.
// There are always at least `low` levels, and after the first loop fewer than `high`.
int frame_count_levels(lua_State *thread) {
    lua_Debug frame;
    int low = 0;
    int high = 1;
    while (lua_getstack(thread, high - 1, &frame)) {
        low = high;
        high *= 2;
    }

    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (lua_getstack(thread, middle - 1, &frame))
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool frame_is_users(lua_State *thread, lua_Debug *frame) {
    lua_getinfo(thread, "Sl", frame);
    return chunk_is_users(frame);
}

bool frame_find_users(lua_State *thread, int level, lua_Debug *frame) {
    int end = level + FRAME_SEARCHED_LEVELS;
    for (; level < end && lua_getstack(thread, level, frame); level++)
        if (frame_is_users(thread, frame)) return true;
    return false;
}

void frame_name_function(const lua_Debug *frame, char *name, size_t size) {
    ChunkTag tag;
    if (frame->linedefined == 0)
        snprintf(name, size, "the top level");
    else if (chunk_read_tag(frame, &tag) && tag.name[0])
        snprintf(name, size, "function '%s'", tag.name);
    else
        snprintf(name, size, "the function at line %d", frame->linedefined);
}

bool script_next_caller(lua_State *lua, int *level, char file[SCRIPT_PATH_SIZE], int *line) {
    lua_Debug frame;
    while (*level < FRAME_SEARCHED_LEVELS && lua_getstack(lua, (*level)++, &frame)) {
        if (!frame_is_users(lua, &frame)) continue;
        snprintf(file, SCRIPT_PATH_SIZE, "%s", frame.source + 1);
        *line = frame.currentline;
        return true;
    }
    return false;
}

bool script_where(lua_State *lua, char file[SCRIPT_PATH_SIZE], int *line) {
    int level = 0;
    return script_next_caller(lua, &level, file, line);
}
