orrery_package(zip libzip)
orrery_module(export orrery_maps dep::zip)
orrery_embed(orrery_export embedded_export ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/LICENSE
  ${PROJECT_SOURCE_DIR}/packaging/third-party.txt ${PROJECT_SOURCE_DIR}/packaging/page.html)
