orrery_module(app orrery_tools orrery_audio orrery_export)

# An exported game's runtime calls nothing of the tools or of exporting, so none of that is linked.
if(EMSCRIPTEN)
  orrery_embed(orrery_app embedded_examples "")
  orrery_web_runtime(main_web.c orrery_app)
  orrery_playground_engine(playground/main_web.c orrery_app)
  return()
endif()

set(scripts ${PROJECT_SOURCE_DIR}/scripts)
function(embed_folder symbol folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  orrery_embed(orrery_app ${symbol} ${folder} ${files})
endfunction()
embed_folder(embedded_examples ${scripts}/scenes)
embed_folder(embedded_template ${scripts}/template)
embed_folder(embedded_api ${scripts}/api)

add_executable(orrery main.c)
target_link_libraries(orrery orrery_app)
if(WIN32)
  orrery_windows_program(orrery)
endif()
