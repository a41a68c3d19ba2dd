orrery_module(physics orrery_base)

# GCC packs a Vec2's halves through the stack when it vectorises, which stalls the hottest loops.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(orrery_physics PRIVATE -fno-tree-slp-vectorize)
  if(NOT ORRERY_SANITIZE)
    target_compile_options(orrery_physics PRIVATE $<$<CONFIG:Release>:-O3>)
  endif()
endif()
