#!/usr/bin/env bash
# Fails if the engine's dependencies point the wrong way.
#
#   layers.sh FILE...   checks what these C files include
#   layers.sh BUILD     checks what the objects in that build folder call, since a header can
#                       declare a function that is defined higher up
set -euo pipefail

# Prints "uses FILE LINE HEADER" for includes, or "calls FILE SYMBOL" and "defines FILE SYMBOL".
facts() {
  if [ -d "$1" ]; then
    # An object whose source has gone stays in the folder, so ask what the build compiles.
    sed -nE 's|.* -o ([^ ]*engine/[^ ]*\.o) -c .*|\1|p' "$1/compile_commands.json" | grep -v '^tests/' |
      (cd "$1" && xargs nm --print-file-name --extern-only --portability) |
      sed -E 's|^.*engine/([a-z]+)/(.*/)?CMakeFiles/[^/]+/([^:]*)\.o:|engine/\1/\2\3|' |
      awk '{ print ($3 == "U" ? "calls" : "defines"), $1, $2 }'
  else
    awk -F '["<>]' 'FILENAME ~ /^engine\// && /^# *include/ { print "uses", FILENAME, FNR, $2 }' "$@"
  fi
}

facts "$@" | awk '
  # A layer may use itself, the layers and libraries that it names, and the layers below those.
  function layer(name, below, libraries,    count, names, i, other) {
    layers[name]
    allowed[name, name]
    count = split(below, names)
    for (i = 1; i <= count; i++)
      for (other in layers) if ((names[i], other) in allowed) allowed[name, other]
    count = split(libraries, names)
    for (i = 1; i <= count; i++) { allowed[name, names[i]]; guarded[names[i]] }
  }

  # The sub-folders of a layer, lowest first. Each may use those before it. The headers at the top
  # of the layer are its public face: other layers see only those, unless it is "open", and they
  # may not include a sub-folder. The C files at the top stand above every sub-folder, but for
  # those that the list names in their place.
  function folders(name, list, visibility,    count, names, i) {
    count = split(list, names)
    for (i = 1; i <= count; i++) rank[name, names[i]] = i
    if (visibility == "open") is_open[name]
  }

  function refuse(place, message) {
    print place ": " message
    failed = 1
  }

  # Of a path below engine/.
  function layer_of(path) { return substr(path, 1, index(path, "/") - 1) }
  function folder_of(path,    parts) { return split(path, parts, "/") > 2 ? parts[2] : "" }
  function rank_of(path) {
    if (folder_of(path) != "") return rank[layer_of(path), folder_of(path)]
    sub("/", SUBSEP, path)
    if (path in rank) return rank[path]
    return path ~ /\.h$/ ? 0 : 1000
  }

  # The sub-folders of a layer that is "apart" are libraries of their own, and none may use another,
  # but for the one that it names, which they share.
  function are_apart(a, b) {
    return layer_of(a) in apart && layer_of(a) == layer_of(b) &&
           folder_of(b) != "" && folder_of(b) != apart[layer_of(a)] && folder_of(a) != folder_of(b)
  }

  function check_include(place, file, header,    own, other) {
    own = layer_of(file)
    other = header
    sub(/[\/.].*/, "", other)
    if (header ~ SYSTEM && file !~ /^base\/os\//)
      refuse(place, "only base/os may include " header)
    else if (header in owner && index(file, owner[header]) != 1)
      refuse(place, "only " owner[header] " may include " header)
    else if (are_apart(file, header))
      refuse(place, header " belongs to another library")
    else if ((other in layers || other in guarded) && !((own, other) in allowed))
      refuse(place, own " may not include " header)
    else if (other in layers && other != own && folder_of(header) != "" && !(other in is_open))
      refuse(place, header " is private to " other)
    else if (other == own && rank_of(header) > rank_of(file) && !(own in is_open && !rank_of(file)))
      refuse(place, header " stands above this file")
  }

  function check_call(file, symbol,    home) {
    home = homes[symbol]
    if (are_apart(file, home))
      refuse("engine/" file, "uses " symbol ", which belongs to another library, in " home)
    else if (!((layer_of(file), layer_of(home)) in allowed) ||
        (layer_of(file) == layer_of(home) && rank_of(home) > rank_of(file)))
      refuse("engine/" file, "uses " symbol ", which is defined above it, in " home)
  }

  BEGIN {
    SYSTEM = "^(sys/.*|dirent|dlfcn|fcntl|fnmatch|glob|libgen|link|pthread|sched|signal|unistd|io|mach.*|mmsystem|psapi|windows)\\.h$"
    # What the standard headers declare, but other systems lack or do differently.
    SYSTEM_CALL = "^(__)?(realpath|fopen|fdopen|fileno|popen|system|remove|rename|mk[sd]temp|" \
                  "(un)?setenv|putenv|(local|gm)time_r|clock_gettime|nanosleep|uselocale)(64|_chk)?$"
    lua = "lua lauxlib lualib ldebug lfunc lgc lstate lstring ltable lvm"
    layer("base")
    layer("physics",  "base")
    layer("draw",     "base")
    layer("assets",   "base",                         "sndfile")
    layer("maps",     "assets draw",                  "mxml")
    layer("script",   "base",                         lua " ldebug lobject ltable lvm")
    layer("sim",      "script physics maps",          lua)
    layer("timeline", "sim")
    layer("render",   "draw assets",                  "epoxy GLES3")
    layer("audio",    "assets",                       "AL")
    layer("platform", "base",                         "GLFW EGL epoxy")
    layer("tools",    "timeline render platform",     lua)
    layer("export",   "maps",                         "zip")
    layer("app",      "tools render audio platform export")

    folders("base", "buffer.c failure.c hash.c math simd os", "open")

    folders("physics", "core world navigation query step audit broadphase truss solver sweep integrate character")

    folders("assets", "animation.c compression.c aseprite")

    folders("maps", "map.c formats")

    folders("script", "source vm program stdlib inspect hints reload rerun")

    folders("sim", "state bind game media entities maps frame api inspect layout loop reload")

    folders("timeline", "journal history recording run debug")

    folders("render", "gl software batch mesh paint")

    folders("tools", "capture debugger editor testing adapter", "open")
    apart["tools"] = "debugger"
    owner["gif_lib.h"] = "tools/capture/"

    folders("app", "cli session player commands playground")
  }

  { file = substr($2, length("engine/") + 1) }
  folder_of(file) != "" && !rank_of(file) && !(file in unlisted) {
    unlisted[file]
    refuse($2, "its folder is not listed in scripts/dev/layers.sh")
  }
  $1 == "uses" { check_include($2 ":" $3, file, $4) }
  $1 == "defines" && file !~ /embedded_/ { homes[$3] = file }
  $1 == "calls" { callers[++calls] = file; symbols[calls] = $3 }

  END {
    for (i = 1; i <= calls; i++) {
      if (symbols[i] in homes) check_call(callers[i], symbols[i])
      else if (symbols[i] ~ SYSTEM_CALL && callers[i] !~ /^base\/os\//)
        refuse("engine/" callers[i], "only base/os may call " symbols[i])
    }
    exit failed
  }
'
