orrery_module(app orrery_tools orrery_audio orrery_export)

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
