local support = require "support"

local function play(setup, seed)
  return support.play([[
    scene.config { api = 2 }
    -- The length of a path, none of whose legs may meet a wall.
    function measure(path, radius)
      local length = 0
      for i = 2, #path do
        assert(not world.raycast(path[i - 1], path[i], { radius = math.max(0, radius - 0.01) }),
          "a leg meets a wall")
        length = length + path[i - 1]:distance(path[i])
      end
      return length
    end
    function scene.init() ]] .. setup .. " end", { seed = seed })
end

test("in the open a path is straight, and a flow points at its goal", function()
  local game = play("world.bounds() world.box { 0, 300, 1280, 9, sensor = true } \z
    world.box { 0, 400, 1280, 9, one_way = true }")
  assert_equal(game:eval("world.path(vec(50, 50), vec(900, 600))"), { vec(50, 50), vec(900, 600) })
  local flow = "world.flow(vec(900, 600), { radius = 10 })"
  assert_near(game:eval(flow .. ":direction(100, 200)"), vec(2, 1):normalized())
  assert_near(game:eval(flow .. ":distance(100, 200)"), vec(800, 400):length())
  assert_equal(game:eval(flow .. ":direction(900, 600)"), vec(0, 0))
  assert_near(play(""):eval("world.flow(1e6, 0):direction(-1e6, 0)"), vec(1, 0))
end)

test("a path round the end of a thin wall is within 2% of two tangents and an arc", function()
  local game = play("world.wall { vec(3, -900), vec(3, 200), radius = 0 }")
  for _, radius in ipairs { 0, 7, 40 } do
    local reach = vec(300, 200):length()
    local turn = 2 * (math.atan(200, 300) + math.asin(radius / reach))
    local shortest = 2 * math.sqrt(reach ^ 2 - radius ^ 2) + radius * turn
    local length, count = game:eval(([[
      local path = world.path(vec(-297, 0), vec(303, 0), { radius = %d })
      return measure(path, %d), #path]]):format(radius, radius))
    assert(
      length >= shortest - 0.01 and length < shortest * 1.02 and count <= 5,
      length .. " for " .. shortest
    )
  end
end)

test("a door lets through what fits it, wherever it lies on the grid", function()
  for y = 300, 311 do
    local game =
      play(("world.bounds() world.box { 601, 0, 21, %d } world.box { 601, %d, 21, 500 }"):format(y, y + 40))
    assert(game:eval("measure(world.path(vec(99, 99), vec(999, 99), { radius = 18 }), 18)"))
    assert(game:eval("world.flow(999, 99, { radius = 18 }):distance(99, 99)"))
    assert_equal(game:eval("world.path(vec(99, 99), vec(999, 99), { radius = 21 })"), nil)
    assert_equal(game:eval("world.flow(999, 99, { radius = 21 }):direction(99, 99)"), vec(0, 0))
  end
end)

test("an end against a wall is moved out, and one inside it has no path", function()
  local game = play("world.box { 100, -50, 100, 100 }")
  assert_near(game:eval("world.path(vec(0, 0), vec(97, 0), { radius = 10 })"), { vec(0, 0), vec(90, 0) })
  assert_equal(game:eval("world.path(vec(0, 0), vec(105, 0), { radius = 10 })"), nil)
  assert_equal(game:eval("world.flow(150, 0):distance(0, 0)"), nil)
end)

local MAZE = [[
  map = world.map { tile = 30, pos = vec(7, 11), legend = { ["#"] = "solid" },
    "#########",
    "#   #   #",
    "# # # # #",
    "# #   # #",
    "#########" }
  from, to = map:center(2, 4), map:center(8, 4)
  flow = world.flow(to, { radius = 15 })]]

test("tiles are followed as they change, and through a rewind", function()
  local game = play(MAZE)
  assert_near(game:eval("flow:distance(from)"), 14 * 30, 1)
  assert(game:eval("measure(world.path(from, to, { radius = 15 }), 15)") <= 14 * 30 + 1e-6)
  game:step(2)
  game:eval("map:set('tiles', 3, 4, nil) map:set('tiles', 7, 4, nil)")
  assert_near(game:eval("flow:distance(from)"), 6 * 30, 1)
  game:eval("map:set('tiles', 5, 4, '#')")
  assert_equal({ game:eval("flow:distance(from), world.path(from, to)") }, {})
  game:step(2)
  game:rewind(3)
  assert_near(game:eval("flow:distance(from)"), 14 * 30, 1)
end)

test("a map that has been removed no longer lends its grid", function()
  local game = support.play('function scene.layout() coarse = world.map { tile = 500, " " } end')
  game:eval("coarse:remove() " .. MAZE)
  assert_near(game:eval("flow:distance(from)"), 14 * 30, 1)
end)

local CLUTTER = [[
  world.bounds(0, 0, 800, 600)
  radius, walls = random.range(4, 16), {}
  function add_wall()
    local at = random.in_rect(0, 0, 800, 600)
    walls[#walls + 1] = random.chance(0.5) and world.wall { at, at + random.direction() * 150, radius = 0 }
      or world.box { at.x, at.y, random.range(5, 90), random.range(5, 90), angle = random.range(0, 3) }
  end
  for _ = 1, 25 do add_wall() end
  function somewhere()
    return world.find_space(radius + 1, function() return random.in_rect(0, 0, 800, 600) end)
  end
  goal = somewhere()
  flow = world.flow(goal, { radius = radius })
  Runner = kind { radius = radius, response = "slide", layer = "runner", ignores = { "runner" } }
  function Runner:update()
    self.vel = flow:direction(self.pos) * 240
    if self.pos:distance(goal) < 8 then self:remove() end
  end]]

test("among generated walls, paths are clear and a crowd arrives", function()
  for seed = 1, tonumber(os.getenv("ORRERY_SEEDS")) or 5 do
    local game = play(CLUTTER, seed)
    game:eval [[
      local starts = {}
      for _ = 1, 20 do
        local pos = somewhere()
        local path = world.path(pos, goal, { radius = radius })
        if path then
          assert(measure(path, radius) < flow:distance(pos) * 1.1 + 32)
          starts[#starts + 1] = pos
        end
      end
      for _, pos in ipairs(starts) do Runner { pos = pos } end]]
    game:step(600)
    assert_equal(game:eval("world.count(Runner)"), 0, "left behind with seed " .. seed)
  end
end)

test("answers do not depend on what was asked before", function()
  local ASK = [[
    local answers = {}
    for x = 20, 780, 40 do
      answers[#answers + 1] = { flow:direction(x, x * 0.7),
        world.path(vec(x, 300), goal, { radius = radius }) }
    end
    return answers]]
  local asked, fresh = play(CLUTTER), play(CLUTTER)
  for i = 1, 8 do
    asked:eval(ASK)
    for _, game in ipairs { asked, fresh } do
      game:eval(("walls[%d]:remove() walls[%d].pos = vec(%d, 200) add_wall()"):format(i, i + 10, 90 * i))
    end
  end
  assert_equal(asked:eval(ASK), fresh:eval(ASK))
end)

test(
  "bad options are refused",
  function()
    support.refuses("", {
      { "world.path(vec(0, 0), vec(1, 1), { radius = -1 })", "radius" },
      { "world.flow(vec(0, 0), { cell_size = 0 })", "cell_size must be" },
      { "world.flow(vec(0, 0), { raduis = 1 })", "did you mean 'radius'" },
    })
  end
)

test("goals that move, and goals that share a cell, each get their own answer", function()
  local game = support.play([[
    function scene.init() world.bounds(0, 0, 800, 600) world.box { 380, 0, 40, 400 } end
    function scene.update()
      local goal = vec(500 + scene.tick, 100)
      for _, other in ipairs { goal, goal + vec(0, 1), goal + vec(0, 40) } do
        local flow, near = world.flow(other), vec(700, 300)
        assert(flow:direction(near):distance((other - near):normalized()) < 1e-9)
        local round_the_wall = vec(100, 400):distance(vec(420, 400)) + vec(420, 400):distance(other)
        assert(math.abs(flow:distance(vec(100, 400)) / round_the_wall - 1) < 0.1)
      end
    end]])
  game:step(60)
end)
