-- Holds scripts/api against the engine, both ways, and prints each difference.
local annotations = require "scripts.dev.annotations"
local samples = require "tests.unit.sim.samples"

local types, functions = samples.read_api()
local differences = 0

local STANDARD =
  [[_G _VERSION assert collectgarbage coroutine debug error getmetatable ipairs load math next os
  package pairs pcall print rawequal rawget rawlen rawset require select setmetatable string table tonumber
  tostring type utf8 warn xpcall]]
local LENT = { served_names = true, type_name = true, key_names = true }

local function differ(format, ...)
  differences = differences + 1
  print(format:format(...))
end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[type(item) == "table" and item.name or item] = true
  end
  return set
end

local function compare(what, documented, present)
  for name in pairs(documented) do
    if not present[name] then differ("%s: %s is documented but missing", what, name) end
  end
  for name in pairs(present) do
    if not documented[name] then differ("%s: %s is present but undocumented", what, name) end
  end
end

local function is_callback(item) return item.doc:find("^Callback%.") end

-- The names that the annotations give a class, or with nil the globals.
local function documented_in(class)
  local names = {}
  for _, owner in ipairs { class, class and types[class.parent or ""] } do
    for _, field in ipairs(owner.fields) do
      names[field.name] = not is_callback(field) or nil
    end
  end
  for _, item in ipairs(functions) do
    if item.owner == (class and class.name) then names[item.name] = true end
  end
  return names
end

local function check_globals()
  local documented, present = documented_in(nil), {}
  for name, class in pairs(types) do
    documented[name] = class.is_module or documented[name]
  end
  for name in pairs(_G) do
    present[name] = not STANDARD:find("%f[%w_]" .. name .. "%f[^%w_]") or nil
  end
  compare("the globals", documented, present)
end

local NAMES_OF_TYPES = { Body = "body", Vec = "vec", ColorValue = "color", Timer = "timer", Kind = "kind" }

local function suits(value, declared)
  if value == nil then return declared:find("%?$") or declared == "any" end
  local name = type(value) == "number" and math.type(value) or scene.type_name(value)
  for word in declared:gmatch('"?[%w_]+') do
    local is_plain = name == "table" and (declared:find("%[%]") or types[word] and not types[word].choices)
    if (NAMES_OF_TYPES[word] or word:lower()) == name or is_plain or word == '"' .. tostring(value) then
      return true
    end
    if word == "any" or word == "T" or word == "self" then return true end
    if word == "number" and type(value) == "number" or word == "fun" and name == "function" then
      return true
    end
    if types[word] and types[word].sort == "alias" and suits(value, types[word].type) then return true end
  end
end

local function check_fields(class, value)
  for _, field in ipairs(class.fields) do
    local now, name = value[field.name], class.name .. "." .. field.name
    if not is_callback(field) and not suits(now, field.type) then differ("%s is %s", name, now) end
    local is_writable = pcall(function() value[field.name] = now end)
    if (field.doc:find("Read%-only") == nil) ~= is_writable then
      differ("%s is %s", name, is_writable and "writable" or "read-only")
    end
  end
end

local function check_members(class)
  local value, documented, present = samples.make(types, class.name, ""), documented_in(class), {}
  for name in pairs(scene.served_names(value) or {}) do
    present[name] = true
  end
  for name in pairs((class.is_module or class.name == "Pad") and value or {}) do
    present[name] = not LENT[name] or nil
  end
  -- Some types serve their fields by hand, and a body's `init` is only ever its own.
  for name in pairs(documented) do
    present[name] = present[name] or value[name] ~= nil or class.name == "Body" and name == "init" or nil
  end
  if class.name == "scene" then
    present.update, present.hud = nil, nil
  end
  compare(class.name, documented, present)
  check_fields(class, value)
end

-- The engine lists what it accepts when it is given a name that is like none of them.
local function accepted(run, ...)
  local _, problem = pcall(run, ...)
  local names = {}
  for name in (tostring(problem):match("choose from (.*)") or ""):gmatch("[%w_]+") do
    names[name] = true
  end
  return next(names) and names
end

-- An option is checked against all the functions that take its table.
local options_accepted = {}

local function check_choices(item, index, declared)
  local run, arguments = samples.call(types, item)
  local what = samples.name_of(item)
  arguments[index] = declared.choices and "zzzzzzzz" or { zzzzzzzz = 1 }
  local names = accepted(run, table.unpack(arguments))
  if not declared.choices then
    options_accepted[declared] = options_accepted[declared] or {}
    for name in pairs(names or {}) do
      options_accepted[declared][name] = true
    end
    if not names then differ("%s takes any option", what) end
  elseif names then
    compare(what, set_of(declared.choices), names)
  end
  for _, choice in ipairs(declared.choices or {}) do
    arguments[index] = choice
    if not pcall(run, table.unpack(arguments)) then differ("%s refuses %s", what, choice) end
  end
end

local function check_function(item)
  local run, arguments = samples.call(types, item)
  local results = table.pack(pcall(samples.apply, item, run, table.unpack(arguments)))
  if not results[1] then
    return differ("%s refuses its annotated arguments: %s", samples.name_of(item), results[2])
  end
  for i = 1, math.max(#item.returns, results.n - 1) do
    if not (item.returns[i] and suits(results[i + 1], item.returns[i].type)) then
      differ("%s returns %s", samples.name_of(item), results[i + 1])
    end
  end
  local required = item.is_method and 1 or 0
  for i, param in ipairs(item.params) do
    local index = i + (item.is_method and 1 or 0)
    required = param.optional and required or index
    for word in param.type:gmatch("[%w_]+") do
      local declared = types[word] or { fields = {} }
      local is_options = declared.fields[1] and declared.fields[1].optional and not declared.parent
      is_options = is_options and not param.type:find("%[%]$")
      if is_options or declared.choices and declared.choices[1] then check_choices(item, index, declared) end
    end
  end
  run, arguments = samples.call(types, item)
  local ok, problem = pcall(samples.apply, item, run, table.unpack(arguments, 1, required))
  if not ok then differ("%s needs an optional argument: %s", samples.name_of(item), problem) end
end

local function check_results()
  local ball = world.circle { x = -900, hit = function(self, _, contact) self.last_hit = contact end }
  world.circle { x = -885 }
  local function check(name, value)
    local present = {}
    for key in pairs(value) do
      present[key] = true
    end
    compare(name, set_of(types[name].fields), present)
  end
  check("Contact", ball:contacts()[1])
  check("RayHit", world.raycast(-999, 0, -900, 0))
  return function() check("Hit", ball.last_hit) end
end

options_accepted[types.SceneConfig] = accepted(scene.config, { zzzzzzzz = 1 })
local check_hit

function scene.update()
  check_globals()
  local has_members = { ColorValue = true, Shape = true, Synth = true }
  for _, item in ipairs(functions) do
    has_members[item.owner or ""] = true
    if not is_callback(item) and item.name ~= "config" then check_function(item) end
  end
  for name, class in pairs(types) do
    if has_members[name] then check_members(class) end
  end
  for class, names in pairs(options_accepted) do
    compare(class.name, set_of(class.fields), names)
  end
  local keys = set_of { "shift", "ctrl", "alt" }
  for name in pairs(scene.key_names()) do
    keys[name] = true
  end
  compare("Key", set_of(annotations.choices(types.Key.type)), keys)
  check_hit = check_results()
end

function scene.hud()
  check_hit()
  if differences == 0 then print "all match" end
end
