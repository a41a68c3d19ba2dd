-- Features in pairs. Each has its own tests elsewhere; these are for what only two can get wrong.
local here = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
local support = dofile(here .. "/../maps/support.lua")
local kit, play = support.kit, support.play

-- A sign hangs from the ceiling, a crate and a car stand on tiles, and a hero walks among them.
local YARD = [[
scene.config { api = 2 }
world.gravity = vec(0, 900)
Hero = kind { shape = geom.box(16, 30), response = "slide" }
Crate = kind { shape = geom.box(36, 36), bounce = 0 }
function scene.layout()
  map = world.map { tile = 40, legend = { ["#"] = "solid", ["-"] = "one_way", c = Crate },
    "################",
    "#              #",
    "#    c   --    #",
    "#    c         #",
    "################",
    "#              #",
    "################",
  }
  hero = Hero { pos = vec(70, 140) }
  sign = world.circle { shape = geom.capsule(50, 5), pos = vec(305, 60) }
  hinge = world.hinge { a = vec(280, 60), b = sign }
  car = world.circle { shape = geom.box(70, 12), pos = vec(500, 125) }
  for _, x in ipairs { 475, 525 } do
    axle = world.wheel { a = car, b = world.circle { pos = vec(x, 145) }, torque = 1e6 }
  end
end
function scene.update()
  hero.vx = input.move().x * 200
  if input.pressed("space") then hero.vy = -300 end
end
]]

test("shapes and joints on a map follow edits to its rows, and all of it rewinds and replays", function()
  local game = play(YARD)
  game:step(240)
  local car = game:eval("car.pos")
  game:edit(
    "main.lua",
    '"################",\n    "#              #",\n    "################",\n  }',
    '"###########    #",\n    "#              #",\n    "################",\n  }'
  )
  game:step(120)
  assert_near(game:eval("car.y"), car.y + 80, 1, "the car falls a floor")
  assert_near(game:eval("world.bodies(Crate)[2].y"), 160 - 18, 0.5, "the crates stay")

  -- The floor comes back, and the sign's hinge moves.
  game:edit {
    { "main.lua", "###########    #", "################" },
    { "main.lua", "vec(280, 60)", "vec(330, 60)" },
  }
  game:step(60)
  local last = game:hash()
  game:rewind(181)
  assert_equal(game:eval("car.pos"), car)
  game:play()
  assert_equal(game:hash(), last)
end)

test(
  "a prediction sees the cell that was just dug, a joint that breaks, and a character that is pushed",
  function()
    local game = play(YARD .. [[
    real = {}
    local walk = scene.update
    function scene.update()
      if scene.tick < 200 then return walk() end
      if scene.tick > 200 then return end
      world.paused = true
      map:set("tiles", 2, 5, nil)
      map:set("tiles", 3, 5, nil)
      hinge.strength = 1
      Crate { pos = vec(130, 100), vx = -400, mass = 1e4 }
      foreseen = { world.predict(hero, 1), (world.predict(sign, 1)) }
      world.paused = false
    end
    function scene.draw()
      if scene.tick >= 200 then real[#real + 1] = { hero.pos, sign.pos } end
    end]])
    game:step(259)
    local foreseen, real = game:eval("foreseen, real")
    for tick = 1, 60 do
      assert_equal({ foreseen[1][tick], foreseen[2][tick] }, real[tick], "tick " .. tick)
    end
    assert_near(game:eval("hero.y"), 240 - 15, 0.5)
    assert(not game:eval("hinge.alive"))
  end
)

test("why follows a map's cell, a joint and a character", function()
  local game = play(YARD .. [[
    function Crate:update() if scene.tick == 50 then map:set("tiles", 2, 5, nil) end end
    function Hero:update() if scene.tick == 90 then hinge.limits = { -2, 2 } end end]])
  game:step(120)
  local line = select(2, YARD:gsub("\n", "")) + 1
  local dug = game:why('map:get("tiles", 2, 5)')
  assert_equal({ dug.tick, dug.cause, dug.line, dug.before, dug.after }, { 50, "script", line, "#" })
  assert_equal(game:why("hinge.limits").line, line + 1)
  assert_equal(game:why("hinge.angle").cause, "physics")
  assert_equal(game:why("hero.ground == nil").cause, "physics")
  assert_equal(game:why("hero.ground").cause, "physics")

  game:edit("main.lua", "c   --", "c   - ")
  game:step(5)
  assert_equal(game:why('map:get("tiles", 11, 3)').cause, "reload")
end)

test(
  "what is not plain data is refused by storage and by a switch, by name",
  function()
    support.refuses(YARD .. "canvas = draw.canvas(4, 4)", {
      { "storage.save('a', { hero.shape })", "shape" },
      { "storage.save('a', map)", "map" },
      { "storage.save('a', canvas)", "canvas" },
      { "storage.save('a', world.flow(hero.pos))", "flow" },
      { "storage.save('a', hero.ground or hinge)", "joint" },
      { "scene.restart { shape = hero.shape }", "shape" },
    })
  end
)

test("a canvas is a map's tile and is drawn in a layer, and neither outlasts a switch", function()
  local game = kit.scene(
    [[
    paint = draw.canvas(10, 10):paint(function() draw.rect(0, 0, 10, 10, "red") end)
    function scene.layout() world.map { "#", tile = 50, legend = { ["#"] = { "solid", sprite = paint } } } end
    function scene.draw() draw.layer({ opacity = 0.5 }, function() draw.image(paint, 75, 75) end) end]],
    {
      ["next.lua"] = [[
      scene.config { width = 100, height = 100, background = "black" }
      local blank = draw.canvas(10, 10)
      function scene.draw() draw.image(blank, 25, 25) end]],
    }
  )
  game:step(2)
  game:eval("paint:paint(function() draw.rect(0, 0, 10, 10, '#0000ff') end)")
  game:step()
  kit.pixel(game, 25, 25, kit.BLUE)
  kit.pixel(game, 75, 75, { 0, 0, 128 }, 1)
  game:eval("scene.switch('next')")
  game:step(2)
  kit.pixel(game, 25, 25, kit.BLACK)
  game:rewind(4)
  kit.pixel(game, 25, 25, kit.RED)
end)

test("an error inside a panel, a layer and a paint leaves the menu working once it is mended", function()
  local game = play([[
    local ui = require "orrery.ui"
    local canvas = draw.canvas(8, 8)
    function scene.hud()
      draw.layer(function()
        ui.panel({ style = { size = 50 } }, function()
          ui.button("One")
          ui.row(function()
            canvas:paint(function() if input.pressed("x") then error("planted") end end)
            if ui.button("Two") then print("two") end
            pcall(ui.column, function() error("caught") end)
          end)
        end)
      end)
    end]])
  game:step(2)
  game:tap("down")
  game:step()
  game:tap("x")
  assert_error(function() game:step() end, "main.lua:8: planted")
  game:edit("main.lua", 'error("planted")', "")
  game:step()
  game:tap("enter")
  game:step()
  assert_equal(game:printed(), "two\n")
end)

test("the memory limit, met inside each feature, is an error that an edit mends", function()
  for _, hog in ipairs {
    "keep[#keep + 1] = geom.polygon { 0, 0, 40 + #keep, 0, 10, 10, 0, 40 }",
    "world.weld { a = car, b = Crate { x = #keep * 50, y = -900 } } keep[#keep + 1] = 1",
    "Hero { x = #keep * 50, y = -900 } keep[#keep + 1] = 1",
    "keep[#keep + 1] = world.map { '# # #', legend = { ['#'] = 'solid' } }",
    "canvas:paint(function() draw.text(('x'):rep(200), 0, 0) end)",
    "keep[#keep + 1] = world.predict(hero, 0.2)",
    "keep[#keep + 1] = world.flow(hero.pos)",
    "keep[#keep + 1] = world.path(hero.pos, car.pos)",
  } do
    local line = ("function Hero.update() while true do %s end end"):format(hog)
    local game =
      play(YARD .. "keep, canvas = {}, draw.canvas(8, 8)\n" .. line, { memory = 2, time_limit = 60 })
    local before = game:hash()
    assert_error(function() game:step() end, "memory")
    assert_equal(game:hash(), before, hog)
    game:edit("main.lua", line, "")
    game:step(30)
    assert(game:eval("hero.ground ~= nil"), hog)
    game:close()
  end
end)
