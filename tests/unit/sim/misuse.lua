-- Calls each function, and assigns each field, with what it should not be given. annotated.lua makes sure
-- that the annotations, which this walks, are the whole API. It prints only when something is wrong.
-- luacheck: globals gather choose use misuse mix
local samples = require "tests.unit.sim.samples"

local RANDOM_CALLS = 20
local JOINT_MAKERS = { "rod", "hinge", "slider", "wheel", "weld" }

local types, calls, pending

local function removed(name)
  local thing = samples.make(types, name, "");
  (thing.remove or thing.cancel or thing.stop)(thing)
  return thing
end

local function wrong_values()
  local cycle, deep = {}, {}
  cycle[1], cycle.x = cycle, cycle
  for _ = 1, 150 do
    deep = { deep }
  end
  local function fail() error("a metamethod") end
  -- stylua: ignore
  local values = table.pack(
    nil, false, true, 0, -1, 2, 1e-320, 1e6, 1e9, -1e9, 1e18, 1e308, -1e308, math.huge, 0 / 0,
    math.maxinteger, math.mininteger, 1 << 31,
    "", "5", "%s%n\0\255", ("\255"):rep(3000), "../..", samples.PNG, samples.GLSL,
    vec(0, 0), vec(1e9, -1e9), vec(1e308, 1e308), vec(1e-320, 0),
    {}, { 0 / 0, 1 }, { 1e9, -1e9, 1e9, 1e9 }, { {} }, { vec(0, 0), vec(0, 0), vec(0, 0) },
    { [1 << 40] = 1, [true] = 1 }, cycle, deep, fail, coroutine.create(fail), world,
    setmetatable({}, { __index = fail, __newindex = fail, __len = fail, __tostring = fail, __pairs = fail }),
    { -1, 1 }, { 1, -1 }, { 1e9, 1e9 }, { -math.huge, math.huge }, { 0, 0, 9, 9, 9, 0, 0, 9 },
    geom.box(0.01, 0.01), geom.box(2e4, 0.01), geom.circle(3), geom.polygon { 0, 0, 40, 0, 10, 10, 0, 40 },
    { geom.circle(1), { geom.box(1, 1), pos = vec(9e6, 0) } }, { { geom.circle(1), pos = vec(1e9, 0) } },
    removed("Body"), removed("Wall"), removed("Joint"), removed("Timer"), removed("Voice"),
    removed("Map"), samples.make(types, "Map", "").solid
  )
  local function add(value)
    values.n, values[values.n + 1] = values.n + 1, value
  end
  local classes = "Body Wall Joint Shape Kind ColorValue Sprite Synth Voice Timer Map Flow Canvas"
  for name in classes:gmatch("%a+") do
    add(samples.make(types, name, ""))
  end
  -- The places of those removed above have been taken again by now; these stay empty.
  for _, name in ipairs { "Joint", "Wall", "Body" } do
    add(removed(name))
  end
  return values
end

-- A field is treated as a method that assigns it and reads it back.
local function field_call(class, field)
  local function prepare()
    local function assign(owner, value)
      owner[field.name] = value
      return tostring(owner[field.name])
    end
    return assign, { samples.make(types, class.name, ""), samples.make(types, field.type, field.name) }
  end
  return {
    item = { name = field.name, owner = class.name, params = { field }, is_method = true },
    prepare = prepare,
  }
end

-- Assigns a table's fields to something fresh, one at a time, and reads all of its fields back.
local function assigning_call(name, class, make)
  local function assign(fields)
    local thing = make()
    for key, value in pairs(fields) do
      thing[key] = value
    end
    if fields.removed then thing:remove() end
    for _ in pairs(thing) do
    end
  end
  return {
    item = { name = name, params = { { type = class } } },
    prepare = function() return assign, { { removed = random.chance(0.5) } } end,
  }
end

local function shaped_body()
  return world.circle { pos = random.in_rect(0, 0, 1e5, 1e5), shape = samples.make(types, "Shape", "") }
end

local function shaped_body_call() return assigning_call("a shape's fields", "BodyFields", shaped_body) end

local function character_call()
  return assigning_call("a character's fields", "BodyFields", function()
    local pos = random.in_rect(0, 0, 1e5, 1e5)
    world.box { pos.x - 50, pos.y + 10, 100, 10, one_way = true }
    local character = world.circle { pos = pos, vy = 100, response = "slide" }
    character:drop()
    return character
  end)
end

local function map_wall_call()
  return assigning_call(
    "a map's wall's fields",
    "WallFields",
    function() return samples.make(types, "Map", "").solid end
  )
end

-- The sample of a map is of text. This calls one of its methods on one from a file.
local function file_map_call(item)
  local function prepare()
    local run, arguments = samples.call(types, item)
    arguments[1] = world.map(samples.MAP, { solid = "Ground", spawn = { Coin = kind {} } })
    for place = 2, #arguments do
      arguments[place] = ({ tiles = "Ground", ["#"] = 1, a = "Coin" })[arguments[place]] or arguments[place]
    end
    return run, arguments
  end
  return { item = item, prepare = prepare }
end

local function text_map_call()
  return {
    item = { name = "a text map", params = { { type = "TextMap | MapOptions" } } },
    prepare = function() return world.map, { { "#-#", legend = { ["#"] = "solid" } } } end,
  }
end

local function legend_call()
  local function make(look) return world.map { "#-#", legend = { ["#"] = look } } end
  return {
    item = { name = "a legend", params = { { type = "{ color?: Color, sprite?: Sprite }" } } },
    prepare = function() return make, { { "solid" } } end,
  }
end

local function joint_call(maker)
  return assigning_call(maker .. "'s fields", "JointFields", function()
    local a = shaped_body()
    return world[maker] { a = a, b = world.circle { pos = a.pos + vec(30, 0) } }
  end)
end

local function operator_call(symbol)
  local item = { name = symbol, params = { { type = "Vec" }, { type = "Vec" } } }
  return {
    item = item,
    prepare = function() return load("local a, b = ... return a" .. symbol), { vec(1, 2), vec(3, 4) } end,
  }
end

function gather()
  local declared, functions = samples.read_api()
  local owners = {}
  types = declared
  calls = {}
  for _, item in ipairs(functions) do
    owners[item.owner or ""] = true
    if not item.doc:find("^Callback") then
      table.insert(calls, { item = item, prepare = function() return samples.call(types, item) end })
    end
    if item.owner == "Map" then table.insert(calls, file_map_call(item)) end
  end
  for name, class in pairs(types) do
    for _, field in ipairs(owners[name] and class.fields or {}) do
      if not field.doc:find("^Callback") then table.insert(calls, field_call(class, field)) end
    end
  end
  for _, maker in ipairs(JOINT_MAKERS) do
    table.insert(calls, joint_call(maker))
  end
  for _, make in ipairs { shaped_body_call, character_call, map_wall_call, text_map_call, legend_call } do
    table.insert(calls, make())
  end
  for _, symbol in ipairs { "+b", "-b", "*b", "/b", "..b", "==b", "[b]" } do
    table.insert(calls, operator_call(symbol))
  end
  local item = { name = "spawn", params = { { type = "BodyFields" } } }
  table.insert(calls, { item = item, prepare = function() return kind { bag = { {} } }, { {} } end })
  item = { name = "vec", params = { { type = "number" }, { type = "number" } } }
  table.insert(calls, { item = item, prepare = function() return vec, { 1, 2 } end })
  -- Each trial copies the heap, so it is kept small.
  for _, each in ipairs(functions) do
    each.doc = nil
  end
  collectgarbage()
  return #calls
end

local function attempt(call, run, arguments)
  local ok, problem = pcall(samples.apply, call.item, run, table.unpack(arguments, 1, #call.item.params + 2))
  if not ok and (type(problem) ~= "string" or problem:find("[orrery]", 1, true)) then
    print(samples.name_of(call.item), problem)
  end
end

-- The keys that a table in this place may have.
local function keys_for(param)
  local keys = {}
  for key in (param and param.type or ""):gmatch("([%w_]+)%?:") do
    keys[#keys + 1] = key
  end
  for word in (param and param.type or ""):gmatch("[%w_]+") do
    local class = types[word]
    for _, field in ipairs(class and (types[class.parent or ""] or class).fields or {}) do
      keys[#keys + 1] = field.name
    end
  end
  return keys
end

-- Every wrong value in every place, and in every key of a table there; then several at once.
function misuse(call)
  local run, good = call.prepare()
  local values, first = wrong_values(), call.item.is_method and 1 or 0
  local function any() return values[random.int(1, values.n)] end
  local function with(place, value)
    local arguments = table.move(good, 1, #good, 1, {})
    arguments[place] = value
    return arguments
  end
  for place = 1, #good + 1 do
    local param = call.item.params[place - first]
    local keys = type(good[place]) == "table" and not getmetatable(good[place]) and keys_for(param) or {}
    for i = 1, values.n do
      attempt(call, run, with(place, values[i]))
      for _, key in ipairs(keys) do
        local fields = { [key] = values[i] }
        for name, value in pairs(good[place]) do
          if name ~= key then fields[name] = value end
        end
        attempt(call, run, with(place, fields))
      end
    end
  end
  for _ = 1, RANDOM_CALLS do
    local arguments = with(random.int(1, #good + 1), any())
    arguments[random.int(1, #good + 1)] = any()
    attempt(call, run, arguments)
  end
end

function use(call, run, arguments) pcall(samples.apply, call.item, run, table.unpack(arguments)) end

-- Any calls, from any callback, on things that earlier ones have made, changed and removed.
function mix()
  local made, values, budget = {}, wrong_values(), 0
  local function meddle()
    if budget == 0 then return end
    budget = budget - 1
    local call = random.pick(calls)
    -- Bounds half a pixel wide would only make the physics slow.
    if call.item.owner == "scene" or call.item.name == "bounds" then return end
    local run, arguments = call.prepare()
    for place, fresh in ipairs(arguments) do
      local alike = made[scene.type_name(fresh)] or {}
      made[scene.type_name(fresh)] = alike
      table.insert(alike, fresh)
      if scene.type_name(fresh) == "body" then
        fresh.update, fresh.draw, fresh.hit, fresh.leave = meddle, meddle, meddle, meddle
      end
      if type(fresh) == "userdata" then arguments[place] = random.pick(alike) end
      if type(fresh) == "function" then arguments[place] = meddle end
      if random.chance(0.1) then arguments[place] = values[random.int(1, values.n)] end
    end
    attempt(call, run, arguments)
  end
  function scene.update()
    budget = 60
    for _ = 1, 20 do
      meddle()
    end
  end
end

function choose(index, action)
  math.randomseed(scene.seed + index)
  local run, arguments = calls[index].prepare()
  pending = function() action(calls[index], run, arguments) end
end

function scene.update()
  local action = pending
  pending = nil
  if action then action() end
end
