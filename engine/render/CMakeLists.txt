orrery_package(epoxy epoxy)
orrery_module(render orrery_draw orrery_assets dep::epoxy)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
orrery_embed(orrery_render embedded_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
