if(NOT TARGET orrery_timeline OR NOT TARGET orrery_render OR NOT TARGET orrery_platform)
  return()
endif()
orrery_module(tools orrery_timeline orrery_render orrery_platform)

file(GLOB driver_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/driver/*.lua)
orrery_embed(orrery_tools embedded_driver ${PROJECT_SOURCE_DIR}/scripts/driver ${driver_scripts})
