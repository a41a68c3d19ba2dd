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
local PRINTED_LINES = 20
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

---Adds the test's own frames to an error, with their source.
---@param problem any
---@return string | table
local function trace(problem)
  if getmetatable(problem) == SKIPPED then return problem end
  local lines = { (tostring(problem):gsub("^%[driver%]:%d+: ", "")) }
  for level = 2, 40 do
    local frame = debug.getinfo(level, "Sl")
    if frame and frame.source:sub(1, 1) == "@" then
      local file, line = frame.source:sub(2), frame.currentline
      lines[#lines + 1] = ("at %s:%d: %s"):format(file, line, source_line(file, line))
    end
  end
  return table.concat(lines, "\n")
end

---What a game has to add to the report of a failure: its traceback, and the last it printed.
---@param game Game
---@param problem string
---@return string
local function evidence(game, problem)
  local lines = {}
  local last = game:error()
  if last and problem:find(last.message, 1, true) then lines[1] = last.report:match("\n(.+)") end
  local printed = {}
  for line in game:printed():sub(-4096):gmatch("[^\n]+") do
    printed[#printed + 1] = "printed: " .. line
  end
  table.move(printed, math.max(1, #printed - PRINTED_LINES + 1), #printed, #lines + 1, lines)
  return table.concat(lines, "\n")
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
  local details = { tostring(problem) }
  for index = math.max(1, #games - 1), #games do
    local is_open, text = pcall(evidence, games[index], details[1])
    details[#details + 1] = is_open and text or nil
  end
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

---@param name string
---@return function | string, string?
local function find_beside_test(name)
  local file = ("%s/%s.lua"):format(folder, name:gsub("%.", "/"))
  if native.path_kind(file) ~= "file" then return ("no file '%s'"):format(file) end
  return assert(loadfile(file)), file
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
table.insert(package.searchers, 2, find_beside_test)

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
