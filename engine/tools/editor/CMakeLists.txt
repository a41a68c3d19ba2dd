orrery_module(editor orrery_debugger orrery_render orrery_platform)

set(root ${PROJECT_SOURCE_DIR}/scripts/tools)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${root}/*.lua)
list(FILTER scripts EXCLUDE REGEX "\\.d\\.lua$")
orrery_embed(orrery_editor embedded_tools ${root} ${scripts})
