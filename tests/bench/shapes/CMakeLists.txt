add_executable(bench_shapes main.c scenes.c quality.c engine_orrery.c)
target_link_libraries(bench_shapes orrery_physics)

find_package(box2d 3.2 QUIET CONFIG)
if(box2d_FOUND)
  target_sources(bench_shapes PRIVATE engine_box2d.c)
  target_link_libraries(bench_shapes box2d::box2d)
  target_compile_definitions(bench_shapes PRIVATE HAVE_BOX2D)
endif()
