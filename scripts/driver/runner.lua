-- Runs one test file, and returns how many of its tests passed, failed and were skipped.

---@class DriverNative What the engine gives these scripts.
---@field load fun(name: string, ...): ...
---@field path_kind fun(path: string): "file" | "folder" | nil
---@field suggest fun(word: string, names: string[]): string?
---@field launch fun(options: table): Game
---@field replay fun(options: table): Game
---@field methods table<string, function>
---@field examples table<string, true>

---@type DriverNative, string, string?
local native, path, filter = ...

local folder = path:match("^(.*)/") or "."
local stdout = io.stdout
local PRINTED_LINES = 10
local SKIPPED = {}

---@type Game[]
local games = {}
---@type { name: string, body: function }[]
local tests = {}
local is_loading = true
local passed, failed, skipped = 0, 0, 0

---@param label string
---@param name string
---@param details string?
local function report(label, name, details)
  stdout:write(("%-6s%s\n"):format(label, name))
  for line in (details or ""):gmatch("[^\n]+") do
    stdout:write("        ", line, "\n")
  end
  stdout:flush()
end

---@param file string
---@param number integer
---@return string
local function source_line(file, number)
  local handle <close> = io.open(file)
  for line in handle and handle:lines() or function() end do
    number = number - 1
    if number == 0 then return line:match("^%s*(.-)%s*$") end
  end
  return ""
end

---@class Problem
---@field message string
---@field frames string[] The test's own, with their source.

---@param raised any
---@return Problem | table
local function trace(raised)
  if getmetatable(raised) == SKIPPED then return raised end
  local is_text = type(raised) == "string" or getmetatable(raised) ~= nil
  local message = is_text and tostring(raised) or ("the error is a %s value"):format(type(raised))
  local frames = {}
  for level = 2, 40 do
    local frame = debug.getinfo(level, "Sl")
    if frame and frame.source:sub(1, 1) == "@" then
      local file, line = frame.source:sub(2), frame.currentline
      local text = ("at %s:%d: %s"):format(file, line, source_line(file, line))
      if text ~= frames[#frames] then frames[#frames + 1] = text end
    end
  end
  return { message = message:gsub("^%[driver%]:%d+: ", ""), frames = frames }
end

---The scene's traceback, if the failure is its error.
---@param game Game
---@param message string
---@return string?
local function scene_traceback(game, message)
  local last = game:error()
  if not last or not message:find(last.message, 1, true) then return nil end
  local _, message_end = last.report:find(last.message, 1, true)
  return message_end and last.report:sub(message_end + 1)
end

---@param game Game
---@return string
local function last_printed(game)
  local lines = {}
  for line in game:printed():sub(-4096):gmatch("[^\n]+") do
    lines[#lines + 1] = "printed: " .. line
  end
  return table.concat(lines, "\n", math.max(1, #lines - PRINTED_LINES + 1))
end

---Adds what each of the last two games has to say, unless it is closed.
---@param details string[]
---@param ask fun(game: Game, message: string): string?
local function add_evidence(details, ask)
  for index = math.max(1, #games - 1), #games do
    local is_open, text = pcall(ask, games[index], details[1])
    if is_open and text ~= details[#details] then details[#details + 1] = text end
  end
end

---Reports anything but success.
---@param name string
---@param body function
---@return boolean
local function attempt(name, body)
  local succeeded, problem = xpcall(body, trace)
  if succeeded then
    return true
  elseif getmetatable(problem) == SKIPPED then
    skipped = skipped + 1
    report("skip", name, problem.reason)
    return false
  end
  -- Running out of memory passes by the handler.
  if type(problem) ~= "table" then problem = { message = tostring(problem), frames = {} } end
  local details = { problem.message }
  add_evidence(details, scene_traceback)
  table.move(problem.frames, 1, #problem.frames, #details + 1, details)
  add_evidence(details, last_printed)
  failed = failed + 1
  report("FAIL", name, table.concat(details, "\n"))
  return false
end

---@param first integer
local function close_games(first)
  while #games >= first do
    table.remove(games):close()
  end
end

---A searcher for `require`: beside the test, and in the folders above it up to the working directory.
---@param name string
---@return function | string, string?
local function find_near_test(name)
  local missing = {}
  local place = folder ---@type string?
  while place do
    local file = ("%s/%s.lua"):format(place, name:gsub("%.", "/"))
    if native.path_kind(file) == "file" then return assert(loadfile(file, "t")), file end
    missing[#missing + 1] = ("no file '%s'"):format(file)
    place = place:match("^([^/].*)/")
  end
  return table.concat(missing, "\n\t")
end

local globals = native.load("checks.lua")
globals.launch, globals.replay = native.load("launch.lua", native, folder, games)

function globals.test(name, body)
  if type(name) ~= "string" or type(body) ~= "function" then
    error("test takes a name and a function", 2)
  elseif not is_loading then
    error("a test cannot be defined inside another", 2)
  end
  tests[#tests + 1] = { name = name, body = body }
end

function globals.skip(reason) error(setmetatable({ reason = reason and tostring(reason) }, SKIPPED)) end

for name, value in pairs(globals) do
  _G[name] = value
end
table.insert(package.searchers, 2, find_near_test)
-- The rest of the tests would not run, and the status would hide any failure.
rawset(os, "exit", function() error("a test cannot exit; use skip() or error()", 2) end)

local function load_file()
  local chunk, problem = loadfile(path, "t")
  return (chunk or error(problem, 0))()
end

stdout:write(path, "\n")
if attempt("loading the file", load_file) then
  is_loading = false
  local first_game = #games + 1
  for _, case in ipairs(tests) do
    local is_wanted = not filter or case.name:find(filter, 1, true)
    if is_wanted and attempt(case.name, case.body) then
      passed = passed + 1
      report("ok", case.name)
    end
    close_games(first_game)
  end
end
close_games(1)
return passed, failed, skipped
