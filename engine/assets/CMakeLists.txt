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

set(ORRERY_FONT_DIR "" CACHE PATH "A folder with DejaVuSans.ttf and DejaVuSansMono.ttf")

# Each font is an object of its own, so that the linker leaves out one that nothing opens.
function(embed_font symbol name)
  find_path(ORRERY_${name}_DIR ${name}.ttf
    HINTS ${ORRERY_FONT_DIR}
    PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/Library/Fonts /Library/Fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF truetype
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(folder ${ORRERY_${name}_DIR})
  if(EMSCRIPTEN)
    orrery_web_font(${folder}/${name}.ttf ${CMAKE_CURRENT_BINARY_DIR}/${name}.ttf)
    set(folder ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  orrery_embed(orrery_assets ${symbol} ${folder} ${folder}/${name}.ttf)
endfunction()
embed_font(embedded_sans DejaVuSans)
embed_font(embedded_mono DejaVuSansMono)
