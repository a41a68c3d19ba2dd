# Three libraries that know nothing of each other, so that a program links only those it can use.
add_subdirectory(editor)
add_subdirectory(testing)
add_subdirectory(capture)

add_library(orrery_tools INTERFACE)
target_link_libraries(orrery_tools INTERFACE orrery_editor orrery_testing orrery_capture)
