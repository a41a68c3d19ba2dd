# Not every distribution gives giflib a pkg-config file.
if(NOT TARGET dep::gif)
  find_package(GIF 5.1 REQUIRED)
  add_library(dep::gif ALIAS GIF::GIF)
endif()
orrery_module(capture orrery_timeline orrery_render dep::gif)
