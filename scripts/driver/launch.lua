-- `launch`, `replay` and `game:edit`.

---@type DriverNative, string, Game[]
local native, test_folder, games = ...

---@param low number
---@param high number
---@return fun(value: any): boolean
local function number_within(low, high)
  return function(value) return type(value) == "number" and value >= low and value <= high end
end

---@param key_type string
---@return fun(value: any): boolean
local function strings_by(key_type)
  return function(value)
    if type(value) ~= "table" then return false end
    for key, item in pairs(value) do
      if type(key) ~= key_type or type(item) ~= "string" then return false end
    end
    return true
  end
end

---@param value any
---@return boolean
local function is_boolean(value) return type(value) == "boolean" end

---@param value any
---@return boolean
local function is_whole(value) return type(value) == "number" and math.tointeger(value) ~= nil end

local OPTIONS = {
  memory = { number_within(1, 1 << 20), "a number of megabytes" },
  history = { number_within(1, 1 << 20), "a number of megabytes" },
  time_limit = { number_within(0.001, 1e6), "a number of seconds" },
  threads = { number_within(1, 1024), "a number from 1" },
  echo = { is_boolean, "true or false" },
  may_fail = { is_boolean, "true or false" },
  seed = { is_whole, "a whole number", not_for_replay = true },
  args = { strings_by("number"), "a list of strings", not_for_replay = true },
  files = { strings_by("string"), "a table of paths and their contents", not_for_replay = true },
}

---@param word string
---@param known table<string, any>
---@return string
local function did_you_mean(word, known)
  local names = {}
  for name in pairs(known) do
    names[#names + 1] = name:gsub("%.lua$", "")
  end
  local nearest = native.suggest(word, names)
  return nearest and ("; did you mean '%s'?"):format(nearest) or ""
end

---@param given any
---@param is_replay boolean
---@return table
local function check_options(given, is_replay)
  if given ~= nil and type(given) ~= "table" then error("the options must be a table", 3) end
  local options = { seed = 1, args = {}, files = {} }
  for name, value in pairs(given or {}) do
    local rule = OPTIONS[name]
    if not rule then
      error(("unknown option '%s'%s"):format(name, did_you_mean(tostring(name), OPTIONS)), 3)
    elseif is_replay and rule.not_for_replay then
      error(("a replay has its own '%s'"):format(name), 3)
    elseif not rule[1](value) then
      error(("the option '%s' must be %s"):format(name, rule[2]), 3)
    end
    options[name] = value
  end
  return options
end

---@param path string
---@return string
local function beside_test(path)
  local is_windows = package.config:sub(1, 1) == "\\"
  if is_windows then path = path:gsub("\\", "/") end
  local is_absolute = path:match("^/") or is_windows and path:match("^%a:")
  return (is_absolute or test_folder == ".") and path or test_folder .. "/" .. path
end

---Sets the options that say where the scene's files are.
---@param scene_name string
---@param options table
local function locate(scene_name, options)
  local path = beside_test(scene_name)
  local found = native.path_kind(path)
  local example = scene_name:gsub("%.lua$", "") .. ".lua"
  if options.files[scene_name] then
    options.folder, options.main = test_folder .. "/", scene_name
  elseif found == "folder" then
    options.folder, options.main = path, "main.lua"
  elseif found == "file" then
    options.folder, options.main = path:match("^.*/") or ".", path:match("[^/]*$")
  elseif native.examples[example] then
    options.is_example, options.main = true, example
  else
    local hint = did_you_mean(scene_name, native.examples)
    error(("there is no file %s, nor an example of that name%s"):format(path, hint), 3)
  end
end

---@param game Game
---@param options table
---@return Game
local function adopt(game, options)
  games[#games + 1] = game
  if not options.may_fail then
    game:step(0) -- raises the error of a game that did not start
  end
  return game
end

---@param scene_name string | table | nil
---@param given table?
---@return Game
local function launch_game(scene_name, given)
  if type(scene_name) == "table" then
    scene_name, given = nil, scene_name
  elseif scene_name ~= nil and type(scene_name) ~= "string" then
    error("launch takes the path of a scene, a table of options, or both", 2)
  end
  local options = check_options(given, false)
  locate(scene_name or "main.lua", options)
  return adopt(native.launch(options), options)
end

---@param path string
---@param given table?
---@return Game
local function open_replay(path, given)
  if type(path) ~= "string" then error("replay takes the path of a recording", 2) end
  local options = check_options(given, true)
  options.path = beside_test(path)
  return adopt(native.replay(options), options)
end

---@param game Game
---@param ... any a file, the old text and the new; or a list of such lists
function native.methods.edit(game, ...)
  local edits = type(...) == "table" and ... or { { ... } }
  local contents, order = {}, {}
  for _, edit in ipairs(edits) do
    if not strings_by("number")(edit) or #edit ~= 3 then
      error("an edit is a file, the text to find in it, and the text to put there", 2)
    end
    local file, old, new = table.unpack(edit)
    order[#order + 1] = not contents[file] and file or nil
    local text = contents[file] or game:read(file)
    local first, last = text:find(old, 1, true)
    if not first then error(("%s does not contain %q"):format(file, old), 2) end
    contents[file] = text:sub(1, first - 1) .. new .. text:sub(last + 1)
  end
  local arguments = {}
  for index, file in ipairs(order) do
    arguments[2 * index - 1], arguments[2 * index] = file, contents[file]
  end
  game:write(table.unpack(arguments))
end

setmetatable(native.methods, {
  __index = function(methods, name)
    error(("a game has no method '%s'%s"):format(name, did_you_mean(tostring(name), methods)), 2)
  end,
})

return launch_game, open_replay
