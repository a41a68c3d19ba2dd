if(NOT TARGET orrery_timeline OR NOT TARGET orrery_render OR NOT TARGET orrery_platform)
  return()
endif()
# Not every distribution gives giflib a pkg-config file.
find_package(GIF 5.1 REQUIRED)
orrery_module(tools orrery_timeline orrery_render orrery_platform GIF::GIF)

set(tools_root ${PROJECT_SOURCE_DIR}/scripts/tools)
file(GLOB tools_scripts CONFIGURE_DEPENDS ${tools_root}/*.lua)
list(FILTER tools_scripts EXCLUDE REGEX "\\.d\\.lua$")
orrery_embed(orrery_tools embedded_tools ${tools_root} ${tools_scripts})

file(GLOB driver_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/driver/*.lua)
orrery_embed(orrery_tools embedded_driver ${PROJECT_SOURCE_DIR}/scripts/driver ${driver_scripts})
