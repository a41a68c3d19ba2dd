-- A random program of several modules, with the state that a game of it should have. Each refactor
-- changes the source, and changes that state as the rules of docs/reload.md say.
--
-- A value of the source is a number, or a shape: { fields = }, or { items = }. A shape's `own` is the
-- table that it stands for in the game, and a variable's `live` is its value there.
local Program = {}
Program.__index = Program

local function pick(list) return #list > 0 and list[math.random(#list)] or nil end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function remove(list, item)
  for i = #list, 1, -1 do
    if list[i] == item then table.remove(list, i) end
  end
end

-- Values are drawn from few, so that different tables often look alike.
local function random_value(depth)
  local function small() return math.random(0, 1) end
  local form = math.random(depth < 2 and 5 or 1)
  if form <= 2 then return small() end
  if form == 3 then return { fields = { x = small(), y = random_value(depth + 1) } } end

  local items = {}
  for i = 1, math.random(3) do
    items[i] = form == 4 and small() or { fields = { x = small() } }
  end
  return { items = items }
end

-- What the top level makes of a value. Unless it is only `to_compare`, the game has it from now on.
local function instantiate(value, to_compare)
  if type(value) == "number" then return value end
  local made = {}
  for key, inner in pairs(value.fields or value.items) do
    made[key] = instantiate(inner, to_compare)
  end
  if not to_compare then value.own = made end
  return made
end

local function copy_value(value)
  if type(value) == "number" then return value end
  local entries = {}
  for key, inner in pairs(value.fields or value.items) do
    entries[key] = copy_value(inner)
  end
  return { [value.fields and "fields" or "items"] = entries }
end

-- A live value as a constructor. The game runs this function too.
Program.SHOW = [[
  local function show(value)
    if type(value) ~= "table" then return tostring(value) end
    local entries = {}
    for key, inner in pairs(value) do
      entries[#entries + 1] = ("[%q] = %s"):format(key, show(inner))
    end
    table.sort(entries)
    return "{ " .. table.concat(entries, ", ") .. " }"
  end
]]
local show = load(Program.SHOW .. "return show")()
Program.show, Program.pick, Program.sorted_keys = show, pick, sorted_keys

local function source_text(value) return show(instantiate(value, true)) end

-- A number that the program has never had, so that no edit undoes another.
function Program:fresh()
  self.last_number = self.last_number + 1
  return self.last_number
end

function Program:add_module()
  local number = self:fresh()
  local module =
    { file = "m" .. number, alias = "use" .. number, table = "M", variables = {}, functions = {} }
  table.insert(self.modules, math.random(2, #self.modules + 1), module)
  module.is_touched = true
  return module
end

function Program:add_variable(module, name, scope, value)
  local variable = { name = name, scope = scope, value = value, live = instantiate(value) }
  table.insert(module.variables, math.random(#module.variables + 1), variable)
  self.changed[name] = true
  return variable
end

function Program:add_function(module, name, tag)
  local definition = { name = name, tag = tag, tags = { [tag] = true }, breaks = 0 }
  table.insert(module.functions, math.random(#module.functions + 1), definition)
end

-- The notes must name the path at which live state is lost, or one that it starts with.
function Program:expect_note(module, variable, path)
  local names = { path }
  for before in path:gmatch("()[.[]") do
    table.insert(names, path:sub(1, before - 1))
  end
  if variable.scope == "field" then
    table.insert(names, module.saved_file and module.saved_file .. ".lua")
    table.insert(names, module.saved_table)
  end
  table.insert(self.lost, names)
end

-- The game is about to lose a variable's whole value.
function Program:lose(module, variable)
  self.changed[variable.name] = true
  if show(variable.live) ~= source_text(variable.value) then
    self:expect_note(module, variable, variable.name)
  end
end

function Program:lose_module(module)
  remove(self.modules, module)
  for _, variable in ipairs(module.variables) do
    self:lose(module, variable)
  end
  for _, definition in ipairs(module.functions) do
    definition.is_gone = true
  end
  self.changed[module.alias], self.changed[module.table] = true, true
  self.changed[module.saved_table or module.table] = true
end

-- Whether no other module has a variable or function of that name, which a move depends on.
function Program:is_unique(thing, list)
  for _, module in ipairs(self.modules) do
    for _, other in ipairs(module[list]) do
      if other ~= thing and other.name == thing.name then return false end
    end
  end
  return not self.shared_names[thing.name]
end

function Program:move(thing, list, from, to)
  if from == to or thing.scope == "field" or thing.scope == "block" or not self:is_unique(thing, list) then
    return
  end
  remove(from[list], thing)
  table.insert(to[list], math.random(#to[list] + 1), thing)
  thing.is_moved = true
  to.is_touched = true
end

function Program:move_some(from, to, chance)
  for _, list in ipairs { "variables", "functions" } do
    for _, thing in ipairs { table.unpack(from[list]) } do
      if math.random() < chance then self:move(thing, list, from, to) end
    end
  end
end

-- Each is given one of the modules.
local REFACTORS = {}

function REFACTORS.add_variable(self, module)
  self:add_variable(
    module,
    "v" .. self:fresh(),
    pick { "local", "local", "block", "global", "field" },
    random_value(0)
  )
end

function REFACTORS.remove_variable(self, module)
  local variable = pick(module.variables)
  if not variable then return end
  self:lose(module, variable)
  remove(module.variables, variable)
  return variable
end

function REFACTORS.rename_variable(self, module)
  local old = REFACTORS.remove_variable(self, module)
  if old then self:add_variable(module, "v" .. self:fresh(), old.scope, copy_value(old.value)) end
end

function REFACTORS.change_scope(self, module)
  local variable = pick(module.variables)
  if not variable or variable.scope == "field" or not self:is_unique(variable, "variables") then return end
  if variable.scope == "block" or variable.is_rescoped then return end
  variable.scope = variable.scope == "local" and pick { "global", "block" } or "local"
  variable.is_rescoped = true
end

local function edit_list(self, list)
  local items, number = list.items, self:fresh()
  local item = type(items[1]) == "number" and number or { fields = { x = number } }
  local form = math.random(3)
  if form == 1 and #items > 1 then
    table.remove(items, 1)
  elseif form == 2 then
    table.insert(items, math.random(2, #items + 1), item)
  else
    items[math.random(#items)] = item
  end

  for key in pairs(list.own) do
    list.own[key] = nil
  end
  for i, each in ipairs(items) do
    list.own[i] = instantiate(each)
  end
end

-- The paths within a list at which play has changed something.
local function played_paths(path, live, list)
  local paths = {}
  for i, item in ipairs(list.items) do
    local is_item_played = type(item) == "table" and live[i] == item.own and live[i].x ~= item.fields.x
    if is_item_played then table.insert(paths, ("%s[%d].x"):format(path, i)) end
  end
  return #paths > 0 and paths or { path }
end

-- Returns the paths at which that loses anything of `live`, which the game has in the shape's place.
local function edit_shape(self, shape, live, path)
  local is_in_place = live == shape.own
  if shape.items then
    local loses = is_in_place and show(live) ~= source_text(shape)
    local losses = loses and played_paths(path, live, shape) or {}
    edit_list(self, shape)
    return losses
  end

  local key = math.random(3) > 1 and pick(sorted_keys(shape.fields)) or "k" .. self:fresh()
  local old = shape.fields[key]
  if type(old) == "table" and math.random(3) > 1 then
    return edit_shape(self, old, is_in_place and live[key], path .. "." .. key)
  end

  local loses = is_in_place and old and show(live[key]) ~= source_text(old)
  shape.fields[key] = (not old or math.random(4) > 1) and self:fresh() or nil
  shape.own[key] = shape.fields[key]
  return { loses and path .. "." .. key or nil }
end

function REFACTORS.edit_value(self, module)
  local variable = pick(module.variables)
  if not variable then return end
  self.changed[variable.name] = true
  if type(variable.value) == "number" or math.random(8) == 1 then
    self:lose(module, variable)
    variable.value = self:fresh()
    variable.live = variable.value
    return
  end
  for _, path in ipairs(edit_shape(self, variable.value, variable.live, variable.name)) do
    self:expect_note(module, variable, path)
  end
end

function REFACTORS.add_function(self, module) self:add_function(module, "f" .. self:fresh(), self:fresh()) end

function REFACTORS.edit_function(self, module)
  local definition = pick(module.functions)
  if not definition then return end
  definition.tag, definition.is_edited = self:fresh(), true
  definition.tags[definition.tag] = true
end

function REFACTORS.remove_function(_, module)
  local definition = pick(module.functions)
  if not definition then return end
  remove(module.functions, definition)
  definition.is_gone = true
end

function REFACTORS.reorder(self, module)
  for _, list in ipairs { module.variables, module.functions } do
    table.insert(list, table.remove(list, 1))
  end
  table.insert(self.modules, table.remove(self.modules, 2))
end

function REFACTORS.move(self, module)
  local target = pick(self.modules)
  if not target.is_swapped_in then self:move_some(module, target, 0.4) end
end

function REFACTORS.split_module(self, module) self:move_some(module, self:add_module(), 0.5) end

function REFACTORS.merge_module(self, module)
  if module.file == "main" then return end
  self:move_some(module, self.modules[1], 1)
  self:lose_module(module)
  self.files[module.file] = nil
end

function REFACTORS.rename_module(self, module)
  if module.file == "main" then return end
  self.files[module.file] = nil
  module.file = "m" .. self:fresh()
  for _, definition in ipairs(module.functions) do
    definition.is_moved = true
  end
end

function REFACTORS.rename_table(self, module)
  if module.file == "main" then return end
  self.changed[module.table] = true
  module.table = "M" .. self:fresh()
  for _, definition in ipairs(module.functions) do
    definition.is_moved = true
  end
end

-- The new module is as like the old as can be. The old one stays in the folder, and sometimes it is
-- still required, under another alias.
function REFACTORS.swap_require(self, module)
  if module.file == "main" or module.was_touched then return end
  local twin, has_globals = self:add_module(), false
  twin.alias, twin.table, twin.is_swapped_in = module.alias, module.table, true
  for _, variable in ipairs(module.variables) do
    self:add_variable(twin, variable.name, variable.scope, copy_value(variable.value))
    self.shared_names[variable.name] = true
    has_globals = has_globals or variable.scope == "global"
  end
  for _, definition in ipairs(module.functions) do
    self:add_function(twin, definition.name, self:fresh())
    self.shared_names[definition.name] = true
  end

  self.changed[module.alias] = true
  if has_globals or math.random(2) == 1 then
    self:lose_module(module)
  else
    module.alias, module.is_swapped_in = "use" .. self:fresh(), true
  end
end

local REFACTOR_NAMES = sorted_keys(REFACTORS)

-- Makes one at random, and returns what it was.
function Program:refactor()
  local name, module = math.random(4) == 1 and "edit_value" or pick(REFACTOR_NAMES), pick(self.modules)

  -- A module that is cut up in the save that swaps it could be read either way.
  if module.is_swapped_in and not name:find("^edit") then return "nothing" end
  module.was_touched, module.is_touched = module.is_touched, true
  local file = module.file
  REFACTORS[name](self, module)
  return name .. " in " .. file
end

local MAIN = "M = {}\nfunction scene.init() inits = (inits or 0) + 1 end\n"

local VARIABLE = [[
DECLARATION = VALUE
function TABLE.get_NAME() return PLACE end
function TABLE.set_NAME(value) PLACE = value end
]]

local FUNCTION = [[
function TABLE.NAME() return TAG end
function TABLE.make_NAME()
  local calls = 0
  return function() calls = calls + 1 return TAG, calls end
end
function TABLE.loop_NAME(f) while true do coroutine.yield(TAG, f()) end end
]]

function Program:source_of(module)
  local is_main = module.file == "main"
  local parts = { is_main and MAIN or ("local %s = {}\n"):format(module.table) }
  local function add(template, words)
    words.TABLE = module.table
    parts[#parts + 1] = template:gsub("%u%u+", words)
  end

  for i = 2, is_main and #self.modules or 0 do
    parts[#parts + 1] = ("local %s = require %q\n"):format(self.modules[i].alias, self.modules[i].file)
  end
  for _, variable in ipairs(module.variables) do
    local place = variable.scope == "field" and module.table .. "." .. variable.name or variable.name
    local declaration = (variable.scope == "local" or variable.scope == "block") and "local " .. place
      or place
    add(
      variable.scope == "block" and "do\n" .. VARIABLE .. "end\n" or VARIABLE,
      { DECLARATION = declaration, PLACE = place, NAME = variable.name, VALUE = source_text(variable.value) }
    )
  end
  for _, definition in ipairs(module.functions) do
    add(FUNCTION, { NAME = definition.name, TAG = definition.tag })
  end
  return table.concat(parts) .. (is_main and "" or "return " .. module.table)
end

-- Brings `files` up to date, and returns what the save is to report: the set of the names that it may
-- mention, and a list for each loss, of the names of which it must mention one.
function Program:save()
  for _, module in ipairs(self.modules) do
    self.files[module.file] = self:source_of(module)
    module.saved_file, module.saved_table = module.file, module.table
    module.is_touched, module.is_swapped_in = false, false
    for _, variable in ipairs(module.variables) do
      variable.is_rescoped = false
    end

    -- What the game holds of a function that is edited as it moves may lose track of it.
    for _, definition in ipairs(module.functions) do
      if definition.is_moved and definition.is_edited then definition.breaks = definition.breaks + 1 end
      definition.is_moved, definition.is_edited = false, false
    end
  end

  local changed, lost = self.changed, self.lost
  self.changed, self.lost = {}, {}
  return changed, lost
end

function Program.random()
  local main = { file = "main", table = "M", variables = {}, functions = {} }
  local self =
    setmetatable({ last_number = 100, modules = { main }, files = {}, changed = {}, lost = {} }, Program)
  for _ = 1, math.random(3) do
    self:add_module()
  end
  for _, module in ipairs(self.modules) do
    for _ = 1, math.random(3) do
      REFACTORS.add_variable(self, module)
    end
    REFACTORS.add_function(self, module)

    -- Any module may have a private variable of this name.
    if math.random(2) == 1 then
      self:add_variable(module, "v0", pick { "local", "block", "field" }, random_value(0))
    end
  end
  self.shared_names = { v0 = true }
  self:save()
  return self
end

return Program
