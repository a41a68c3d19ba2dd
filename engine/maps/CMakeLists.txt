orrery_package(mxml mxml mxml4)
orrery_module(maps orrery_assets orrery_draw dep::mxml)
