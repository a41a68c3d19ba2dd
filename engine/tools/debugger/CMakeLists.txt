orrery_module(debugger orrery_timeline)

set(root ${PROJECT_SOURCE_DIR}/scripts/debugger)
file(GLOB scripts CONFIGURE_DEPENDS ${root}/*.lua)
list(FILTER scripts EXCLUDE REGEX "\\.d\\.lua$")
orrery_embed(orrery_debugger embedded_debugger ${root} ${scripts})
