-- Shapes and joints under random calls with numbers from the least to the greatest. Each call is refused, or
-- else the physics carries on with finite numbers.
local support = require "support"

local SCENE = [[
  scene.config { api = 2 }
  local SIZES = { 0, 1e-320, 1e-3, 0.5, 1e3, 1e6, 1e7, 1e9, 1e18, 1e27, 1e308, math.huge }
  local UNBOUNDED = { strength = true, torque = true, force = true }
  local pick, chance = random.pick, random.chance
  bodies, joints = {}, {}

  local function size() return chance(0.6) and random.range(0, 50) or pick(SIZES) end
  local function signed() return size() * pick { -1, 1 } end
  local function point() return vec(signed(), signed()) end
  local function body() return pick(bodies) end
  local function joint_end() return chance(0.2) and point() or body() end

  local function shape()
    local sort = random.int(1, 5)
    if sort == 1 then return geom.box(size(), size(), { radius = chance(0.5) and size() or 0 }) end
    if sort == 2 then return geom.capsule(size(), size()) end
    if sort == 3 then return geom.circle(size()) end
    if sort == 4 then return geom.compound { { shape(), pos = point(), angle = signed() }, shape() } end
    local points = {}
    for i = 1, random.int(3, 7) do points[i] = vec.polar(i * 0.85, size()) end
    return geom.polygon(points)
  end

  local CALLS = {
    function() table.insert(bodies, world.circle { pos = point(), shape = shape() }) end,
    function() table.insert(bodies, world.circle { pos = point() }) end,
    function() body().shape = chance(0.8) and shape() or nil end,
    function() body()[pick { "radius", "mass", "rolling", "friction", "bounce", "damping" }] = size() end,
    function() body()[pick { "x", "y", "vx", "vy", "angle", "spin" }] = signed() end,
    function() body()[pick { "fixed", "sensor", "solid", "upright", "attracts" }] = chance(0.4) end,
    function() body().response = pick { "push", "bounce" } end,
    function() body():impulse(point(), point()) end,
    function() body():force(point(), point()) end,
    function() body():torque(signed()) end,
    function() if chance(0.3) then body():remove() end end,
    function()
      local make = world[pick { "hinge", "slider", "wheel", "weld" }]
      table.insert(joints, make { a = joint_end(), b = joint_end(), at = chance(0.5) and point() or nil })
    end,
    function()
      local make = world[pick { "rod", "rope", "spring" }]
      table.insert(joints, make { a = body(), b = joint_end(), at_a = point() })
    end,
    function() pick(joints)[pick { "hertz", "damping", "motor", "torque", "force", "strength" }] = size() end,
    function() pick(joints).limits = { signed(), signed() } end,
    function() pick(joints)[pick { "a", "b" }] = joint_end() end,
    function() geom.separate(body(), body()) end,
    function() return body():contacts(), world.raycast(point(), point()), world.nearest(point()) end,
  }

  local function check(things)
    for _, thing in ipairs(things) do
      for name, value in pairs(thing) do
        assert(not math.type(value) or UNBOUNDED[name] or value - value == 0, name)
      end
    end
  end

  function scene.init()
    world.gravity = vec(0, 900)
    world.box { -500, 60, 1000, 20 }
  end

  function scene.update()
    for _ = 1, 8 do pcall(pick(CALLS)) end
    check(bodies)
    check(joints)
  end
]]

test("no number that is accepted overflows", function()
  local bodies, joints = 0, 0
  for seed = 1, 20 do
    local game = support.play(SCENE, { seed = seed })
    game:step(40)
    bodies, joints = bodies + game:eval("#bodies"), joints + game:eval("#joints")
    game:close()
  end
  assert(bodies > 200 and joints > 200, "nearly every call was refused")
end)
