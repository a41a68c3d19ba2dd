-- The annotated API, and a value that suits each type in it. For the scenes of surface_test.c.
local annotations = require "scripts.dev.annotations"

local samples = { PNG = "tests/fixtures/sheet.png", GLSL = "tests/fixtures/plain.glsl" }
samples.MAP = "tests/fixtures/level.tmj"

-- Returns the classes and aliases by name, and the functions as a list.
function samples.read_api()
  local types, functions = {}, {}
  for _, entry in ipairs(annotations.FILES) do
    for _, item in ipairs(annotations.read(assets.text("scripts/api/" .. entry[1] .. ".lua")).items) do
      if item.sort ~= "function" then
        types[item.name] = item
      else
        table.insert(functions, item)
      end
    end
  end
  return types, functions
end

scene.config { api = 2 }

local Ball = kind { attracts = true }
local function somewhere() return random.in_rect(0, 0, 500, 500) end

local BY_TYPE = {
  any = function() return { 1, "a", vec(1, 2) } end,
  boolean = function() return true end,
  integer = function() return 1 end,
  number = function() return 0.5 end,
  string = function() return "a" end,
  fun = function() return somewhere end,
  table = function() return { x = 1 } end,
  T = function() return 1 end,
  math = function() return math end,
  Vec = somewhere,
  Color = function() return "red" end,
  ColorValue = function() return color.rgb(1, 0, 0) end,
  Kind = function() return kind(Ball) end,
  Body = function() return Ball { pos = somewhere() } end,
  BodyFields = function() return { pos = somewhere(), mine = {}, trail = 1, color = "red", layer = "a" } end,
  Shape = function() return geom.box(40, 20) end,
  ShapePart = function() return { geom.capsule(30, 5), pos = somewhere(), angle = 1 } end,
  Circle = function() return { pos = somewhere(), radius = 500 } end,
  Wall = function() return world.box { random.range(0, 5000), 0, 50, 50 } end,
  WallFields = function() return { somewhere(), somewhere(), x = 0, y = 0, width = 5, height = 5 } end,
  Joint = function() return world.spring { a = Ball(), b = somewhere() } end,
  JointFields = function() return { a = Ball(), b = somewhere() } end,
  MapOptions = function() return { solid = "Ground" } end,
  Map = function() return world.map { "#-#", legend = { ["#"] = "solid" }, pos = vec(0, 9000) } end,
  Flow = function() return world.flow(somewhere()) end,
  Pad = function() return input.pad(1) end,
  Timer = function() return timer.after(1, somewhere) end,
  Sprite = function() return assets.sprite(samples.PNG, { fps = 5 }) end,
  Canvas = function() return draw.canvas(8, 8) end,
  Synth = function() return audio.synth "coin" end,
  Voice = function() return audio.play("coin") end,
  Uniforms = function() return { a = 1, b = { vec(1, 2) }, c = samples.PNG } end,
}

-- Where the type does not say enough: by "owner.function.parameter", or by name alone.
local BY_NAME = {
  ["scene.switch.path"] = "tests/unit/sim/samples.lua",
  ["assets.sprite.path"] = samples.PNG,
  ["Map.get.layer"] = "tiles",
  ["Map.set.layer"] = "tiles",
  ["Map.set.tile"] = "#",
  ["Map.tile.layer"] = "tiles",
  ["world.map.path"] = samples.MAP,
  ["assets.json.path"] = samples.MAP,
  ["Map.cell.layer"] = "tiles",
  ["Map.center.layer"] = "tiles",
  bounds = { 0, 0, 2000, 2000 },
  ["tweak.max"] = 2,
  path = samples.GLSL,
  shader = samples.GLSL,
  image = samples.PNG,
  sprite = samples.PNG,
  frequency = 440,
  jumps = 2,
}

-- `place` is as in BY_NAME. Of a union, the first will do.
function samples.make(types, type, place)
  local special = BY_NAME[place] or BY_NAME[place:match("[^.]*$")]
  if special then return special end
  local first = type:match('^%(?("?[%w_]+)')
  local declared = types[first]
  local function one()
    if first:find('^"') then return first:sub(2) end
    if BY_TYPE[first] then return BY_TYPE[first]() end
    assert(declared, "no sample of " .. type)
    return declared.choices and declared.choices[1] or declared.is_module and _G[first] or {}
  end
  if type:find("^[%w_]+%[%]") or type:find("^%b()%[%]") then return { one(), one(), one() } end
  return one()
end

function samples.name_of(item) return (item.owner and item.owner .. "." or "") .. item.name end

-- Returns the function, and a packed list of arguments that suit it.
function samples.call(types, item)
  local owner = item.owner and samples.make(types, item.owner, "") or _G
  local arguments = { item.is_method and owner or nil }
  for _, param in ipairs(item.params) do
    table.insert(arguments, samples.make(types, param.type, samples.name_of(item) .. "." .. param.name))
  end
  return owner[item.name], arguments
end

-- Calls a function where it is allowed to be called.
function samples.apply(item, run, ...)
  if item.name == "pop" then draw.push() end
  if item.name ~= "wait" then return run(...) end
  local seconds = ...
  timer.task(function() run(seconds) end)
end

return samples
