# run.sh configures these, with clang and with every library instrumented.
orrery_package(cmocka cmocka)

# fuzz_target(NAME LIBRARY...) makes the program NAME_fuzz from NAME_fuzz.c.
function(fuzz_target name)
  add_executable(${name}_fuzz ${name}_fuzz.c)
  target_link_libraries(${name}_fuzz ${ARGN})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

# The image decoder is compiled here, in place of the system's, so that its branches guide the
# fuzzer.
file(CONFIGURE OUTPUT stb.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
add_library(fuzz_stb OBJECT ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
target_link_libraries(fuzz_stb dep::stb)
target_compile_options(fuzz_stb PRIVATE -w -fno-sanitize=undefined)

add_library(fuzz_host OBJECT ../unit/script/host.c)
target_include_directories(fuzz_host PUBLIC ../unit)
target_link_libraries(fuzz_host PUBLIC orrery_script dep::cmocka)

fuzz_target(bundle orrery_assets)
fuzz_target(map orrery_maps)
fuzz_target(media orrery_assets fuzz_stb)
fuzz_target(pattern fuzz_host)
fuzz_target(recording orrery_timeline)
fuzz_target(source fuzz_host)
fuzz_target(text orrery_app)
fuzz_target(value orrery_sim)
