# Dependencies that are built from source: Lua on every target, and whatever a target has no
# package of. No source is committed. It is fetched once, into ORRERY_SOURCE_CACHE.

set(ORRERY_SOURCE_CACHE ${PROJECT_SOURCE_DIR}/.tools/sources
    CACHE PATH "Where fetched sources are kept")

# orrery_source(NAME PACKAGE name [URL url SHA256 hash] [EXACT] [OPTIONAL] [PATCHES file...]) sets
# NAME_source to a folder with the source of NAME. It comes from the first of:
#
# 1. ORRERY_<NAME>_SOURCE, a CMake or environment variable that names an archive or a folder.
# 2. The distribution's source PACKAGE, which apt checks against its signed index.
# 3. The upstream archive at URL, which must have the hash.
#
# With EXACT, only that archive will do: the distribution's counts if its original is the same
# file, and its patches are left out. PATCHES are applied to a copy in the build folder. An
# OPTIONAL source that cannot be had leaves NAME_source empty.
function(orrery_source name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXACT;OPTIONAL" "PACKAGE;URL;SHA256" PATCHES)
  string(TOUPPER ORRERY_${name}_SOURCE option)
  set(${option} "$ENV{${option}}" CACHE PATH "An archive or a folder with the source of ${name}")
  set(source "${${option}}")

  if(NOT source)
    set(source ${ORRERY_SOURCE_CACHE}/${arg_PACKAGE})
    if(arg_EXACT)
      get_filename_component(archive ${arg_URL} NAME)
      set(source ${ORRERY_SOURCE_CACHE}/${archive})
    endif()
    # An optional one is tried once for each build folder, not on every run.
    if(NOT EXISTS ${source} AND NOT source_lacks_${name})
      source_fetch(${source})
    endif()
    if(NOT EXISTS ${source})
      set(source_lacks_${name} ON CACHE INTERNAL "")
      set(${name}_source "" PARENT_SCOPE)
      return()
    endif()
  elseif(NOT EXISTS "${source}")
    message(FATAL_ERROR "${option} names ${source}, which does not exist.")
  endif()

  if(arg_EXACT AND NOT IS_DIRECTORY "${source}")
    file(SHA256 "${source}" hash)
    if(NOT hash STREQUAL arg_SHA256)
      message(FATAL_ERROR "${source} is not the archive at ${arg_URL}: its hash differs.")
    endif()
  endif()
  if(arg_PATCHES OR NOT IS_DIRECTORY "${source}")
    source_prepare(source "${source}")
  endif()
  set(${name}_source "${source}" PARENT_SCOPE)
endfunction()

# orrery_source_library(NAME HEADERS SOURCE...) builds the library source_NAME, as dep::NAME.
function(orrery_source_library name headers)
  add_library(source_${name} STATIC ${ARGN})
  target_include_directories(source_${name} SYSTEM PUBLIC ${headers})
  # Their warnings are not ours to mend.
  target_compile_options(source_${name} PRIVATE -w)
  add_library(dep::${name} ALIAS source_${name})
endfunction()

# orrery_borrow_headers(HEADER...) takes libraries that are only a header from this machine, into the
# folder `borrowed`. They are copied, since a cross build must not see the C library beside them.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
function(orrery_borrow_headers)
  foreach(header IN LISTS ARGN)
    find_file(ORRERY_${header} ${header} PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
              NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    configure_file(${ORRERY_${header}} ${borrowed}/${header} COPYONLY)
  endforeach()
endfunction()

# The rest are steps of orrery_source, and read its arguments.

# Makes `destination` whole or not at all, since several builds may share the cache.
function(source_fetch destination)
  file(MAKE_DIRECTORY ${ORRERY_SOURCE_CACHE})
  file(LOCK ${ORRERY_SOURCE_CACHE} DIRECTORY GUARD FUNCTION)
  if(EXISTS ${destination})
    return()
  endif()

  message(NOTICE "Fetching the source of ${name}")
  set(work ${ORRERY_SOURCE_CACHE}/fetching)
  file(REMOVE_RECURSE ${work})
  file(MAKE_DIRECTORY ${work})
  set(found "")
  set(log "")
  source_from_distribution()
  if(NOT found AND arg_URL)
    source_from_upstream()
  endif()

  if(found)
    file(RENAME ${found} ${destination})
  endif()
  file(REMOVE_RECURSE ${work})
  if(NOT found AND arg_OPTIONAL)
    message(NOTICE "Going on without the source of ${name}; ${option} can name it.")
  elseif(NOT found)
    message(FATAL_ERROR "Could not fetch the source of ${name}. Download it, and set ${option} to "
                        "the archive or its folder.\n${log}")
  endif()
endfunction()

function(source_from_distribution)
  find_program(ORRERY_APT apt-get NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ORRERY_APT)
    return()
  endif()

  set(wanted */debian)
  set(options "")
  if(arg_EXACT)
    set(wanted *.orig.tar.*)
    set(options --tar-only)
  endif()
  execute_process(COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/dev/apt_source.sh
                          ${ORRERY_SOURCE_CACHE}/apt ${options} ${arg_PACKAGE}
                  WORKING_DIRECTORY ${work} OUTPUT_VARIABLE log ERROR_VARIABLE log
                  RESULT_VARIABLE failed)
  set(log "${log}" PARENT_SCOPE)
  if(failed)
    return()
  endif()

  file(GLOB candidates ${work}/${wanted})
  foreach(candidate IN LISTS candidates)
    if(arg_EXACT)
      file(SHA256 ${candidate} hash)
      if(hash STREQUAL arg_SHA256)
        set(found ${candidate} PARENT_SCOPE)
      endif()
    else()
      get_filename_component(folder ${candidate} DIRECTORY)
      set(found ${folder} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(source_from_upstream)
  file(DOWNLOAD ${arg_URL} ${work}/archive STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 30)
  list(POP_FRONT status failed)
  if(NOT failed)
    file(SHA256 ${work}/archive hash)
    set(status "its hash is ${hash}, not ${arg_SHA256}")
  endif()
  if(failed OR NOT hash STREQUAL arg_SHA256)
    set(log "${log}${arg_URL}: ${status}" PARENT_SCOPE)
  else()
    set(found ${work}/archive PARENT_SCOPE)
  endif()
endfunction()

# Unpacks or copies `source` into the build folder, and patches it. The folder is named after what
# went into it, so an edited patch rebuilds the library.
function(source_prepare result source)
  file(TIMESTAMP "${source}" inputs)
  foreach(patch IN LISTS arg_PATCHES)
    file(SHA256 ${patch} hash)
    string(APPEND inputs ${hash})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_PATCHES})
  string(SHA256 hash "${source}${inputs}")
  string(SUBSTRING ${hash} 0 8 hash)
  set(home ${PROJECT_BINARY_DIR}/sources/${name})
  set(${result} ${home}/${hash} PARENT_SCOPE)
  if(EXISTS ${home}/${hash})
    return()
  endif()

  file(REMOVE_RECURSE ${home})
  if(IS_DIRECTORY "${source}")
    file(COPY "${source}/" DESTINATION ${home}/new/copy NO_SOURCE_PERMISSIONS)
  else()
    file(ARCHIVE_EXTRACT INPUT "${source}" DESTINATION ${home}/new)
  endif()
  file(GLOB top ${home}/new/*)

  foreach(patch IN LISTS arg_PATCHES)
    find_program(ORRERY_PATCH patch NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    execute_process(COMMAND ${ORRERY_PATCH} -p1 -f -F0 -i ${patch} WORKING_DIRECTORY ${top}
                    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "${patch} does not fit ${source}. It is for ${arg_URL}.\n${log}")
    endif()
  endforeach()
  file(RENAME ${top} ${home}/${hash})
endfunction()
