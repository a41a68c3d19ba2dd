orrery_module(sim orrery_script orrery_physics orrery_draw orrery_assets orrery_maps)

set(library_root ${PROJECT_SOURCE_DIR}/scripts/lib)
file(GLOB_RECURSE library CONFIGURE_DEPENDS ${library_root}/*.lua)
list(FILTER library EXCLUDE REGEX "\\.d\\.lua$")
orrery_embed(orrery_sim embedded_library ${library_root} ${library})
