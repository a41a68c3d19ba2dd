-- What the tests of the examples share.
local examples = {}

local SCENES = "../../../scripts/scenes/"
local FOLDER = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$") .. SCENES

-- Starts an example from its source file, so that an edit can be tested without a build.
function examples.launch(name, options) return launch(SCENES .. name .. ".lua", options) end

function examples.source(name)
  local file <close> = assert(io.open(FOLDER .. name .. ".lua"))
  return file:read("a")
end

-- The path of every file in scripts/scenes and below, in order.
local function list_files()
  local on_unix = "cd '" .. FOLDER:gsub("'", [['\'']]) .. '\' && find "$PWD" -type f'
  local on_windows = 'dir /b /s /a-d "' .. FOLDER:gsub("/", "\\") .. '"'
  local listing = assert(io.popen(package.config:sub(1, 1) == "/" and on_unix or on_windows))
  local paths = {}
  for line in listing:lines() do
    paths[#paths + 1] = line:gsub("\\", "/"):match(".*/scripts/scenes/(.*)")
  end
  assert(listing:close())
  table.sort(paths)
  return paths
end

-- The files in the folder of its name, by path, which `orrery new --from` copies with it.
function examples.files(name)
  local files = {}
  for _, path in ipairs(list_files()) do
    if path:match("^(.-)/") == name then
      local file <close> = assert(io.open(FOLDER .. path, "rb"))
      files[path] = file:read("a")
    end
  end
  return files
end

-- The name of every file in scripts/scenes but the gallery, in order.
function examples.names()
  local names = {}
  for _, path in ipairs(list_files()) do
    if path ~= "gallery.lua" then names[#names + 1] = path:match("^([^/]*)%.lua$") end
  end
  return names
end

-- Steps until the expression is true in the game.
function examples.wait(game, condition, seconds)
  for _ = 1, (seconds or 10) * 60 do
    if game:eval(condition) then return end
    game:step()
  end
  error("never true: " .. condition, 2)
end

function examples.click(game, x, y, button)
  game:mouse(x, y)
  game:tap(button or "mouse1")
  game:step(2)
end

-- Presses at `from`, moves to `to` over some ticks, and lets go.
function examples.drag(game, from, to, ticks)
  game:mouse(from:unpack())
  game:press("mouse1")
  game:step()
  for tick = 1, ticks do
    game:mouse(from:lerp(to, tick / ticks):unpack())
    game:step()
  end
  game:release("mouse1")
  game:step()
end

return examples
