# The web runtime's settings, and the libraries that Emscripten lacks. scripts/dev/web.sh configures
# this build.

set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_options(-msimd128)

# To compile, emcc only hands flags on to clang, but takes longer to start than most files take to
# build. Its verbose output has the path of that clang, and --cflags has the flags.
file(TOUCH ${PROJECT_BINARY_DIR}/empty.c)
execute_process(COMMAND ${CMAKE_C_COMPILER} -v -E ${PROJECT_BINARY_DIR}/empty.c OUTPUT_QUIET
                ERROR_VARIABLE steps)
execute_process(COMMAND ${CMAKE_C_COMPILER} --cflags OUTPUT_VARIABLE flags
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(flags AND steps MATCHES "(\"[^\"\n]*clang[-0-9]*\") -target")
  string(REPLACE "<CMAKE_C_COMPILER>" "${CMAKE_MATCH_1} ${flags}" CMAKE_C_COMPILE_OBJECT
                 "${CMAKE_C_COMPILE_OBJECT}")
endif()

# orrery_web_runtime(MAIN LIBRARY) links orrery.js and orrery.wasm.
function(orrery_web_runtime main library)
  # The page's scripts go in as they are: the minifier of Emscripten 3.1.6 breaks newer JavaScript.
  set(heading ${PROJECT_BINARY_DIR}/heading.js)
  file(CONFIGURE OUTPUT ${heading} CONTENT "// Orrery ${PROJECT_VERSION}\nvar Module = {};\n")
  set(scripts ${heading} ${PROJECT_SOURCE_DIR}/packaging/page.js
              ${PROJECT_SOURCE_DIR}/packaging/page_saves.js)
  list(TRANSFORM scripts PREPEND --extern-pre-js= OUTPUT_VARIABLE script_options)

  add_executable(orrery ${main})
  target_link_libraries(orrery ${library})
  orrery_web_shrink()
  target_link_options(orrery PRIVATE ${script_options} -sENVIRONMENT=web
                      -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
                      -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sFORCE_FILESYSTEM)
  set_target_properties(orrery PROPERTIES LINK_DEPENDS "${scripts}")
endfunction()

# orrery_web_font(FROM TO) keeps every glyph, with its outline, advance and kerning, and leaves out
# what the engine never reads: hints, glyph names and OpenType layout. That is a quarter of the file.
function(orrery_web_font from to)
  find_program(ORRERY_HB_SUBSET hb-subset NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_custom_command(OUTPUT ${to} DEPENDS ${from} VERBATIM
                     COMMAND ${ORRERY_HB_SUBSET} ${from} --output-file=${to} --gids=* --unicodes=*
                             --name-IDs=* --retain-gids --notdef-outline --no-hinting
                             --passthrough-tables --drop-tables=GPOS,GSUB,GDEF,MATH,FFTM,gasp)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Playground.cmake)
get_property(licences GLOBAL PROPERTY orrery_licences)
file(WRITE ${PROJECT_BINARY_DIR}/web-licenses.txt "Orrery for the web has these libraries built in.${licences}")

# What runs only while loading, or seldom, is built for size.
function(orrery_web_shrink)
  foreach(target source_lz4 source_jansson source_mxml source_deflate source_stb orrery_maps
                 orrery_assets orrery_timeline orrery_app)
    target_compile_options(${target} PRIVATE -Os)
  endforeach()
endfunction()

# On the web, the browser does the work of every package that is not built above.
add_library(web_browser INTERFACE)
target_include_directories(web_browser SYSTEM INTERFACE ${borrowed})
add_library(Threads::Threads ALIAS web_browser)
function(orrery_package name)
  if(NOT TARGET dep::${name})
    add_library(dep::${name} ALIAS web_browser)
  endif()
endfunction()
