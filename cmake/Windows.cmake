# The settings of orrery.exe, which has all its libraries built in. scripts/dev/windows.sh
# configures this build.

enable_language(RC)
set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
# GCC cannot align the stack for AVX here, yet it spills as if it had (GCC bug 54412).
add_compile_options(-Wa,-muse-unaligned-vector-move)

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/windows/Libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/windows/SoundFormats.cmake)

function(orrery_package name)
  if(NOT TARGET dep::${name})
    message(FATAL_ERROR "Windows has no package of ${name}. Build it in cmake/windows/Libraries.cmake.")
  endif()
endfunction()

# Only kernel32 and msvcrt are loaded as the program starts; see windows/delay_load.c.
function(delay_load_dlls target)
  set(home ${PROJECT_SOURCE_DIR}/cmake/windows)
  set(callers orrery_base source_glfw source_zip)
  list(TRANSFORM callers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/delayed_imports.h)
  add_custom_command(OUTPUT ${header}
                     COMMAND ${CMAKE_COMMAND} -DOUTPUT=${header} "-DLIBRARIES=${files}"
                             "-DDLLS=user32;gdi32;shell32;winmm;advapi32" -DNM=${CMAKE_NM}
                             -DCOMPILER=${CMAKE_C_COMPILER} -P ${home}/ListImports.cmake
                     DEPENDS ${callers} ${home}/ListImports.cmake VERBATIM)
  target_sources(${target} PRIVATE ${home}/delay_load.c ${header})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# orrery_windows_program(TARGET) gives an executable its icon, its manifest and Linux's stack size.
function(orrery_windows_program target)
  find_program(ORRERY_RSVG rsvg-convert REQUIRED)
  find_program(ORRERY_ICOTOOL icotool REQUIRED)
  set(packaging ${PROJECT_SOURCE_DIR}/packaging)
  foreach(size 16 32 48 256)
    list(APPEND drawing COMMAND ${ORRERY_RSVG} -w ${size} -o ${size}.png ${packaging}/orrery.svg)
  endforeach()
  add_custom_command(OUTPUT orrery.ico ${drawing}
                     COMMAND ${ORRERY_ICOTOOL} -c -o orrery.ico 16.png 32.png 48.png -r 256.png
                     DEPENDS ${packaging}/orrery.svg VERBATIM)

  configure_file(${packaging}/windows/orrery.manifest orrery.manifest COPYONLY)
  configure_file(${packaging}/windows/orrery.rc orrery.rc COPYONLY)
  set(here ${CMAKE_CURRENT_BINARY_DIR})
  set_source_files_properties(${here}/orrery.rc PROPERTIES INCLUDE_DIRECTORIES ${here}
                              OBJECT_DEPENDS "${here}/orrery.ico;${here}/orrery.manifest")
  target_sources(${target} PRIVATE ${here}/orrery.rc)
  target_link_options(${target} PRIVATE -static -s LINKER:--stack,8388608)

  # Wine maps the sections of a file only if they start at whole pages, and otherwise copies them.
  target_link_options(${target} PRIVATE LINKER:--file-alignment,4096)
  delay_load_dlls(${target})
endfunction()
