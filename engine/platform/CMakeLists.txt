orrery_package(glfw glfw3)
orrery_package(epoxy epoxy)
orrery_module(platform orrery_base dep::glfw dep::epoxy)
if(EMSCRIPTEN)
  return()
endif()

# GLFW's table of gamepads is years old, so SDL's goes behind it. SDL has Nintendo's pads twice, by
# label and by position, and our buttons are positions.
orrery_source(sdl PACKAGE libsdl2 OPTIONAL)
set(lines "")
set(sdl_table ${sdl_source}/src/joystick/SDL_gamecontrollerdb.h)
if(sdl_source AND EXISTS ${sdl_table})
  file(STRINGS ${sdl_table} lines REGEX "^#if|^ *\"[0-9a-f]+,")
endif()

set(table "")
string(REGEX REPLACE "^Darwin$" MACOSX section ${CMAKE_SYSTEM_NAME})
string(REGEX REPLACE "^Windows$" DINPUT section ${section})
string(TOUPPER ${section} section)
foreach(line IN LISTS lines)
  if(line MATCHES "^#if")
    string(FIND "${line}" ${section} place)
  elseif(place GREATER 0 AND NOT line MATCHES "hint:SDL|crc:" AND line MATCHES "\"(.*)\"")
    string(APPEND table "${CMAKE_MATCH_1}\n")
  endif()
endforeach()

# The Steam Deck's own controls, as Linux's hid-steam driver gives them. SDL 2.26 lacks them, and
# later ones bind the triggers to axes that GLFW takes for a hat, so they are buttons here.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  string(APPEND table "03000000de2800000512000011010000,Steam Deck,a:b3,b:b4,x:b5,y:b6,"
         "leftshoulder:b7,rightshoulder:b8,lefttrigger:b9,righttrigger:b10,back:b11,start:b12,"
         "guide:b13,leftstick:b14,rightstick:b15,dpup:b16,dpdown:b17,dpleft:b18,dpright:b19,"
         "leftx:a0,lefty:a1,rightx:a2,righty:a3,\n")
endif()

# What a mapping calls this system.
string(REGEX REPLACE "^Darwin$" "Mac OS X" platform ${CMAKE_SYSTEM_NAME})
set_source_files_properties(pad_mappings_native.c PROPERTIES
                            COMPILE_DEFINITIONS ORRERY_PAD_PLATFORM="${platform}")

file(CONFIGURE OUTPUT pad_mappings.txt CONTENT "@table@" @ONLY)
orrery_embed(orrery_platform embedded_pad_mappings ${CMAKE_CURRENT_BINARY_DIR}
             ${CMAKE_CURRENT_BINARY_DIR}/pad_mappings.txt)
