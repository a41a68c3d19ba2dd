# orrery_embed(TARGET SYMBOL ROOT FILE...) compiles files into TARGET as `const EmbeddedFile
# SYMBOL[]` (see base/embedded.h). Each is named by its path below ROOT.

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "#include \"base/embedded.h\"\n")
  set(entries "")
  set(index 0)
  string(REPLACE "|" ";" FILES "${FILES}")
  foreach(file IN LISTS FILES)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(RELATIVE_PATH name "${ROOT}" "${file}")
    string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND entries "{\"${name}\", (const char *)file${index}, sizeof file${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE "${OUTPUT}" "${arrays}const EmbeddedFile ${SYMBOL}[] = {\n${entries}{0}};\n")
  return()
endif()

function(orrery_embed target symbol root)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  list(JOIN ARGN "|" files)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DSYMBOL=${symbol} -DROOT=${root} -DFILES=${files}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
