-- A map's tiles are one wall, with no seam that a body, a callback or a query can find.
local play = require("support").play

-- A floor of 100 tiles, whose top is at y = 100. Its holes below split it into many boxes.
local FLOOR = [[
  scene.config { api = 2 }
  world.gravity = vec(0, 1000)
  LEGEND = { ["#"] = "solid", ["-"] = "one_way" }
  function floor(tile)
    map = world.map { tile = 10, pos = vec(0, 100), legend = LEGEND, tile:rep(100), ("# "):rep(50) }
    map.solid.friction, map.one_way.friction = 0, 0
  end
]]

for _, tile in ipairs { "#", "-" } do
  for _, shape in ipairs { "geom.circle(8)", "geom.box(16, 16)", "geom.capsule(10, 8)" } do
    test(("a %s slides over '%s' as over one wall, while tiles are dug below"):format(shape, tile), function()
      local game = play(FLOOR .. ([[
        hits, leaves, worst = 0, 0, 0
        function scene.init()
          floor(%q)
          body = world.circle { shape = %s, pos = vec(20, 92), vx = 300, friction = 0, bounce = 0,
            hit = function(_, other) hits, met = hits + 1, other end, leave = function()
              leaves = leaves + 1 end }
        end
        function scene.update()
          map:set("tiles", map:cell(body.pos), 2, scene.tick %% 2 == 0 and "#" or nil)
          worst = math.max(worst, math.abs(body.y - 92))
        end
      ]]):format(tile, shape))
      game:step(180)
      assert_near(game:eval("{ body.x, body.vx, body.angle }"), { 920, 300, 0 }, 0.01)
      assert_near(game:eval("worst"), 0, 0.1)
      assert_equal(game:eval("{ hits, leaves, met.map == map, met.one_way }"), { 1, 0, true, tile == "-" })
    end)
  end
end

test("a sleeping body falls when its tile is dug, and rewinding puts the tile back", function()
  local game = play(FLOOR .. [[
    function scene.init() floor("#") ball = world.circle { radius = 4, pos = vec(15, 96) } end
    function scene.update() if scene.tick == 120 then map:set("tiles", 2, 1, nil) end end
  ]])
  game:step(110)
  local before = game:hash()
  game:step(50)
  assert(game:eval("ball.y") > 200)
  local after = game:hash()
  game:rewind(50)
  assert_equal({ game:eval("map:get('tiles', 2, 1)"), game:hash() }, { "#", before })
  game:step(50)
  assert_equal(game:hash(), after)
end)

test("casts find no seam", function()
  local game = play(FLOOR .. "function scene.init() floor('#') end")
  assert_equal(game:eval("world.raycast(vec(5, 105), vec(900, 105))"), nil)
  assert_equal(game:eval("world.raycast(vec(5, 92.01), vec(900, 92.01), { radius = 8 })"), nil)
  assert_near(game:eval("world.raycast(vec(320, 0), vec(320, 200)).point"), vec(320, 100), 1e-6)
  assert_near(game:eval("world.raycast(vec(300, 80), vec(340, 120)).normal"), vec(0, -1), 1e-6)

  game:eval("map:set('tiles', 5, 1, nil) map:set('tiles', 5, 2, '#')")
  assert_near(game:eval("world.raycast(vec(45, 105), vec(55, 115)).point"), vec(50, 110), 1e-6)
end)

test("after random digging and building, the walls are exactly the solid cells", function()
  local game = play [[
    function scene.init()
      local rows = {}
      for row = 1, 40 do rows[row] = (row % 3 == 0 and "#" or " "):rep(70) end
      map = world.map { tile = 10, legend = { ["#"] = "solid" }, table.unpack(rows) }
    end
    function scene.update()
      for _ = 1, 100 do map:set("tiles", math.random(70), math.random(40), math.random(2)
        == 1 and "#" or nil) end
    end
    function wrong_cell()
      for row = 1, 40 do
        for column = 1, 70 do
          local centre = map:center(column, row)
          for _, step in ipairs { vec(10, 0), vec(-10, 0), vec(0, 10), vec(0, -10) } do
            local hit = world.raycast(centre, centre + step)
            local enters = not map:get("tiles", column, row) and map:get("tiles", map:cell(centre + step))
            if not hit ~= not enters or hit and math.abs(hit.distance - 5) > 1e-6 then return { column,
              row, step } end
          end
        end
      end
    end
  ]]
  game:step(30)
  assert_equal(game:eval("wrong_cell()"), nil)
end)
