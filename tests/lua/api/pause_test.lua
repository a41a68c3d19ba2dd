-- world.paused.
local play = require("support").play

local BUSY = [[
  scene.config { api = 2 }
  world.gravity = vec(0, 900)
  counts = { body = 0, timer = 0, every_tick = 0, task = 0, unscaled = 0, update = 0, dt = 0 }
  box = { size = 0 }
  local Ball = kind { radius = 12, draggable = true }
  function Ball:update(dt) counts.body = counts.body + dt self:force(vec(500, 0)) end
  local function count(name) return function() counts[name] = counts[name] + 1 end end
  function scene.init()
    world.bounds()
    for i = 1, 20 do ball = Ball { x = 600 + i, y = 700 - 26 * i } end
    brief = Ball { x = 100, y = 100, lifetime = 0.75 }
    timer.every(0.1, count "timer")
    timer.every(0, count "every_tick")
    timer.every(0.1, count "unscaled", { unscaled = true })
    timer.task(function() while true do timer.wait() count "task"() end end)
    timer.tween(box, 2, { size = 100 })
    particles.burst(100, 100, { count = 9, lifetime = 0.75 })
  end
  function scene.update(dt)
    counts.update, counts.dt = counts.update + 1, counts.dt + dt
    particles.emit(300, 300, { rate = 60 })
    if input.pressed("p") then world.paused = not world.paused end
  end
]]

local WORLD = [[return ball.pos, ball.vel, brief.alive, scene.time, box.size, particles.count(),
  counts.body, counts.timer, counts.every_tick, counts.task, counts.dt]]

test("a pause stops the world, but not scene.update or unscaled timers", function()
  local game = play(BUSY)
  game:step(30)
  game:eval("world.paused = true")
  local before = { game:eval(WORLD) }
  game:mouse(before[1])
  game:press("mouse1")
  game:step(60)
  assert_equal({ game:eval(WORLD) }, before)
  assert_equal({ game:eval("counts.update, counts.unscaled") }, { 90, 15 })
end)

test("a game that was paused goes on as if it had not been", function()
  local plain, paused = play(BUSY), play(BUSY)
  plain:step(100)
  paused:step(20)
  for _ = 1, 4 do
    paused:tap("p")
    paused:step(37)
    paused:tap("p")
    paused:step(20)
  end
  assert_equal(paused:eval("ball.pos"), plain:eval("ball.pos"))
  assert_near({ paused:eval(WORLD) }, { plain:eval(WORLD) })
end)

test("a pause that scene.update begins holds the bodies on that tick", function()
  local game = play(BUSY)
  game:step(10)
  local before = { game:eval("ball.pos, counts.body") }
  game:tap("p")
  game:step()
  assert_equal({ game:eval("ball.pos, counts.body") }, before)
end)

test("a pause outlasts a reload, rewinds, and ends with the scene", function()
  local game = play(BUSY)
  game:step(10)
  local running = game:hash()
  game:eval("world.paused = true")
  assert(game:hash() ~= running)
  game:step(10)
  game:edit("main.lua", "900", "800")
  assert(game:eval("world.paused"))
  game:eval("scene.restart()")
  assert(not game:eval("world.paused"))
  game:rewind(5)
  assert(game:eval("world.paused"))
  game:rewind(10)
  assert(not game:eval("world.paused"))
end)

test("scene.paused gets a hint, but in a scene of 1.0 is its own", function()
  for api, count in pairs { 0, 1 } do
    local source = ("scene.config { api = %d } function scene.update() scene.paused = true end"):format(api)
    local game = launch { files = { ["main.lua"] = source } }
    game:step(3)
    assert_equal(#game:notes(), count)
    assert(count == 0 or game:notes()[1]:find("did you mean world.paused?", 1, true))
  end
end)
