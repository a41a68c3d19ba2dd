orrery_package(xxhash libxxhash)
orrery_module(base dep::xxhash Threads::Threads m ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:rt>
              $<$<PLATFORM_ID:Windows>:winmm>)
if(WIN32)
  target_compile_definitions(orrery_base PRIVATE _FILE_OFFSET_BITS=64)
endif()
