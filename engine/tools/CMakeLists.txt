# Separate libraries, so that a program links only those it can use.
add_subdirectory(debugger)
add_subdirectory(editor)
add_subdirectory(capture)
add_library(orrery_tools INTERFACE)
target_link_libraries(orrery_tools INTERFACE orrery_editor orrery_capture)

if(NOT EMSCRIPTEN)
  add_subdirectory(testing)
  add_subdirectory(adapter)
  target_link_libraries(orrery_tools INTERFACE orrery_testing orrery_adapter)
endif()
