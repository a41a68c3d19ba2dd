# orrery_module(NAME [LIBRARY...]) builds the current folder and its sub-folders as the library
# orrery_NAME.
#
# Platform differences are files. A name that ends in some of the words below is built only for the
# systems that they stand for, as clock_posix.c and cpu_timer_macos_windows.c are.
#
#   linux, macos, windows, web   that system
#   unix                         Linux and macOS
#   native                       Linux, macOS and Windows
#   posix                        Linux, macOS and the web
#
# *_avx2.c is built, with AVX2 enabled, for x86-64 alone. main.c and main_web.c are never included.
# *_web.js is linked into the web build as an Emscripten library.
function(orrery_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/main(_web)?\\.c$")
  keep_this_system(sources)

  set(avx2_sources ${sources})
  list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
  list(FILTER sources EXCLUDE REGEX "_avx2\\.c$")
  add_library(orrery_${name} STATIC ${sources})
  if(avx2_sources AND NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(orrery_${name} PRIVATE ${avx2_sources})
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
    target_compile_definitions(orrery_${name} PRIVATE ORRERY_HAVE_AVX2)
  endif()

  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *_web.js)
  if(EMSCRIPTEN AND scripts)
    set_property(TARGET orrery_${name} PROPERTY INTERFACE_LINK_DEPENDS ${scripts})
    list(TRANSFORM scripts PREPEND --js-library=)
    target_link_options(orrery_${name} INTERFACE ${scripts})
  endif()

  target_compile_options(orrery_${name} PRIVATE
                         "SHELL:-include ${PROJECT_SOURCE_DIR}/engine/base/math/portable.h")
  # MinGW checks formats by Microsoft's rules, though it links a standard printf.
  target_compile_options(orrery_${name} PRIVATE $<$<PLATFORM_ID:Windows>:-Wno-format>)
  target_include_directories(orrery_${name} PUBLIC ${PROJECT_SOURCE_DIR}/engine)
  target_link_libraries(orrery_${name} PUBLIC ${ARGN})
endfunction()

function(keep_this_system list)
  if(EMSCRIPTEN)
    set(ours "web|posix")
  elseif(WIN32)
    set(ours "windows|native")
  elseif(APPLE)
    set(ours "macos|unix|native|posix")
  else()
    set(ours "linux|unix|native|posix")
  endif()
  set(any "linux|macos|windows|web|unix|native|posix")

  set(kept ${${list}})
  list(FILTER kept EXCLUDE REGEX "_(${any})\\.c$")
  list(FILTER ${list} INCLUDE REGEX "_(${ours})(_(${any}))*\\.c$")
  set(${list} ${kept} ${${list}} PARENT_SCOPE)
endfunction()

# orrery_package(NAME MODULE...) finds the first of the pkg-config MODULEs as the target dep::NAME.
function(orrery_package name)
  if(NOT TARGET dep::${name})
    pkg_search_module(DEP_${name} REQUIRED IMPORTED_TARGET GLOBAL ${ARGN})
    add_library(dep::${name} ALIAS PkgConfig::DEP_${name})
  endif()
endfunction()
