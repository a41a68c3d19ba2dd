orrery_module(physics orrery_base)
