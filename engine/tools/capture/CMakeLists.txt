# Not every distribution gives giflib a pkg-config file.
find_package(GIF 5.1 REQUIRED)
orrery_module(capture orrery_timeline orrery_render GIF::GIF)
