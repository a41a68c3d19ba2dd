if(EMSCRIPTEN)
  # The web build compiles Lua itself, and provides it as dep::lua.
  orrery_module(script orrery_base dep::lua)
else()
  pkg_search_module(LUA REQUIRED lua5.4>=5.4.3 lua-5.4>=5.4.3 lua54>=5.4.3 lua>=5.4.3)
  # The static library is faster, and its calls to pow can be redirected (see stdlib/math.c).
  list(GET LUA_LIBRARIES 0 lua_name)
  find_library(LUA_LIBRARY NAMES lib${lua_name}.a ${lua_name} HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
  if(NOT LUA_LIBRARY MATCHES "\\.a$")
    message(WARNING "There is no static Lua library, so `^` will use the system's pow, and a "
                    "recording may play differently on another machine.")
  endif()
  orrery_module(script orrery_base ${LUA_LIBRARY} ${CMAKE_DL_LIBS} m)
  target_include_directories(orrery_script SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
endif()
target_link_options(orrery_script PUBLIC LINKER:--wrap=pow)
