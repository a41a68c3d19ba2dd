// Finds the user's code on a Lua thread's call stack.
#pragma once

#include "script/script.h"

// Reaching a level costs its depth, so searches go no deeper than this.
enum { FRAME_SEARCHED_LEVELS = 300 };

int frame_count_levels(lua_State *thread);
// Fills in "Sl", and returns whether the frame is of one of the scene's files or the console.
bool frame_is_users(lua_State *thread, lua_Debug *frame);
// Finds the user's nearest frame from `level` outwards, with "Sl" filled in.
bool frame_find_users(lua_State *thread, int level, lua_Debug *frame);
// Writes how a frame's function is named to the user. `frame` has "S" filled in.
void frame_name_function(const lua_Debug *frame, char *name, size_t size);
