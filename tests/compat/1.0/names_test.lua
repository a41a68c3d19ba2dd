-- Scenes that use, as their own, names that a later release is likely to want. 1.0 gave them no meaning.
local group = require("compat.suite").group()

local NAMES = [[
  local BODY = "shape inertia rolling torque to_world to_local max_slope step_height ground air_time \z
    wall_side drop load strength broke motor dynamic stiffness motor_speed center properties class name"
  local WALL = BODY .. " force impulse mass points"
  local JOINT = "at at_a at_b axis limits motor torque force angle travel load strength broke \z
    stiffness motor_speed shape"
  local function each(names) return names:gmatch("%S+") end
]]

-- Bodies that rest, roll, hit and hang, so that a name which gained a meaning would change their paths.
local YARD = [[
  world.gravity = vec(0, 900)
  local STEP = 1
  local function build(Make, extra)
    local function with(fields, names)
      for name in each(names) do fields[name] = extra(name) end
      return fields
    end
    floor = world.box(with({ 0, 200, 2000, 20 }, WALL))
    ball = Make(with({ x = 50, y = 150, vx = 120 }, BODY))
    bob = Make(with({ x = 300, y = -200 }, BODY))
    joint = world.spring(with({ a = vec(250, -300), b = bob }, JOINT))
  end
  local function visit(action)
    for _, row in ipairs { { ball, BODY }, { floor, WALL }, { joint, JOINT } } do
      local seen = {}
      for name in each(row[2]) do seen[#seen + 1] = tostring(action(row[1], name)) end
      if scene.tick % 30 == 0 then print(table.concat(seen, " ")) end
    end
  end
]]

local function play(game)
  game:step(30)
  game:tap("space")
  game:edit("main.lua", "STEP = 1", "STEP = 2")
  game:step(30)
end

local function case(name, scene, files)
  local fields = { scene = scene, files = files, play = play }
  group:recording(name, fields)
end

case("unset_fields", NAMES .. YARD .. [[
  function scene.init() build(world.circle, function() end) end
  function scene.update() visit(function(object, name) return object[name] end) end]])

case("number_fields", NAMES .. YARD .. [[
  function scene.init() build(world.circle, function(name) return #name / 10 end) end
  function scene.update()
    visit(function(object, name) object[name] = object[name] + STEP return object[name] end)
  end]])

case("other_fields", NAMES .. YARD .. [[
  local VALUES = { "box", true, vec(1, 2), { -1, 1 }, false, "slide", -5 }
  function scene.init() build(world.circle, function() return "box" end) end
  function scene.update()
    visit(function(object, name)
      local before = object[name]
      object[name] = VALUES[(scene.tick * STEP + #name) % 8]
      return type(before) == "table" and before[1] or before
    end)
  end]])

case("methods", NAMES .. YARD .. [[
  calls = 0
  function scene.init()
    build(world.circle, function(name) return function(self,
      n) calls = calls + 1 return #name + self.id + n end end)
  end
  function scene.update() visit(function(object, name) return object[name](object, STEP) end) end]])

case("kinds", NAMES .. YARD .. [[
  local Base = kind { shape = "box", rolling = 0.5 * STEP, inertia = 3, ground = "grass", air_time = 0,
    wall_side = "left",
    max_slope = 1, step_height = 12, load = { "apple" }, strength = 1, motor = true }
  function Base:torque(amount) self.spin = self.spin + amount end
  function Base:drop() return table.remove(self.load) end
  function Base:to_world(n) return self.id + n end
  function Base:broke() print("never called") end
  local Crate = kind(Base, { shape = { "crate", 20, 20 }, to_local = false })
  function Crate:update(dt)
    self.air_time = self.air_time + dt
    self:torque(0.1)
    if input.pressed("space") then print(self:drop(), self:drop(), self:to_world(1), self.to_local) end
  end
  function scene.init() build(Crate, function() end) Base { x = 900, y = 150, vx = 50 } end
  function scene.update()
    visit(function(object, name)
      local value = object[name]
      if type(value) == "table" then return value[1] end
      return type(value) == "function" or value
    end)
  end]])

-- 1.0 ignores arguments after those that it knows.
case(
  "extra_arguments",
  [[
  local STEP = 1
  function scene.init() ball = world.circle {} end
  function scene.update()
    ball:impulse(vec(0, 100 * STEP), vec(10, 0)):force(vec(500, 0), vec(0, 10))
    if scene.tick % 30 == 0 then print(ball.vel, ball.spin) end
  end]]
)

case(
  "module_functions",
  [[
  local STEP = 1
  local OWN = {
    geom = "circle box capsule polygon compound",
    world = "hinge slider wheel weld polygon map path flow walls predict paused",
    draw = "layer ambient light canvas mesh ellipse font",
    assets = "json bytes", random = "noise", camera = "bounds", input = "touches", scene = "watch",
  }
  for module, names in pairs(OWN) do
    for name in names:gmatch("%S+") do _G[module][name] = function(n) return n + #name * STEP end end
  end
  function geom.box(x, y, width, height) return { x = x, y = y, width = width, height = height } end
  function world.hinge(a, b) return world.rod { a = a, b = b } end
  function scene.init()
    world.box(geom.box(0, 300, 500, 20))
    world.hinge(world.circle { vx = 20 }, world.circle { x = 50, vx = 20 })
  end
  function scene.update()
    if scene.tick % 30 ~= 0 then return end
    for module, names in pairs(OWN) do
      for name in names:gmatch("%S+") do
        if name ~= "box" and name ~= "hinge" then print(module, name, _G[module][name](1)) end
      end
    end
  end]]
)

-- `world`, `camera` and `input` take only functions under new names, unless by rawset.
case(
  "module_fields",
  [[
  local STEP = 1
  function scene.init()
    ball = world.circle { vx = 600 }
    camera.follow(ball)
    scene.watch, scene.paused, scene.map, scene.touch = 0, true, { "#" }, "none"
    geom.box, draw.light, draw.font, draw.layer, draw.ambient, draw.canvas = { 1, 2 }, 0.5, "serif", 3,
      "navy", false
    assets.json, assets.bytes, random.noise = { level = 1 }, 0, 0.25
    rawset(world, "paused", true)
    rawset(world, "map", { "#" })
    rawset(world, "walls", {})
    rawset(camera, "bounds", { x = 0, y = 0, width = 100, height = 100 })
    rawset(input, "touches", 0)
  end
  function scene.update()
    scene.watch, draw.light, assets.bytes, input.touches = scene.watch + STEP, draw.light * 0.9,
      assets.bytes + 1, input.touches + 1
    if input.pressed("space") then world.paused = "yes" end
    if scene.tick % 30 ~= 0 then return end
    print(scene.watch, scene.paused, geom.box[2], draw.light, draw.font, draw.layer, draw.canvas,
      assets.json.level, random.noise)
    print(world.paused, world.map[1], #world.walls, camera.bounds.width, input.touches, ball.x, camera.pos)
  end
  function scene.hud() draw.text(draw.font, 10, 10) end]]
)

case(
  "globals",
  [[
  local STEP = 1
  local NAMES = "ui map shape Shape light canvas touch path flow noise json hinge weld watch predict orrery"
  for name in NAMES:gmatch("%S+") do _G[name] = _G[name] or #name end
  function scene.update()
    local values = {}
    for name in NAMES:gmatch("%S+") do
      _G[name] = _G[name] + STEP
      values[#values + 1] = _G[name]
    end
    if scene.tick % 30 == 0 then print(table.concat(values, " ")) end
  end]]
)

case(
  "own_library",
  [[
  local STEP = 1
  local ui, orrery = require "orrery.ui", require "orrery"
  function scene.hud()
    local chosen = ui.menu { "Resume", "Quit" }
    if scene.tick % 30 == 0 then print(chosen * STEP, ui.button, orrery.name) end
  end]],
  {
    ["orrery/ui.lua"] = [[
      local shown = 0
      return { menu = function(items) shown = shown + #items return shown end }]],
    ["orrery/init.lua"] = "return { name = 'my own' }",
  }
)

case(
  "preloaded_library",
  [[
  local STEP = 1
  package.preload["orrery.ui"] = function() return { menu = "preloaded" } end
  local ui = require "orrery.ui"
  function scene.update() if scene.tick % 30 == 0 then print(ui.menu, STEP) end end]]
)

-- The numbers of a scene's objects start where they did, however many the engine makes before them.
case(
  "serial_numbers",
  [[
  local STEP = 1
  local Ball, names = kind {}, {}
  print(names, Ball, world, _G)
  function scene.update()
    local key = {}
    names[tostring(key)] = STEP
    if scene.tick % 30 == 0 then print(key, function() end, Ball()) end
  end]]
)
