add_executable(bench_history history_bench.c)
target_link_libraries(bench_history orrery_timeline)
target_link_options(bench_history PRIVATE LINKER:--wrap=clock_now)

add_executable(bench_debugger debugger_bench.c)
target_link_libraries(bench_debugger orrery_timeline)
