# Language level, warnings, and the floating-point rules that determinism rests on.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Assertions stay on: an engine bug should stop at its cause.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

add_compile_definitions(_GNU_SOURCE ORRERY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers)
# `&` between comparisons is how hot loops avoid a branch.
add_compile_options(-Wno-bitwise-instead-of-logical)

# A fused multiply-add rounds once where other CPUs round twice.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(ORRERY_WERROR)
  add_compile_options(-Werror)
endif()
if(ORRERY_SANITIZE)
  add_compile_options(-O1 -fsanitize=${ORRERY_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ORRERY_SANITIZE})
  # Clang's form of this check also refuses NULL + 0, which is the end of every empty array here.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
endif()

if(NOT EMSCRIPTEN AND NOT WIN32)
  find_package(PkgConfig REQUIRED)
endif()
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
endif()
