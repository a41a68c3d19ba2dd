#!/usr/bin/env bash
# layers.sh FILE...: fails if an engine file includes a layer that is not below its own, or a
# library that belongs to another layer.
exec awk '
  # A layer may include itself, the layers and libraries that it names, and the layers below those.
  function layer(name, below, libraries,    count, names, i, other) {
    layers[name]
    allowed[name, name]
    count = split(below, names)
    for (i = 1; i <= count; i++)
      for (other in layers) if ((names[i], other) in allowed) allowed[name, other]
    count = split(libraries, names)
    for (i = 1; i <= count; i++) { allowed[name, names[i]]; guarded[names[i]] }
  }

  BEGIN {
    lua = "lua lauxlib lualib"
    layer("base")
    layer("physics",  "base")
    layer("draw",     "base")
    layer("assets",   "base",                         "sndfile")
    layer("script",   "base",                         lua)
    layer("sim",      "script physics draw assets",   lua)
    layer("timeline", "sim")
    layer("render",   "draw assets",                  "epoxy GLES3")
    layer("audio",    "assets",                       "AL")
    layer("platform", "base",                         "GLFW EGL epoxy")
    layer("tools",    "timeline render platform",     lua)
    layer("export",   "assets",                       "zip")
    layer("app",      "tools render audio platform export")
  }

  FILENAME ~ /^engine\// && /^#[ ]*include/ {
    split(FILENAME, path, "/")
    split($0, quoted, /["<>]/)
    split(quoted[2], parts, /[\/.]/)
    checked = /"/ || parts[1] in layers || parts[1] in guarded
    if (checked && !((path[2], parts[1]) in allowed)) {
      printf "%s:%d: engine/%s may not include %s\n", FILENAME, FNR, path[2], quoted[2]
      failed = 1
    }
  }

  END { exit failed }
' "$@"
