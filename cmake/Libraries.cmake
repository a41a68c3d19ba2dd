# The libraries that are built from source for a target without packages, each as dep::NAME.

# A library that is only a header is borrowed from this machine. It is copied, since the folder
# that it lies in has the wrong C library's headers.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
foreach(header xxhash.h stb_image.h stb_image_write.h)
  find_file(ORRERY_${header} ${header} PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
            NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  configure_file(${ORRERY_${header}} ${borrowed}/${header} COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${borrowed}/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
]])
orrery_source_library(stb ${borrowed} ${borrowed}/stb.c)

orrery_source(lz4 PACKAGE lz4 URL https://github.com/lz4/lz4/archive/refs/tags/v1.9.4.tar.gz
              SHA256 0b0e3aa07c8c063ddf40b082bdf7e37a1562bda40a0ff5272957f3e987e0e54b)
orrery_source_library(lz4 ${lz4_source}/lib ${lz4_source}/lib/lz4.c)

# FreeType with only the modules that TrueType and OpenType outlines need.
orrery_source(freetype PACKAGE freetype)
file(CONFIGURE OUTPUT ${borrowed}/freetype_modules.h CONTENT [[
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
FT_USE_MODULE(FT_Renderer_Class, ft_raster1_renderer_class)
]])
set(freetype_sources base/ftbase base/ftbitmap base/ftdebug base/ftinit base/ftmm base/ftsystem
    autofit/autofit cff/cff gzip/ftgzip psaux/psaux pshinter/pshinter psnames/psnames raster/raster
    sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM freetype_sources REPLACE ".+" "${freetype_source}/src/\\0.c")
orrery_source_library(freetype ${freetype_source}/include ${freetype_sources})
target_compile_options(source_freetype PRIVATE -Os)
target_compile_definitions(source_freetype PRIVATE FT2_BUILD_LIBRARY
                           FT_CONFIG_MODULES_H="${borrowed}/freetype_modules.h")
