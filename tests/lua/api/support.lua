-- What the tests of the API share.
local support = {}

local here = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
if package.config:sub(1, 1) == "/" then support.shell = dofile(here .. "/../../e2e/shell.lua") end

-- Launches a scene from its source.
function support.play(source, options)
  options = options or {}
  options.files = options.files or {}
  options.files["main.lua"] = source or ""
  options.threads = 1
  return launch(options)
end

-- Each case is a line of Lua and a part of its error. It must be blamed on that line of the scene, and leave
-- the game as it was even if the scene catches it and plays on.
function support.refuses(setup, cases)
  local lines = { "cases = {" }
  for i, case in ipairs(cases) do
    lines[i + 1] = ("function() %s; return end,"):format(case[1])
  end
  local game = support.play(("%s }\n%s"):format(table.concat(lines, "\n"), setup))
  for i, case in ipairs(cases) do
    local before = game:hash()
    local ok, problem = game:eval(("pcall(cases[%d])"):format(i))
    assert(not ok, case[1] .. " was accepted")
    local place = ("main.lua:%d: "):format(i + 1)
    assert(problem:sub(1, #place) == place and problem:find(case[2], 1, true), case[1] .. " gave " .. problem)
    assert_equal(game:hash(), before, case[1] .. " changed the game")
  end
end

return support
