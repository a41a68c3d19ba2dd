# The libraries of a desktop, built from source for Windows, each as dep::NAME. Their own build files
# would spend minutes on asking the compiler what is written down here.

add_library(borrowed_headers INTERFACE)
target_include_directories(borrowed_headers SYSTEM INTERFACE ${borrowed})
add_library(dep::xxhash ALIAS borrowed_headers)

# windows_library(NAME HEADERS FILES pattern... [WITHOUT regex] [DEFINE name[=value]...]
#                 [INCLUDE folder...] [LINK library...] [CONFIG text])
# The patterns and folders lie below NAME_source. CONFIG is all that its config.h says.
function(windows_library name headers)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "WITHOUT;CONFIG" "FILES;DEFINE;INCLUDE;LINK")
  list(TRANSFORM arg_FILES PREPEND ${${name}_source}/)
  list(TRANSFORM arg_INCLUDE PREPEND ${${name}_source}/)
  file(GLOB files ${arg_FILES})
  if(arg_WITHOUT)
    list(FILTER files EXCLUDE REGEX "/(${arg_WITHOUT})[^/]*$")
  endif()
  orrery_source_library(${name} ${${name}_source}/${headers} ${files})

  set(generated ${PROJECT_BINARY_DIR}/generated/${name})
  file(CONFIGURE OUTPUT ${generated}/private/config.h CONTENT "${arg_CONFIG}\n")
  target_include_directories(source_${name} SYSTEM PUBLIC ${generated})
  target_include_directories(source_${name} PRIVATE ${generated}/private ${arg_INCLUDE})
  target_compile_definitions(source_${name} PRIVATE NDEBUG ${arg_DEFINE})
  target_link_libraries(source_${name} PUBLIC ${arg_LINK})
  # None of these is hot, and they are most of the build's time.
  target_compile_options(source_${name} PRIVATE -O1 -g0)
  set_target_properties(source_${name} PROPERTIES C_EXTENSIONS ON)
endfunction()

orrery_licence("MinGW-w64 runtime" /usr/share/doc/mingw-w64-common/copyright)

find_library(ORRERY_ZLIB libz.a REQUIRED)
add_library(dep::zlib INTERFACE IMPORTED GLOBAL)
target_link_libraries(dep::zlib INTERFACE ${ORRERY_ZLIB})
orrery_licence(zlib /usr/share/doc/libz-mingw-w64-dev/copyright)
# FreeType's own copy would clash with it.
set_source_files_properties(${freetype_source}/src/gzip/ftgzip.c PROPERTIES
                            COMPILE_DEFINITIONS FT_CONFIG_OPTION_SYSTEM_ZLIB)
target_link_libraries(source_freetype PRIVATE dep::zlib)

orrery_source(glfw PACKAGE glfw3)
windows_library(glfw include FILES src/*.c DEFINE _GLFW_WIN32 UNICODE LINK gdi32
                WITHOUT "cocoa_|glx_|linux_|null_|posix_|wl_|x11_|xkb_")
orrery_licence(GLFW ${glfw_source}/LICENSE.md)

orrery_source(gif PACKAGE giflib)
windows_library(gif . FILES ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
orrery_licence(giflib ${gif_source}/COPYING)

orrery_source(zip PACKAGE libzip)
windows_library(zip lib FILES lib/*.c LINK dep::zlib advapi32 CONFIG "#include <zipconf.h>"
  WITHOUT "zip_(algorithm_(bzip2|xz|zstd)|crypto_|mkstempm|random_u|source_file_stdio_named|.*winzip_aes)"
  DEFINE HAVE_CONFIG_H HAVE_FSEEKO HAVE_FTELLO HAVE_SNPRINTF HAVE_STDBOOL_H HAVE_STRCASECMP
         HAVE_STRDUP HAVE_STRINGS_H HAVE_STRTOLL HAVE_STRTOULL HAVE_UNISTD_H SIZEOF_OFF_T=4
         SIZEOF_SIZE_T=8)
target_compile_definitions(source_zip PUBLIC ZIP_STATIC)
orrery_licence(libzip ${zip_source}/LICENSE)

# libzip's build makes its types from a template, and its error messages from comments in zip.h.
function(generate_for_libzip)
  set(generated ${PROJECT_BINARY_DIR}/generated/zip)
  set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
  set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
  foreach(bits 8 16 32 64)
    set(ZIP_INT${bits}_T int${bits}_t)
    set(ZIP_UINT${bits}_T uint${bits}_t)
  endforeach()
  configure_file(${zip_source}/cmake-zipconf.h.in ${generated}/zipconf.h)

  file(STRINGS ${zip_source}/lib/zip.h errors REGEX "^#define ZIP_ER_")
  list(TRANSFORM errors REPLACE ".*/\\* [NSZ] (.*) \\*/" "\"\\1\"" OUTPUT_VARIABLE texts)
  list(TRANSFORM errors REPLACE ".*/\\* ([NSZ]) .*" "\\1" OUTPUT_VARIABLE types)
  list(LENGTH errors count)
  list(JOIN texts ", " texts)
  list(JOIN types ", " types)
  file(CONFIGURE OUTPUT ${generated}/errors.c CONTENT [[
#include "zipint.h"
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char *const _zip_err_str[] = {${texts}};
const int _zip_err_type[] = {${types}};
const int _zip_nerr_str = ${count};
]])
  target_sources(source_zip PRIVATE ${generated}/errors.c)
endfunction()
generate_for_libzip()

# In place of libepoxy: a macro for each function of OpenGL 3.3, which looks it up on its first call.
function(generate_gl_loader)
  find_file(ORRERY_GL_HEADER GL/glcorearb.h REQUIRED)
  file(STRINGS ${ORRERY_GL_HEADER} lines REGEX "^GLAPI |^#define GL_VERSION_4_0")
  set(count 0)
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "APIENTRY (gl[A-Za-z0-9_]+)")
      break()
    endif()
    set(name ${CMAKE_MATCH_1})
    string(TOUPPER PFN${name}PROC type)
    string(APPEND macros "#define ${name} ((${type})gl_function(${count}, \"${name}\"))\n")
    math(EXPR count "${count} + 1")
  endforeach()

  set(generated ${PROJECT_BINARY_DIR}/generated/epoxy)
  file(CONFIGURE OUTPUT ${generated}/epoxy/gl.h CONTENT [[
#pragma once
#define APIENTRY
#include <GL/glcorearb.h>
void (*gl_function(int index, const char *name))(void);
${macros}]])
  file(CONFIGURE OUTPUT ${generated}/gl.c CONTENT [[
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
GLFWglproc gl_function(int index, const char *name) {
    static GLFWglproc functions[${count}];
    if (!functions[index]) functions[index] = glfwGetProcAddress(name);
    return functions[index];
}
]])
  orrery_source_library(epoxy ${generated} ${generated}/gl.c)
  target_link_libraries(source_epoxy PRIVATE dep::glfw)
endfunction()
generate_gl_loader()
