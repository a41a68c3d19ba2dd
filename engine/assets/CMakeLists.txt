orrery_package(stb stb)
orrery_package(freetype freetype2)
orrery_package(sndfile sndfile)
orrery_package(jansson jansson)
orrery_package(deflate libdeflate)
orrery_module(assets orrery_base dep::jansson dep::deflate dep::stb dep::freetype dep::sndfile)

# Zstandard is not built from source, so exports rewrite the maps that use it.
if(NOT CMAKE_CROSSCOMPILING)
  orrery_package(zstd libzstd)
  target_link_libraries(orrery_assets PUBLIC dep::zstd)
  target_compile_definitions(orrery_assets PRIVATE ORRERY_HAVE_ZSTD)
endif()

find_path(ORRERY_FONT_DIR DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype
  DOC "The folder with DejaVuSans.ttf and DejaVuSansMono.ttf"
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# Separate objects, so that the linker leaves out a font that nothing opens.
orrery_embed(orrery_assets embedded_sans ${ORRERY_FONT_DIR} ${ORRERY_FONT_DIR}/DejaVuSans.ttf)
orrery_embed(orrery_assets embedded_mono ${ORRERY_FONT_DIR} ${ORRERY_FONT_DIR}/DejaVuSansMono.ttf)
