# The folder that scripts/dev/windows.sh zips, and the licences that go with orrery.exe.

get_property(licences GLOBAL PROPERTY orrery_licences)
file(WRITE ${PROJECT_BINARY_DIR}/windows-licenses.txt "\
Orrery ${PROJECT_VERSION} for Windows has these libraries built in, unmodified. libsndfile and mpg123 are
under the LGPL: scripts/dev/windows.sh, in Orrery's source, links the program with other versions of them.${licences}")

install(TARGETS orrery DESTINATION .)
install(FILES README.md LICENSE packaging/third-party.txt ${PROJECT_BINARY_DIR}/windows-licenses.txt
        DESTINATION .)
install(DIRECTORY docs DESTINATION .)
install(DIRECTORY packaging/vscode DESTINATION packaging)
install(DIRECTORY scripts/api scripts/scenes DESTINATION scripts)
