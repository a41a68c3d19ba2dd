orrery_package(xxhash libxxhash)
orrery_module(base dep::xxhash Threads::Threads m ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:rt>)
