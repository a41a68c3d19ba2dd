-- Casts at floors with seams, and filters in a crowd.
local play = require("support").play

-- Each makes the part of a floor from x to x + width, with its top at y = 100, turned by `angle` about 0, 0.
local FLOORS = {
  boxes = "world.box { middle.x - width / 2, middle.y - 16, width, 32, angle = angle, layer = layer }",
  segments = "world.wall { vec(x, 100):rotated(angle), vec(x + width, 100):rotated(angle), layer = layer }",
  capsules = [[world.wall { vec(x, 105):rotated(angle), vec(x + width, 105):rotated(angle),
    radius = 5, layer = layer }]],
  shapes = [[world.circle { pos = middle, shape = geom.box(width, 32), angle = angle,
    fixed = true, layer = layer }]],
}

for name, part in pairs(FLOORS) do
  test("a cast meets a floor of " .. name .. " as it does a floor of one", function()
    for _, angle in ipairs { 0, 0.3 } do
      local game = play(([[
        local angle = %s
        local function add(x, width, layer)
          local middle = vec(x + width / 2, 116):rotated(angle)
          %s
        end
        function scene.init()
          add(0, 640, "one")
          for i = 0, 19 do add(32 * i, 32, "tiles") end
        end
        local function compare(from, to, radius)
          from, to = from:rotated(angle), to:rotated(angle)
          local one = world.raycast(from, to, { radius = radius, layer = "one" })
          local tiles = world.raycast(from, to, { radius = radius, layer = "tiles" })
          local same = not one and not tiles or one and tiles and one.normal:distance(tiles.normal) < 1e-6
            and math.abs(one.distance - tiles.distance) < 1e-4
          assert(same, ("%%s to %%s, radius %%s: %%s, %%s"):format(from, to, radius,
            one and one.normal, tiles and tiles.normal))
          return one and 1 or 0
        end
        function try()
          local hits = 0
          for _ = 1, 200 do
            local radius = random.chance(0.5) and 0 or random.range(1, 40)
            local at_seam = vec(32 * random.int(5, 15), 100 - radius)
            local way = vec.polar(random.range(0.1, 3), 60)
            hits = hits + compare(at_seam - way, at_seam + way, radius)

            -- Along the surface, and sunk into it. Rounding decides whether a slanted one is grazed.
            local sunk = angle == 0 and random.chance(0.5) and 0 or random.range(0.001, 0.9)
            local from = vec(random.range(200, 400), 100 - radius + sunk)
            compare(from, from + vec(random.range(-150, 150), 0), radius)
            if radius > 0 and sunk > 0 then compare(from, from + way, radius) end
          end
          return hits
        end]]):format(angle, part))
      assert_equal(game:eval("try()"), 200)
    end
  end)
end

test("steps, gaps, corners and what stands on a floor are no seams", function()
  local game = play [[
    function scene.init()
      world.box { 0, 100, 100, 32 }
      step = world.box { 100, 99, 50, 33 }
      world.box { 200, 100, 50, 32 }
      far_side = world.box { 251, 100, 50, 32 }
      world.box { 20, 60, 20, 40 }
      room = world.wall { 500, 0, 600, 0, 600, 100, 500, 100, closed = true }
    end]]
  assert(game:eval("world.raycast(vec(70, 80), vec(140, 80), { radius = 20 }).other == step"))
  assert_near(game:eval("world.raycast(vec(70, 100), vec(140, 100)).distance"), 30, 1e-6)
  assert(game:eval("world.raycast(vec(220, 110), vec(280, 110)).other == far_side"))
  assert_near(game:eval("world.raycast(vec(30, 80), vec(30, 120)).distance"), 20, 1e-6)
  for _, to in ipairs { "450, -50", "650, -50", "650, 150", "450, 150" } do
    assert_near(game:eval(("world.raycast(vec(550, 50), vec(%s)).distance"):format(to)), 50 * 2 ^ 0.5, 1e-6)
  end
end)

-- With more kinds than tags, some share one.
for _, kinds in ipairs { 6, 80 } do
  test(("filters find what a look at every body does, among %d kinds"):format(kinds), function()
    local game = play(([[
      local LAYERS, KINDS = { "a", "b", "c" }, {}
      for i = 1, %d do KINDS[i] = i == 3 and kind(KINDS[2], {}) or kind { radius = 3, solid = false } end
      local function any(list) return list[random.int(1, #list)] end
      local function add(Kind) Kind { pos = random.in_rect(0, 0, 500, 500), layer = any(LAYERS) } end
      local function is_of(body, Kind)
        return body.kind == Kind or body.kind == KINDS[3] and Kind == KINDS[2]
      end
      function scene.init()
        for i = 1, 400 do add(KINDS[i %% #KINDS + 1]) end
        for _ = 1, 40 do add(KINDS[1]) add(world.circle) end
      end
      function scene.update()
        for _ = 1, 60 do
          local bodies, at = world.bodies(), random.in_rect(0, 0, 500, 500)
          local Kind, layer = random.chance(0.5) and KINDS[random.int(1, 3)] or any(KINDS), any(LAYERS)
          any(bodies).layer = any(LAYERS)
          local filter, passes = table.unpack(any {
            { Kind, function(body) return is_of(body, Kind) end },
            { { layer = layer }, function(body) return body.layer == layer end },
            { { ignore = { Kind, layer } },
              function(body) return not is_of(body, Kind) and body.layer ~= layer end },
          })
          local nearest, least, within = nil, math.huge, 0
          for _, body in ipairs(bodies) do
            local gap = passes(body) and body.pos:distance(at) - body.radius or math.huge
            if gap < least then nearest, least = body, gap end
            if gap < 150 then within = within + 1 end
          end
          assert(world.nearest(at, filter) == nearest and #world.within(at, 150, filter) == within)
        end
      end]]):format(kinds))
    game:step(4)
  end)
end
