# libsndfile and its codecs, as dep::sndfile. Linux decodes with the same libraries, so a sound has
# the same length on both, and a game the same hash.

orrery_source(ogg PACKAGE libogg)
windows_library(ogg include FILES src/*.c)
orrery_licence(libogg ${ogg_source}/COPYING)

orrery_source(vorbis PACKAGE libvorbis)
windows_library(vorbis include FILES lib/*.c WITHOUT "barkmel|psytune|tone" INCLUDE lib LINK dep::ogg)
orrery_licence(libvorbis ${vorbis_source}/COPYING)

orrery_source(opus PACKAGE opus)
windows_library(opus include FILES src/*.c celt/*.c silk/*.c silk/float/*.c
                WITHOUT "[a-z_]*_demo|opus_compare" INCLUDE celt silk silk/float
                DEFINE OPUS_BUILD VAR_ARRAYS HAVE_LRINTF)
# libsndfile includes <opus/opus.h>.
file(COPY ${opus_source}/include/ DESTINATION ${PROJECT_BINARY_DIR}/generated/opus/opus)
orrery_licence(Opus ${opus_source}/COPYING)

orrery_source(flac PACKAGE flac)
windows_library(flac include FILES src/libFLAC/*.c src/share/win_utf8_io/*.c
                WITHOUT "metadata_iterators|ogg_|[a-z_]*_intrin" INCLUDE src/libFLAC/include
                DEFINE FLAC__HAS_OGG=0 FLAC__NO_ASM CPU_IS_BIG_ENDIAN=0 HAVE_FSEEKO HAVE_LROUND
                       HAVE_STDINT_H PACKAGE_VERSION="")
target_compile_definitions(source_flac PUBLIC FLAC__NO_DLL)
orrery_licence(libFLAC ${flac_source}/COPYING.Xiph)

orrery_source(mpg123 PACKAGE mpg123 EXACT URL https://www.mpg123.de/download/mpg123-1.31.2.tar.bz2
              SHA256 b17f22905e31f43b6b401dfdf6a71ed11bb7d056f68db449d70b9f9ae839c7de)
windows_library(mpg123 src/libmpg123 FILES src/libmpg123/*.c src/compat/compat.c src/compat/compat_str.c
  WITHOUT "calctables|check_neon|dither|getcpuflags|lfs_|test|[a-z0-9]*_(altivec|i[3-5]86)"
  INCLUDE src src/compat
  DEFINE OPT_GENERIC REAL_IS_FLOAT IEEE_FLOAT GAPLESS FRAME_INDEX INDEX_SIZE=1000 NO_WARNING
         HAVE_INTTYPES_H HAVE_LIMITS_H HAVE_STDINT_H HAVE_STDIO_H HAVE_STDLIB_H HAVE_STRERROR
         HAVE_STRINGS_H HAVE_STRING_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H HAVE_UNISTD_H
         HAVE_DIRENT_H SIZEOF_OFF_T=4 SIZEOF_LONG=4 lfs_alias_t=long)
function(generate_mpg123_header)
  set(API_VERSION 47)
  set(BUILD_NO_LARGENAME 1)
  set(INCLUDE_STDLIB_H "#include <stdlib.h>")
  set(INCLUDE_SYS_TYPE_H "#include <sys/types.h>")
  configure_file(${mpg123_source}/src/libmpg123/mpg123.h.in
                 ${PROJECT_BINARY_DIR}/generated/mpg123/mpg123.h)
endfunction()
generate_mpg123_header()
orrery_licence(mpg123 ${mpg123_source}/COPYING)

orrery_source(sndfile PACKAGE libsndfile)
windows_library(sndfile include FILES src/*.c src/ALAC/*.c src/G72x/*.c src/GSM610/*.c
  WITHOUT "test_|g72x_test|mpeg_l3_encode" INCLUDE src
  LINK dep::flac dep::vorbis dep::opus dep::mpg123
  DEFINE COMPILER_IS_GCC CPU_CLIPS_NEGATIVE=0 CPU_CLIPS_POSITIVE=0 CPU_IS_BIG_ENDIAN=0
         CPU_IS_LITTLE_ENDIAN ENABLE_EXPERIMENTAL_CODE=0 HAVE_EXTERNAL_XIPH_LIBS HAVE_MPEG
         HAVE_GMTIME HAVE_INTTYPES_H HAVE_LRINT HAVE_LRINTF HAVE_SSIZE_T HAVE_STDBOOL_H
         HAVE_STDINT_H HAVE_SYS_TYPES_H HAVE_UNISTD_H OS_IS_WIN32 USE_WINDOWS_API
         PACKAGE_NAME="libsndfile" PACKAGE_VERSION="" SIZEOF_INT64_T=8 SIZEOF_WCHAR_T=2)
orrery_licence(libsndfile ${sndfile_source}/COPYING)
orrery_licence("libsndfile's ALAC" ${sndfile_source}/src/ALAC/LICENSE)
orrery_licence("libsndfile's GSM 06.10" ${sndfile_source}/src/GSM610/COPYRIGHT)

# Nothing writes MP3 or reads its genre, so what would need LAME only has to link.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/sndfile/private/lame/lame.h
     CONTENT "#define id3tag_genre_list(handler, cookie)\n")
foreach(name init write_id3tag set_quality set_bitrate_mode get_bitrate_mode)
  string(APPEND encoder "int mpeg_l3_encoder_${name}(void) { return -1; }\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/sndfile/no_encoder.c CONTENT "${encoder}")
target_sources(source_sndfile PRIVATE ${PROJECT_BINARY_DIR}/generated/sndfile/no_encoder.c)
