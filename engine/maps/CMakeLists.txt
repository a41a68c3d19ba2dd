orrery_package(mxml mxml)
orrery_module(maps orrery_assets orrery_draw dep::mxml)
