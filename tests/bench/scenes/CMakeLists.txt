add_executable(bench_scene scene_bench.c)
target_link_libraries(bench_scene orrery_sim orrery_render orrery_platform)

add_executable(bench_steering steering_bench.c)
target_link_libraries(bench_steering orrery_sim)
target_link_options(bench_steering PRIVATE -Wl,--wrap=clock_now)
