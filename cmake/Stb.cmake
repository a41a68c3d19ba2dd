# stb's image reader and writer, as dep::stb. Only Debian makes a library of them; elsewhere they are
# headers, which are compiled here.

if(PKG_CONFIG_FOUND)
  pkg_check_modules(DEP_stb QUIET IMPORTED_TARGET GLOBAL stb)
endif()
if(DEP_stb_LIBRARIES)
  add_library(dep::stb ALIAS PkgConfig::DEP_stb)
  return()
endif()

orrery_borrow_headers(stb_image.h stb_image_write.h)
file(CONFIGURE OUTPUT ${borrowed}/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
]])
orrery_source_library(stb ${borrowed} ${borrowed}/stb.c)
