local support = require "support"
local play = support.play

local FAMILY = [[
  Enemy = kind { radius = 5, sensor = true }
  Turret = kind(Enemy)
  Boss = kind(Turret, { hp = 30 })
  Coin = kind { radius = 5, sensor = true }
  function xs(list)
    for i, body in ipairs(list) do list[i] = body.x end
    return list
  end
  function scene.init()
    for i, Kind in ipairs { Coin, Boss, Enemy, Turret, Enemy, Boss } do Kind { x = 100 * i } end
  end
]]

test("a kind that is made from another counts as it in every query", function()
  local game = play(FAMILY)
  assert_equal(game:eval("{ world.count(Enemy), world.count(Turret), world.count(Boss) }"), { 5, 3, 2 })
  assert_equal(game:eval("xs(world.bodies(Enemy))"), { 200, 300, 400, 500, 600 })
  assert_equal(game:eval("xs(world.within(0, 0, 450, Turret))"), { 200, 400 })
  assert_equal(game:eval("xs(world.within(0, 0, 450, { ignore = Turret }))"), { 100, 300 })
  assert_equal(game:eval("{ world.at(200, 0, Enemy).x, world.nearest(0, 0, Enemy).x }"), { 200, 200 })
  assert_equal(game:eval("world.at(300, 0, Turret)"), nil)
  assert_equal(game:eval("world.raycast(0, 0, 900, 0, { kind = Enemy, sensors = true }).other.x"), 200)
  game:eval("world.at(200, 0):remove()")
  assert_equal(game:eval("xs(world.bodies(Turret))"), { 400, 600 })
  game:eval("for i = 1, 100 do Boss { x = 1000 + i } end")
  assert_equal(game:eval("world.nearest(0, 0, Turret).x"), 400)
end)

test("is tells a body's kind, and the kinds that it was made from", function()
  local game = play(FAMILY .. "function all(b) return { b:is(Enemy), b:is(Turret), b:is(Boss) } end")
  assert_equal(game:eval("local b = Boss() b:remove() return all(b)"), { true, true, true })
  assert_equal(game:eval("all(Turret())"), { true, true, false })
  for _, other in ipairs { "Coin()", "world.circle()", "world.bounds()" } do
    assert_equal(game:eval(("all(%s)"):format(other)), { false, false, false }, other)
  end
  assert(game:eval("for key in pairs(Boss()) do assert(type(key) == 'string') end return true"))
  support.refuses(
    "function scene.init() b = world.circle() end",
    { { "b:is('Enemy')", "must be a kind" }, { "world:count()", "call it with '.', not ':'" } }
  )
end)

test("a reload keeps what a kind is made from, and follows an edit to it", function()
  local game = play(FAMILY)
  game:edit("main.lua", "hp = 30", "hp = 40")
  assert_equal(game:eval("{ world.count(Enemy), world.count(Coin) }"), { 5, 1 })
  assert_equal(game:notes(), { "Boss.hp 30 -> 40" })
  game:edit("main.lua", "kind(Turret,", "kind(Enemy,")
  assert_equal(game:eval("{ world.count(Enemy), world.count(Turret) }"), { 5, 1 })
  game:edit("main.lua", "kind(Enemy,", "kind(Turret,")
  assert_equal(game:eval("world.count(Turret)"), 3)
end)

local function warnings(source)
  local game = play(source)
  game:step(70)
  local notes = game:notes()
  table.sort(notes)
  return table.concat(notes, "\n")
end

test("a name that was meant for the engine is pointed out once", function()
  local found = warnings [[
    local Ball = kind { raduis = 3 }
    function Ball:Update() end
    function scene.init() ball = Ball() end
    function scene.update() ball.velocity = vec(1, 0) end]]
  local format = "Ball has '%s', which the engine does not use; did you mean '%s'?"
  local expected = { format:format("Update", "update"), format:format("raduis", "radius") }
  assert_equal(found, table.concat(expected, "\n") .. "\n" .. format:format("velocity", "vel"))
  assert_equal(
    warnings "function scene.update()\nworld.wall { 0, 0, 9, 9 }.solid = false end",
    "main.lua:2: 'solid' does nothing for a wall; for a wall that stops nothing, set sensor = true"
  )
  assert(warnings("function scene.init() world.box { 0, 0, 9, 9, glow = 1 } end"):find("'glow' does nothing"))
  assert(warnings("function scene.keypressed() end"):find("ask input.pressed in scene.update", 1, true))
end)

test("a scene's own names are left in peace", function()
  local source = [[
    local Ball = kind { fraction = 1, RADIUS = 2, X = 1, player = 1, bounds = 2, hit = print, on_hit = print }
    function scene.init() Ball() end]]
  assert_equal(warnings(source), "")
end)
