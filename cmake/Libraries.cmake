# The libraries that are built from source for a target without packages, each as dep::NAME.

# orrery_licence(NAME FILE) adds a library's licence to the file that goes with the program.
function(orrery_licence name file)
  file(READ ${file} text)
  set_property(GLOBAL APPEND_STRING PROPERTY orrery_licences "\n\n==== ${name} ====\n\n${text}")
endfunction()

orrery_borrow_headers(xxhash.h)

orrery_source(lz4 PACKAGE lz4 URL https://github.com/lz4/lz4/archive/refs/tags/v1.9.4.tar.gz
              SHA256 0b0e3aa07c8c063ddf40b082bdf7e37a1562bda40a0ff5272957f3e987e0e54b)
orrery_source_library(lz4 ${lz4_source}/lib ${lz4_source}/lib/lz4.c)
orrery_licence(LZ4 ${lz4_source}/lib/LICENSE)

# FreeType with only the modules that TrueType and OpenType outlines need. Text is never hinted.
orrery_source(freetype PACKAGE freetype)
file(CONFIGURE OUTPUT ${borrowed}/freetype_modules.h CONTENT [[
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
file(CONFIGURE OUTPUT ${borrowed}/freetype_options.h CONTENT [[
#include <freetype/config/ftoption.h>
#undef FT_CONFIG_OPTION_MAC_FONTS
#undef TT_CONFIG_OPTION_BYTECODE_INTERPRETER
#undef TT_CONFIG_OPTION_SUBPIXEL_HINTING
#undef TT_USE_BYTECODE_INTERPRETER
#undef TT_SUPPORT_SUBPIXEL_HINTING_INFINALITY
#undef TT_SUPPORT_SUBPIXEL_HINTING_MINIMAL
]])
set(freetype_sources base/ftbase base/ftbitmap base/ftdebug base/ftinit base/ftmm base/ftsystem
    cff/cff gzip/ftgzip psaux/psaux psnames/psnames sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM freetype_sources REPLACE ".+" "${freetype_source}/src/\\0.c")
orrery_source_library(freetype ${freetype_source}/include ${freetype_sources})
target_compile_options(source_freetype PRIVATE -Os)
target_compile_definitions(source_freetype PRIVATE FT2_BUILD_LIBRARY
                           FT_CONFIG_MODULES_H="${borrowed}/freetype_modules.h"
                           FT_CONFIG_OPTIONS_H="${borrowed}/freetype_options.h")

# Maps need a parser of JSON, one of XML, and deflate.
orrery_source(jansson PACKAGE jansson)
set(json_inline inline)
set(json_have_long_long 1)
set(json_have_localeconv 0)
set(json_have_atomic_builtins 0)
set(json_have_sync_builtins 0)
configure_file(${jansson_source}/src/jansson_config.h.in ${borrowed}/jansson_config.h)
file(CONFIGURE OUTPUT ${borrowed}/jansson_private_config.h CONTENT "")
file(GLOB jansson_sources ${jansson_source}/src/*.c)
orrery_source_library(jansson "${jansson_source}/src;${borrowed}" ${jansson_sources})
# Its private utf8_encode has the name of ours.
target_compile_definitions(source_jansson PRIVATE HAVE_STDINT_H HAVE_UNISTD_H
                           utf8_encode=jansson_utf8_encode)
orrery_licence(Jansson ${jansson_source}/LICENSE)

orrery_source(mxml PACKAGE mxml)
file(CONFIGURE OUTPUT ${borrowed}/mxml/config.h CONTENT [[
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define HAVE_LONG_LONG_INT
#define HAVE_SNPRINTF
#define HAVE_STRDUP
#define HAVE_VSNPRINTF
char *_mxml_strdupf(const char *, ...);
char *_mxml_vstrdupf(const char *, va_list);
size_t _mxml_strlcat(char *, const char *, size_t);
size_t _mxml_strlcpy(char *, const char *, size_t);
#define strlcat _mxml_strlcat
#define strlcpy _mxml_strlcpy
]])
file(GLOB mxml_sources ${mxml_source}/mxml-*.c)
orrery_source_library(mxml ${mxml_source} ${mxml_sources})
target_include_directories(source_mxml PRIVATE ${borrowed}/mxml)
orrery_licence(Mini-XML ${mxml_source}/NOTICE)
orrery_licence("Mini-XML's licence" ${mxml_source}/LICENSE)

orrery_source(deflate PACKAGE libdeflate)
file(GLOB deflate_sources ${deflate_source}/lib/*.c ${deflate_source}/lib/*/*.c)
orrery_source_library(deflate ${deflate_source} ${deflate_sources})
orrery_licence(libdeflate ${deflate_source}/COPYING)
