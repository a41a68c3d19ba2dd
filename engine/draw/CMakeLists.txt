orrery_module(draw orrery_base)
