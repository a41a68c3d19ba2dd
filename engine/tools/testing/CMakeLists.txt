orrery_module(testing orrery_timeline orrery_render orrery_platform)

set(root ${PROJECT_SOURCE_DIR}/scripts/driver)
file(GLOB scripts CONFIGURE_DEPENDS ${root}/*.lua)
orrery_embed(orrery_testing embedded_driver ${root} ${scripts})
