orrery_module(script orrery_base dep::lua)
