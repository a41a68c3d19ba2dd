orrery_package(glfw glfw3)
orrery_package(epoxy epoxy)
orrery_module(platform orrery_base dep::glfw dep::epoxy)
