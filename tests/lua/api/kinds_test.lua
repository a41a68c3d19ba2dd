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

local LATE = [[
  local Enemy = kind { radius = 5 }
  local Turret = kind(Enemy)
  local Boss = kind(Turret, { hp = 30 })
  local Statue = kind(Enemy, { update = false })
  Enemy.hp, Enemy.bounce, Enemy.loot = 3, 0.25, { gold = 1 }
  function Enemy:init() self.age = 0 end
  function Enemy:update() self.age = self.age + 1 end
  function Enemy:name() return "enemy" end
  function Turret:name() return "turret" end
  function scene.init() boss, turret, statue = Boss { x = 100 }, Turret { x = 200 }, Statue { x = 300 } end
]]

test("a kind inherits what its bases gain after it is made, the nearest first", function()
  local game = play(LATE)
  game:step(4)
  assert_equal(game:eval("{ boss.age, boss.hp, boss.bounce, boss:name() }"), { 4, 30, 0.25, "turret" })
  assert_equal(game:eval("{ statue.age, statue.hp, statue:name(), Boss.radius }"), { 0, 3, "enemy", 5 })
  assert_equal(game:eval("boss.loot.gold = 9 return { turret.loot.gold, Enemy.loot.gold }"), { 1, 1 })
  assert_equal(game:eval("Enemy.hp = 4 return { turret.hp, boss.hp }"), { 4, 30 })
  assert_equal(
    game:eval("local keys = {} for key in pairs(Boss) do keys[#keys + 1] = key end return keys"),
    { "bounce", "hp", "init", "loot", "name", "radius", "update" }
  )
  game:edit("main.lua", "self.age + 1", "self:nmae()")
  assert(not pcall(game.step, game))
  assert(game:error().message:find("did you mean self:name?", 1, true), game:error().message)
end)

test("inherited methods, callbacks and defaults follow a reload", function()
  local game = play(LATE)
  game:edit("main.lua", "3, 0.25, { gold = 1 }", "3, 0.75, { gold = 2 }")
  game:edit(
    "main.lua",
    "function Turret:name()",
    "function Enemy:hit() self.was_hit = true end function other()"
  )
  assert_equal(game:eval("{ boss.bounce, boss.loot.gold, boss:name() }"), { 0.75, 2, "enemy" })
  game:eval("world.circle { x = 100 }")
  game:step()
  assert(game:eval("boss.was_hit"))
  game:edit("main.lua", "kind(Turret, {", "kind({")
  assert_equal(game:eval("{ boss.radius, boss.name == nil, boss:is(Enemy) }"), { 10, true, false })
end)

test("of several sources the later wins, and each wins over a base that they share", function()
  local game = play [[
    Root = kind { a = "root", b = "root" }
    Left, Right = kind(Root, { a = "left", c = "left" }), kind(Root, { c = "right", d = "right" })
    Both = kind(Left, { c = "table", d = "table", e = "table" }, Right)
    function scene.init() body = Both() end
  ]]
  local FIELDS = "{ body.a, body.b, body.c, body.d, body.e }"
  assert_equal(game:eval(FIELDS), { "left", "root", "right", "right", "table" })
  game:edit("main.lua", 'Left, { c = "table", d = "table", e = "table" }, Right', "Right, Left")
  assert_equal(game:eval(FIELDS), { "left", "root", "left", "right" })
end)

test("a new kind between two others takes the place of neither", function()
  local game = play "A = kind { hp = 1 } C = kind(A) function scene.init() a, c = A(), C() end"
  game:edit("main.lua", "hp = 1 } C = kind(A)", "hp = 2 } B = kind(A) C = kind(B)")
  assert_equal(game:eval("{ a.kind == A, c.hp, world.count(B) }"), { true, 2, 1 })
end)

local BALLS = [[
  %s Ball = kind { radius = 5, color = "red", stats = { hp = 1 } }
  function Ball:size() return Ball.radius end
  local Big = kind(Ball, { radius = 9 })
  function scene.init() one, big = Ball(), Big { x = 99 } one.prey = Ball end
]]

test("a renamed kind keeps its bodies", function()
  for _, scope in ipairs { "local", "" } do
    local source = BALLS:format(scope)
    local game = play(source)
    game:edit("main.lua", source, (source:gsub("Ball", "Orb"):gsub("Big", "Huge")))
    assert_equal({ table.unpack(game:notes(), 2) }, { "Ball is now Orb", "Big is now Huge" })
    game:edit("main.lua", "radius = 5", "radius = 6")
    assert_equal(game:eval("{ world.count(Orb), world.count(Huge), one.radius, big:size() }"), { 2, 1, 6, 6 })
    assert(game:eval("one.prey == Orb"))
  end
end)

test("bodies whose kind has gone, or cannot be told from another, are reported once", function()
  local LEFT = "Ball is gone from the code, so edits no longer reach its 2 live bodies; "
    .. "if it was renamed, a restart will fix that"
  for _, new in ipairs { "Orb = kind { hp = 2 }", "Orb, Gem = kind { hp = 1 }, kind { hp = 1 }", "" } do
    local game = play "Ball = kind { hp = 1 } function scene.init() Ball() Ball() kind()() end"
    game:edit("main.lua", "Ball = kind { hp = 1 }", new)
    assert_equal(game:notes(), { LEFT })
    assert_equal(game:eval("Orb and world.count(Orb) or 0"), 0)
    game:edit("main.lua", "function", "\nfunction")
    assert_equal(game:notes(), {})
  end
end)

test(
  "nothing is said of a kind that play has put in a variable, or whose bodies go with the layout",
  function()
    local game = play [[
    local chosen
    local Ball, Rock = kind { hp = 1 }, kind { hp = 2 }
    function scene.layout() Rock() end
    function scene.init() Ball() chosen = Ball end]]
    game:edit(
      "main.lua",
      ", Rock = kind { hp = 1 }, kind { hp = 2 }\n    function scene.layout() Rock()",
      " = kind { hp = 1 }\nfunction scene.layout()"
    )
    assert_equal(game:notes(), { "the layout is rebuilt" })
  end
)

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

test("a global function that another engine would call is pointed out once", function()
  local format = "main.lua:2: nothing calls %s; for the engine to, write function scene.%s"
  for name, callback in pairs {
    update = "update",
    _update = "update",
    init = "init",
    draw = "draw",
    ["love.update"] = "update",
    ["love.load"] = "init",
  } do
    local source = ("love = {}\nfunction %s() local t = { update = 1 } draw.text(t.update, 0, 0) end"):format(
      name
    )
    assert_equal(warnings(source), format:format(name, callback))
  end
  local game = play "x = 1"
  game:edit("main.lua", "x = 1", "\nfunction update() end")
  assert_equal(game:notes()[2], format:format("update", "update"))
  game:edit("main.lua", "() end", "(dt) end")
  assert_equal(game:notes(), {})
end)

test("a global function that may be in use is left in peace", function()
  for _, rest in ipairs {
    "function scene.update() end",
    "function scene.hud() if scene.tick > 999 then update() end end",
    "Ball = kind { update = update }",
    "function scene.hud() _G['upd' .. 'ate']() end",
    "function scene.hud() if scene.tick > 999 then require 'later' end end",
    "update = 3",
  } do
    assert_equal(warnings("function update() end " .. rest), "", rest)
  end
  local files = { ["main.lua"] = "function update() end require 'm'", ["m.lua"] = "step = update" }
  assert_equal(launch({ files = files }):notes(), {})
end)
