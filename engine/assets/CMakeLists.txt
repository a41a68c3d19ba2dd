orrery_package(stb stb)
orrery_package(freetype freetype2)
orrery_package(sndfile sndfile)
orrery_module(assets orrery_base dep::stb dep::freetype dep::sndfile)

find_path(ORRERY_FONT_DIR DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype
  DOC "The folder with DejaVuSans.ttf and DejaVuSansMono.ttf"
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# Separate objects, so that the linker leaves out a font that nothing opens.
orrery_embed(orrery_assets embedded_sans ${ORRERY_FONT_DIR} ${ORRERY_FONT_DIR}/DejaVuSans.ttf)
orrery_embed(orrery_assets embedded_mono ${ORRERY_FONT_DIR} ${ORRERY_FONT_DIR}/DejaVuSansMono.ttf)
