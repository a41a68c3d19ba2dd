cmake_minimum_required(VERSION 3.18)
project(orrery VERSION 1.0.0 DESCRIPTION "A Lua-scriptable 2D game sandbox" LANGUAGES C)

set(ORRERY_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(ORRERY_WERROR "Treat compiler warnings as errors" OFF)
option(ORRERY_TESTS "Build the tests" OFF)
option(ORRERY_BENCH "Build the benchmarks" OFF)

include(cmake/Compiler.cmake)
include(cmake/Module.cmake)
include(cmake/Embed.cmake)
if(EMSCRIPTEN)
  include(cmake/Web.cmake)
endif()

# One library a folder, lowest first. A folder includes only those that its target links.
foreach(module base physics draw assets script sim timeline render audio platform tools export app)
  if(EXISTS ${PROJECT_SOURCE_DIR}/engine/${module}/CMakeLists.txt)
    add_subdirectory(engine/${module})
  endif()
endforeach()

if(ORRERY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ORRERY_BENCH)
  add_subdirectory(tests/bench)
endif()
