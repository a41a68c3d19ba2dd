# The playground's engine: the web runtime's objects, linked again with the tools and exporting.
# scripts/dev/playground.sh builds it.

orrery_source(gif PACKAGE giflib)
set(gif_sources egif_lib gif_err gif_hash gifalloc openbsd-reallocarray)
list(TRANSFORM gif_sources REPLACE ".+" "${gif_source}/\\0.c")
orrery_source_library(gif ${gif_source} ${gif_sources})
orrery_licence("giflib, in the playground" ${gif_source}/COPYING)

# orrery_playground_engine(MAIN LIBRARY) links engine.js and engine.wasm, for playground/stage.
function(orrery_playground_engine main library)
  set(heading ${PROJECT_BINARY_DIR}/engine_heading.js)
  file(CONFIGURE OUTPUT ${heading} CONTENT "// Orrery ${PROJECT_VERSION}\n")
  add_executable(engine EXCLUDE_FROM_ALL ${main})
  target_link_libraries(engine ${library})
  target_link_options(engine PRIVATE --extern-pre-js=${heading} --no-entry -sENVIRONMENT=web
                      -sMODULARIZE -sEXPORT_NAME=createEngine -sEXPORTED_RUNTIME_METHODS=FS,ccall
                      -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
                      -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sFORCE_FILESYSTEM)
  set_target_properties(engine PROPERTIES LINK_DEPENDS ${heading})
endfunction()
