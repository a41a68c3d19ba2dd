orrery_package(jansson jansson)
orrery_module(adapter orrery_debugger dep::jansson)

set(root ${PROJECT_SOURCE_DIR}/scripts/adapter)
file(GLOB scripts CONFIGURE_DEPENDS ${root}/*.lua)
list(FILTER scripts EXCLUDE REGEX "\\.d\\.lua$")
orrery_embed(orrery_adapter embedded_adapter ${root} ${scripts})
