-- Holds the engine to what a release did. RELEASE/GROUP_test.lua declares cases, and RELEASE/GROUP/ has
-- what the release made of each: NAME.orrery, a recording, and NAME.txt, its output and last hash.
--
--   local suite = require "compat.suite"
--   local group = suite.group()
--   group:recording("drop", {
--     scene = "function scene.init() world.circle { vy = 100 } end",
--     play = function(game) game:step(60) end,
--   })
--
-- Under record.sh, the engine that runs the tests first writes the files that are missing.
local suite = {}

local IS_RECORDING = os.getenv("ORRERY_RECORD") ~= nil
local TICKS_BETWEEN_HASHES = 30

local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local function state_of(game) return ("tick %d, hash %s\n"):format(game:status().tick, game:hash()) end

local function assert_same_lines(actual, expected, label)
  local next_actual, next_expected = actual:gmatch("[^\n]*\n?"), expected:gmatch("[^\n]*\n?")
  for number = 1, math.huge do
    local line, wanted = next_actual(), next_expected()
    assert_equal(line, wanted, ("%s, line %d"):format(label, number))
    if not line then return end
  end
end

-- A game that saves itself to `path` as it steps. Each save leaves a full hash in the recording, which
-- narrows down a divergence that moves no body.
local function with_hashes(game, path)
  local saving = {}
  function saving:step(ticks)
    local left = ticks or 1
    repeat
      game:step(math.min(left, TICKS_BETWEEN_HASHES))
      left = left - TICKS_BETWEEN_HASHES
      if left >= 0 then game:record(path) end
    until left <= 0
  end
  local function forward(_, method)
    return function(_, ...) return game[method](game, ...) end
  end
  return setmetatable(saving, { __index = forward })
end

---@class CompatCase
---@field scene string? The source of main.lua.
---@field files table<string, string>? Other files, by path.
---@field main string? A scene on disk, in place of `scene`.
---@field args string[]?
---@field play fun(game: Game)? Plays the scene.
---@field make fun(path: string)? In place of all those: writes a recording that no test's game could.
---@field corrected string? What the release had wrong here. The recording then only has to play to its end.

-- Returns the game after `case.play`, and saves it if there is a `path`.
local function play_live(case, path)
  local files = { ["main.lua"] = case.scene }
  for name, contents in pairs(case.files or {}) do
    files[name] = contents
  end
  local game = launch(case.main or "main.lua", { files = files, args = case.args, threads = 2 })
  case.play(path and with_hashes(game, path) or game)
  if path then game:record(path) end
  return game
end

local function check_exact(case, paths)
  local game = replay(paths.recording, { threads = 1 })
  game:play()
  local expected = assert(read(paths.output), paths.output .. " is missing")
  assert_same_lines(game:printed() .. state_of(game), expected, paths.output)
  if case.play then assert_equal(state_of(play_live(case)), state_of(game), "played from its source") end
end

local function check_corrected(paths)
  local game = replay(paths.recording, { threads = 1 })
  local is_exact, problem = pcall(game.play, game)
  assert(not is_exact, "it is marked as corrected, but plays as it did")
  assert(problem:find("has diverged"), problem)
  assert(not game:status().stopped, game:error() and game:error().report)
  assert_equal(game:status().tick, tonumber(read(paths.output):match("tick (%d+), hash %x+\n$")))
end

local Group = {}
Group.__index = Group

---The cases of the test file that calls it.
function suite.group()
  local folder = debug.getinfo(2, "S").source:match("^@(.*)_test%.lua$")
  return setmetatable({ folder = folder, name = folder:match("[^/]*$") }, Group)
end

---The release's recording plays with all its checks and prints the same, and playing the case anew ends
---in the same game.
---@param name string
---@param case CompatCase
function Group:recording(name, case)
  local path = ("%s/%s"):format(self.folder, name)
  local paths = { recording = ("%s/%s.orrery"):format(self.name, name), output = path .. ".txt" }
  test(paths.recording, function()
    if IS_RECORDING and not read(paths.output) then
      if case.make then
        case.make(("%s/%s.orrery"):format(os.getenv("PWD"), path))
      else
        play_live(case, path .. ".orrery")
      end
      local game = replay(paths.recording)
      game:play()
      write(paths.output, game:printed() .. state_of(game))
    end
    if case.corrected then
      check_corrected(paths)
    else
      check_exact(case, paths)
    end
  end)
end

---The scene GROUP/NAME.lua, left alone, has the release's hash every 60 ticks up to 600.
---@param name string
function Group:unplayed(name)
  local scene, output = ("%s/%s.lua"):format(self.name, name), ("%s/%s.txt"):format(self.folder, name)
  test(scene, function()
    local game = launch(scene, { threads = 1 })
    local states = state_of(game)
    for _ = 1, 10 do
      game:step(60)
      states = states .. state_of(game)
    end
    if IS_RECORDING and not read(output) then write(output, states) end
    assert_same_lines(states, assert(read(output), output .. " is missing"), output)
  end)
end

return suite
