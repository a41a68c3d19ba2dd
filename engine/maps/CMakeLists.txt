orrery_module(maps orrery_assets orrery_draw)
