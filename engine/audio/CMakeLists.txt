orrery_package(openal openal)
orrery_module(audio orrery_assets dep::openal)
