# `cmake --install`, and the Debian package that `cpack` makes.

include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

# An exported game is a copy of this executable, with its libraries in lib/. DT_RPATH, unlike
# DT_RUNPATH, also serves what those libraries need in turn.
set_target_properties(orrery PROPERTIES INSTALL_RPATH "$ORIGIN/lib" BUILD_WITH_INSTALL_RPATH ON
                                        INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT APPLE)
  target_link_options(orrery PRIVATE LINKER:--disable-new-dtags)
endif()

install(TARGETS orrery)
install(DIRECTORY ${PROJECT_BINARY_DIR}/web DESTINATION ${data}/orrery OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/playground DESTINATION ${data}/orrery OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/windows DESTINATION ${data}/orrery OPTIONAL PATTERN *.zip EXCLUDE)
install(CODE "if(NOT EXISTS [[${PROJECT_BINARY_DIR}/web/orrery.wasm]])
  message(STATUS [[Leaving out the web runtime. To export for the web, run scripts/dev/web.sh first.]])
endif()")
install(DIRECTORY scripts/api scripts/scenes DESTINATION ${data}/orrery)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY ${packaging}/vscode DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES ${packaging}/orrery.desktop DESTINATION ${data}/applications)
install(FILES ${packaging}/orrery.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LICENSE ${packaging}/third-party.txt
             ${packaging}/orrery.1)
file(READ LICENSE licence)
file(READ ${packaging}/third-party.txt third_party)
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${licence}\n\n${third_party}")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)

execute_process(COMMAND gzip -9n INPUT_FILE ${packaging}/orrery.1
                OUTPUT_FILE ${PROJECT_BINARY_DIR}/orrery.1.gz)
install(FILES ${PROJECT_BINARY_DIR}/orrery.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Orrery authors" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lua-scriptable 2D game sandbox")
set(CPACK_PACKAGE_DESCRIPTION "\
Orrery plays 2D games written in Lua. Edits take effect without losing the
game, any moment can be rewound and played again under the new code, and a
game can be exported as a web page or as a folder for Linux or Windows.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded as the program runs, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg")
include(CPack)
