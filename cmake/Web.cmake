# The web runtime's settings, and the libraries that Emscripten lacks. scripts/dev/web.sh fetches
# their sources and configures this build.

foreach(library LUA FREETYPE LZ4)
  set(ORRERY_${library}_SOURCE "" CACHE PATH "The unpacked source of ${library}")
  if(NOT IS_DIRECTORY "${ORRERY_${library}_SOURCE}")
    message(FATAL_ERROR "Set ORRERY_${library}_SOURCE to a folder, or run scripts/dev/web.sh.")
  endif()
endforeach()

set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_options(-msimd128)

# To compile, emcc only hands flags on to clang, but takes longer to start than most files take to
# build. Its verbose output has the path of that clang, and --cflags has the flags.
file(TOUCH ${PROJECT_BINARY_DIR}/empty.c)
execute_process(COMMAND ${CMAKE_C_COMPILER} -v -E ${PROJECT_BINARY_DIR}/empty.c OUTPUT_QUIET
                ERROR_VARIABLE steps)
execute_process(COMMAND ${CMAKE_C_COMPILER} --cflags OUTPUT_VARIABLE flags
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(flags AND steps MATCHES "(\"[^\"\n]*clang[-0-9]*\") -target")
  string(REPLACE "<CMAKE_C_COMPILER>" "${CMAKE_MATCH_1} ${flags}" CMAKE_C_COMPILE_OBJECT
                 "${CMAKE_C_COMPILE_OBJECT}")
endif()

# orrery_web_runtime(MAIN LIBRARY) links orrery.js and orrery.wasm.
function(orrery_web_runtime main library)
  set(page ${PROJECT_SOURCE_DIR}/packaging/page.js)
  set(heading ${PROJECT_BINARY_DIR}/heading.js)
  file(CONFIGURE OUTPUT ${heading} CONTENT "// Orrery ${PROJECT_VERSION}\n")
  add_executable(orrery ${main})
  target_link_libraries(orrery ${library})
  target_link_options(orrery PRIVATE --extern-pre-js=${heading} --pre-js=${page} -sENVIRONMENT=web
                      -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
                      -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sFORCE_FILESYSTEM)
  set_target_properties(orrery PROPERTIES LINK_DEPENDS "${page};${heading}")
endfunction()

# Their warnings are not ours to mend.
function(orrery_web_library name headers)
  add_library(web_${name} STATIC ${ARGN})
  target_include_directories(web_${name} SYSTEM PUBLIC ${headers})
  target_compile_options(web_${name} PRIVATE -w)
  add_library(dep::${name} ALIAS web_${name})
endfunction()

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
orrery_web_library(stb ${borrowed} ${borrowed}/stb.c)

file(GLOB lua_sources ${ORRERY_LUA_SOURCE}/src/*.c)
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")
orrery_web_library(lua ${ORRERY_LUA_SOURCE}/src ${lua_sources})
# As the distributions build it. Debian's patched source asks for a header that says where native
# modules are.
target_compile_definitions(web_lua PRIVATE LUA_COMPAT_5_3)
file(CONFIGURE OUTPUT ${borrowed}/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
target_include_directories(web_lua SYSTEM PUBLIC ${borrowed})

orrery_web_library(lz4 ${ORRERY_LZ4_SOURCE}/lib ${ORRERY_LZ4_SOURCE}/lib/lz4.c)

# FreeType with only the modules that TrueType and OpenType outlines need.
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
list(TRANSFORM freetype_sources REPLACE ".+" "${ORRERY_FREETYPE_SOURCE}/src/\\0.c")
orrery_web_library(freetype ${ORRERY_FREETYPE_SOURCE}/include ${freetype_sources})
target_compile_options(web_freetype PRIVATE -Os)
target_compile_definitions(web_freetype PRIVATE FT2_BUILD_LIBRARY
                           FT_CONFIG_MODULES_H="${borrowed}/freetype_modules.h")

# On the web, the browser does the work of every package that is not built above.
add_library(web_browser INTERFACE)
target_include_directories(web_browser SYSTEM INTERFACE ${borrowed})
add_library(Threads::Threads ALIAS web_browser)
function(orrery_package name)
  if(NOT TARGET dep::${name})
    add_library(dep::${name} ALIAS web_browser)
  endif()
endfunction()
