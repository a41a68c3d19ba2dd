local support = {}

-- Starts a scene from the source of main.lua, or from a table of files.
function support.start(files, options)
  options = options or {}
  options.files = type(files) == "string" and { ["main.lua"] = files } or files
  return launch(options)
end

-- Edits main.lua, and returns what the reload had to say, a line each.
function support.edit(game, old, new)
  game:edit("main.lua", old, new)
  return table.concat(game:notes(), "\n")
end

function support.assert_contains(text, part)
  if not text:find(part, 1, true) then error(("expected %q in %q"):format(part, text), 2) end
end

return support
