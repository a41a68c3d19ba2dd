# Lua, as dep::lua. Every target builds this one release, because a game's result rests on details
# that differ between releases. lua/config.h has our settings, and each patch says what it is for.

file(GLOB lua_patches CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/lua/*.patch)
orrery_source(lua PACKAGE lua5.4 EXACT PATCHES ${lua_patches}
              URL https://www.lua.org/ftp/lua-5.4.4.tar.gz
              SHA256 164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61)

file(GLOB lua_files ${lua_source}/src/*.c)
list(FILTER lua_files EXCLUDE REGEX "/luac?\\.c$")
orrery_source_library(lua ${lua_source}/src ${lua_files})
set(lua_settings ${CMAKE_CURRENT_LIST_DIR}/lua/$<IF:$<PLATFORM_ID:Windows>,windows.h,config.h>)
target_compile_definitions(source_lua PUBLIC LUA_COMPAT_5_3 LUA_USER_H="${lua_settings}")
target_link_libraries(source_lua PUBLIC orrery_base)

if(UNIX AND NOT EMSCRIPTEN)
  target_compile_definitions(source_lua PRIVATE LUA_USE_POSIX)
  target_link_libraries(source_lua PUBLIC m)
endif()
