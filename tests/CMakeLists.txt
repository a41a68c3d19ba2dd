orrery_package(cmocka cmocka)

# The unit tests that start threads, which ./test.sh runs under ThreadSanitizer too.
add_custom_target(thread_tests)

# tests/unit/MODULE/NAME_test.c is a cmocka program that links engine/MODULE and the folder's other
# C files, with those of its sub-folders.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/*_test.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(module ${folder} NAME)
  get_filename_component(name ${source} NAME_WE)
  if(NOT TARGET ${module}_test_support)
    file(GLOB_RECURSE support CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER support EXCLUDE REGEX "_test\\.c$")
    add_library(${module}_test_support STATIC unit/unit.c ${support})
    target_include_directories(${module}_test_support PUBLIC unit)
    target_link_libraries(${module}_test_support PUBLIC orrery_${module} dep::cmocka)
    target_compile_definitions(${module}_test_support PUBLIC TEST_FOLDER="${folder}")
    if(module STREQUAL "render")
      target_link_libraries(${module}_test_support PUBLIC orrery_platform)
    endif()
  endif()
  add_executable(${module}_${name} ${source})
  target_link_libraries(${module}_${name} ${module}_test_support)
  set_target_properties(${module}_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit/${module}/${name} COMMAND ${module}_${name})
  if(name MATCHES "^(jobs|threads?)_test$")
    add_dependencies(thread_tests ${module}_${name})
    set_tests_properties(unit/${module}/${name} PROPERTIES LABELS threads)
  endif()
endforeach()

# Windows has a mixer of its own. Linked ahead of OpenAL's, it is held to the same tests.
add_executable(audio_windows_playback_test unit/audio/playback_test.c unit/no_speaker.c
               ${PROJECT_SOURCE_DIR}/engine/audio/device_windows.c)
target_link_libraries(audio_windows_playback_test audio_test_support)
set_target_properties(audio_windows_playback_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                             ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit/audio/windows_playback_test COMMAND audio_windows_playback_test)

add_test(NAME layers COMMAND ${PROJECT_SOURCE_DIR}/scripts/dev/layers.sh ${PROJECT_BINARY_DIR})

# Each Lua test file is run by the engine's own `orrery test`. The usual limit on a tick is too short
# for a sanitizer on a busy machine; tests of the limit set their own.
if(TARGET orrery)
  file(GLOB_RECURSE lua_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       lua/*_test.lua e2e/*_test.lua compat/*_test.lua)
  foreach(source IN LISTS lua_tests)
    string(REGEX REPLACE "\\.lua$" "" name ${source})
    add_test(NAME ${name} COMMAND orrery test --time-limit 60 ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
      "ORRERY=$<TARGET_FILE:orrery>;LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/?.lua")
  endforeach()

  find_program(NODE_PROGRAM node)
  if(NODE_PROGRAM)
    add_test(NAME adapter COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/adapter/adapter_test.js)
    set_tests_properties(adapter PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                                            ENVIRONMENT "ORRERY=$<TARGET_FILE:orrery>")
  endif()
endif()
