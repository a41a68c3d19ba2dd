# Writes into OUTPUT a line for delay_load.c for each function of the DLLS that the static LIBRARIES
# call. COMPILER knows where MinGW's import libraries are, and NM reads them.

execute_process(COMMAND ${NM} --undefined-only ${LIBRARIES} OUTPUT_VARIABLE symbols)
string(REPLACE " U __imp_" " U " symbols "${symbols}")
string(REGEX MATCHALL " U [A-Z_a-z0-9]+" called "${symbols}")
list(TRANSFORM called REPLACE " U " "")
list(REMOVE_DUPLICATES called)

set(lines "")
foreach(dll IN LISTS DLLS)
  execute_process(COMMAND ${COMPILER} -print-file-name=lib${dll}.a OUTPUT_VARIABLE import_library
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${NM} --defined-only --extern-only ${import_library}
                  OUTPUT_VARIABLE exports)
  foreach(name IN LISTS called)
    string(FIND "${exports}" " I __imp_${name}\n" place)
    if(place GREATER -1)
      string(APPEND lines "DELAYED(${dll}, ${name})\n")
      list(REMOVE_ITEM called ${name})
    endif()
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "${lines}")
