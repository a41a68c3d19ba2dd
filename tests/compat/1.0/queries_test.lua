-- What a scene can ask of the world, and what it is told.
local group = require("compat.suite").group()

local YARD = [[
  local REACH = 60
  local Rock = kind { radius = 18, bounce = 1, friction = 0, layer = "rock" }
  local Gem = kind(Rock, { radius = 8, layer = "gem" })
  local function id(thing) return thing and thing.id or 0 end
  function scene.init()
    world.bounds(0, 0, 800, 500)
    fence = world.wall { 300, 80, 420, 160, 400, 300, radius = 4, layer = "fence" }
    world.box { 550, 300, 90, 40, angle = 0.5 }
    world.wall { 60, 400, 240, 400, one_way = true, layer = "ledge" }
    Rock.ignores = { "ledge" }
    world.circle { x = 150, y = 150, radius = 50, sensor = true, fixed = true }
    for i = 1, 30 do
      local pos = world.find_space(20, function() return random.in_rect(30, 30, 740, 330) end)
      local Kind = i % 3 == 0 and Gem or Rock
      Kind { pos = pos, vel = random.direction() * 60 }
    end
  end
]]

local function roam(game)
  for i = 1, 24 do
    game:mouse(i * 131 % 780 + 10, i * 77 % 480 + 10)
    game:step(4)
    if i == 12 then game:edit("main.lua", "REACH = 60", "REACH = 140") end
  end
end

group:recording("points_and_circles", {
  scene = YARD .. [[
    function scene.update()
      if scene.tick % 4 ~= 0 then return end
      local at, ids = input.mouse, {}
      for i, body in ipairs(world.within(at, REACH, { sensors = scene.tick % 8 == 0 })) do
        ids[i] = body.id
      end
      local nearest = world.nearest(at)
      print(id(world.at(at)), id(world.at(nearest.pos, Rock)), id(nearest), id(world.nearest(at, Gem)),
        id(world.nearest(at, { layer = "rock", ignore = nearest })), world.count(Rock),
          table.concat(ids, ","))
      if scene.tick % 20 == 0 then nearest:remove() print(id(world.nearest(at)), world.body(nearest.id)) end
    end]],
  play = roam,
})

group:recording("rays", {
  scene = YARD .. [[
    sum = 0
    function scene.update()
      local ids = {}
      for i, filter in ipairs { {}, { radius = REACH / 10 }, Gem,
        { ignore = { Rock, fence }, sensors = true }, { layer = "fence" } } do
        local hit = world.raycast(input.mouse, input.mouse + vec.polar(scene.tick * 0.7 + i, 900), filter)
        ids[i] = id(hit and hit.other)
        if hit then sum = sum + hit.distance + hit.point:dot(hit.normal) end
      end
      if scene.tick % 4 == 0 then print(table.concat(ids, ","), ("%a"):format(sum)) end
    end]],
  play = roam,
})

group:recording("geom", {
  scene = [[
    local RADIUS = 30
    function scene.init() body = world.circle { x = 100, y = 100, radius = 25 } end
    function scene.update()
      local circle = { pos = input.mouse, radius = RADIUS, mass = 500, fixed = scene.tick % 3 == 0 }
      print(geom.overlaps(circle, body), geom.penetration(circle, body), geom.separate(circle, body),
        circle.pos)
    end]],
  play = function(game)
    for i = 0, 9 do
      game:mouse(100 + i * 9, 100 - i * 7)
      game:step()
      if i == 5 then game:edit("main.lua", "RADIUS = 30", "RADIUS = 130") end
    end
  end,
})

group:recording("hit_and_leave", {
  scene = [[
    local SPLIT = 3
    local Ball = kind { radius = 12, bounce = 1, friction = 0, hits = 0 }
    sum = 0
    function Ball:hit(other, hit)
      print(scene.tick, "hit", self.id, other.id, other.alive)
      sum = sum * 0.5 + hit.speed + hit.impulse + hit.point:cross(hit.normal)
      self.hits = self.hits + 1
      if self.hits < SPLIT then return end
      self:remove()
      if self.radius > 6 then Ball { pos = self.pos, vel = -self.vel, radius = 6 } end
    end
    function Ball:leave(other) print(scene.tick, "leave", self.id, other.id, other.alive) end
    function scene.init()
      local walls = world.bounds(0, 0, 300, 200)
      function walls:hit(other) print(scene.tick, "wall hit", other.id) end
      function walls:leave(other) print(scene.tick, "wall left", other.id) end
      for i = 0, 7 do Ball { x = 40 + i % 4 * 70, y = 60 + i // 4 * 80, vel = random.direction() * 250 } end
    end
    function scene.update()
      if not input.pressed("space") then return end
      for i = 0, 3 do Ball { x = 100 + 24 * i, y = 100, vx = i == 0 and 900 or 0 } end
    end]],
  play = function(game)
    game:step(100)
    game:edit("main.lua", "SPLIT = 3", "SPLIT = 2")
    game:tap("space")
    game:step(50)
  end,
})

group:recording("resting_touches", {
  scene = [[
    world.gravity = vec(0, 900)
    local Ball = kind { radius = 15, bounce = 0, upright = true }
    function Ball:hit(other, hit)
      print(scene.tick, "hit", self.id, other.id, hit.normal, hit.speed, hit.impulse)
    end
    function Ball:leave(other) print(scene.tick, "leave", self.id, other.id) end
    function scene.init()
      floor = world.box { 0, 200, 400, 20 }
      for i = 0, 2 do Ball { x = 100, y = 180 - 40 * i } end
    end
    function scene.update()
      if input.pressed("space") then
        for _, c in ipairs(world.bodies()[1]:contacts()) do print(c.other.id, c.point, c.normal, c.depth) end
      end
      if input.pressed("t") then world.bodies()[3]:teleport(vec(300, 150)) end
      if input.pressed("x") then floor:remove() end
    end]],
  play = function(game)
    for _, key in ipairs { "space", "space", "t", "space", "x" } do
      game:step(40)
      game:tap(key)
      if key == "t" then game:edit("main.lua", "radius = 15", "radius = 14") end
    end
    game:step(10)
  end,
})

group:recording("ties_and_long_lists", {
  scene = [[
    local REACH = 70
    function scene.init()
      local cells = {}
      for i = 0, 99 do cells[i + 1] = vec(i % 10, i // 10) * 20 end
      for _, pos in ipairs(random.shuffle(cells)) do world.circle { pos = pos, radius = 8 } end
      world.wall { 300, 0, 300, 100, 400, 100 }
      world.box { 310, 60, 20, 20 }
      probe = world.circle { x = 305, y = 90, radius = 25, sensor = true }
    end
    function scene.update()
      local ids = {}
      for i, body in ipairs(world.within(input.mouse, REACH)) do ids[i] = body.id end
      for _, c in ipairs(probe:contacts()) do ids[#ids + 1] = c.other.id .. "@" .. c.point end
      local hit = world.raycast(vec(input.mouse.x, -50), vec(input.mouse.x, 300), { radius = 5 })
      print(world.nearest(input.mouse).id, hit.other.id, table.concat(ids, ","))
    end]],
  play = function(game)
    for i = 0, 3 do
      game:mouse(50 + 20 * i, 90)
      game:step()
      if i == 1 then game:edit("main.lua", "REACH = 70", "REACH = 30") end
    end
  end,
})
