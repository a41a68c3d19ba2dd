// timeline/debugger.h for a tool that is written in Lua. scripts/debugger/native.d.lua describes
// it.
#pragma once

#include "tools/debugger/shared.h"

// Lets the state require "debugger.native", and the Lua modules of scripts/debugger. It must have
// had value_open. A search must be closed before the timeline that it has run on is replaced.
void debugger_open(lua_State *lua, TimelineGetter *getter);
// Makes each embedded NAME.lua the module "FOLDER.NAME", loaded when it is first required.
void debugger_preload(lua_State *lua, const char *folder, const EmbeddedFile *files);
