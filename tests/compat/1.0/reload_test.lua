-- What a save does to a running game.
local group = require("compat.suite").group()

-- Plays with a key down, and makes each edit, or list of edits, in turn.
local function editing(edits)
  return function(game)
    game:press("right")
    for _, edit in ipairs(edits) do
      game:step(10)
      game:edit(type(edit[1]) == "table" and edit or { { "main.lua", edit[1], edit[2] } })
    end
    game:step(10)
  end
end

group:recording("values", {
  scene = [[
    local SPEED = 200
    local DOUBLE = SPEED * 2
    local count, lucky = 0, random.int(1, 1000)
    local hero = { lives = 3 }
    local tuning = { grip = 0.5, spare = 1, inner = { push = vec(1, 0) } }
    local waves = { { size = 1 }, { size = 2 }, hero }
    best = 10
    world.gravity = vec(0, 100)
    function scene.init() ball = world.circle {} end
    function scene.update()
      count, best, hero.lives, tuning.grip = count + 1, best + 1, hero.lives + 1, tuning.grip * 1.01
      waves[1].size, waves[1].seen = waves[1].size + 1, (waves[1].seen or 0) + 1
      ball.vx = input.move().x * SPEED + tuning.inner.push.x
      if scene.tick % 10 == 0 then
        print(DOUBLE, count, lucky, best, hero.lives, tuning.grip, tuning.spare, #waves, waves[1].size,
          waves[1].seen, ball.pos)
      end
    end]],
  play = editing {
    { "SPEED = 200", "SPEED = tweak(50, 0, 100)" },
    { "spare = 1, inner = { push = vec(1, 0)", "inner = { push = vec(9, 0)" },
    { "{ size = 2 }", "{ size = 5 }, { size = 6 }" },
    { "best = 10", "local best = 10" },
    { "count, lucky = 0", "count, lucky = 1000" },
    { "vec(0, 100)", "vec(0, -300)" },
    { "world.gravity = vec(0, -300)", "" },
  },
})

group:recording("functions", {
  scene = [[
    local Counter = {}
    Counter.__index = Counter
    function Counter:bump() self.n = self.n + 1 end
    local function label() return "old" end
    local function adder()
      local total = 0
      return function() total = total + 1 return total end
    end
    function scene.init()
      held = { label = label, add = adder(), counter = setmetatable({ n = 0 }, Counter) }
      held.thread = coroutine.wrap(function() while true do coroutine.yield("body " .. label()) end end)
      local ball = world.circle { update = function(self) self.vx = input.move().x * 10 end }
      timer.every(1 / 6, function() print("timer", ball.x) end)
    end
    function scene.update()
      held.counter:bump()
      if scene.tick % 10 == 0 then print(held.label(), held.add(), held.counter.n, held.thread()) end
    end]],
  play = editing {
    { '"old"', '"new"' },
    { "total + 1", "total + 100" },
    { "self.n + 1", "self.n - 7" },
    { '"body "', '"unseen "' },
    { ".x * 10", ".x * 500" },
    { 'print("timer"', 'print("clock"' },
    { "local Counter = {}", "\n\nlocal extra = function() end\nlocal Counter = {}" },
  },
})

group:recording("modules", {
  scene = [[
    local rules = require "lib.rules"
    local step = rules.step
    local rows = {}
    for row in assets.text("level.txt"):gmatch("%S+") do rows[#rows + 1] = row end
    local moved = 0
    function scene.init() ball = world.circle {} end
    function scene.update()
      step(ball)
      moved = moved + 1
      if scene.tick % 10 == 0 then
        print(rules.steps(), moved, ball.x, table.concat(rows, "/"), require("late").word)
      end
    end]],
  files = {
    ["lib/rules/init.lua"] = [[
      local rules, steps = { speed = 10 }, 0
      function rules.step(ball) steps, ball.vel = steps + 1, input.move() * rules.speed end
      function rules.steps() return steps end
      return rules]],
    ["late.lua"] = "\u{FEFF}return { word = 'late' }\r\n",
    ["level.txt"] = "#..#\r\n####\r\n",
  },
  play = editing {
    { { "lib/rules/init.lua", "speed = 10", "speed = 90" } },
    { { "lib/rules/init.lua", "steps + 1", "steps + 2" }, { "late.lua", "'late'", "'later'" } },
    { { "level.txt", "#..#", "#oo#" } },
    {
      { "main.lua", "local moved = 0", "" },
      { "lib/rules/init.lua", "return rules", "moved = 0 return rules" },
    },
  },
})

group:recording("kinds", {
  scene = [[
    local Ball = kind { radius = 10, color = "gold", bag = { coins = 0 }, vy = 5, speed = 20 }
    local Heavy = kind(Ball, { mass = 900 })
    local Spare = kind { radius = 3, tag = "spare" }
    function Ball:update()
      self.vx, self.bag.coins = input.move().x * self.speed, self.bag.coins + self.id
    end
    function scene.init() Ball {} Ball { y = 100, radius = 15 } Heavy { y = 200 } Spare { y = 300 } end
    function scene.update()
      if scene.tick % 10 ~= 0 then return end
      for _, b in ipairs(world.bodies()) do
        print(b.id, b.radius, b.mass, b.color, b.vel, b.tag, b.bag and b.bag.coins, b:is(Ball))
      end
    end]],
  play = editing {
    { "radius = 10", "radius = 25" },
    { "vy = 5, speed = 20", "vy = 50, speed = 70, tag = 'ball'" },
    { "{ mass = 900 }", "{ color = 'red' }" },
    { { "main.lua", "local Spare", "local Extra" }, { "main.lua", "Spare { y", "Extra { y" } },
    { "radius = 3", "radius = 6" },
    { "function scene.init()", "Heavy.update = false\nfunction scene.init()" },
  },
})

group:recording("layout", {
  scene = [[
    local PEGS = 3
    local pegs, built = {}, 0
    function scene.layout()
      pegs, built = {}, built + 1
      world.bounds(0, 0, 400, 300)
      for i = 1, PEGS do pegs[i] = world.circle { x = i * 70, y = random.range(200, 250), fixed = true } end
      timer.every(0.1, function() pegs[1].rings = (pegs[1].rings or 0) + 1 end)
    end
    function scene.init()
      ball = world.circle { x = 50, y = 50, vy = 200, bounce = 1 }
      tie = world.spring { a = ball, b = pegs[3], hertz = 0.2 }
    end
    function scene.update()
      ball:force(input.move() * 1e5)
      if scene.tick % 10 == 0 then
        print(built, #pegs, pegs[1].id, pegs[1].y, pegs[1].rings, tie.alive, ball.pos)
      end
    end]],
  play = editing {
    { "1e5", "2e5" },
    { "function scene.layout()", "function scene.layout() local unused = 1" },
    { "PEGS = 3", "PEGS = 5" },
    { "400, 300", "500, 350" },
  },
})

group:recording("errors", {
  scene = [[
    local count = 0
    function scene.init() ball = world.circle { vx = 60 } end
    function scene.update()
      count, ball.vy = count + 1, random.range(-9, 9)
      if input.pressed("space") then error("planted") end
      if scene.tick % 5 == 0 then print(count, ball.pos) end
    end]],
  play = function(game)
    game:step(10)
    assert_error(
      function() game:edit("main.lua", "count = 0", "count = 50 world.circle {}") end,
      "main.lua:1"
    )
    game:step(10)
    game:edit("main.lua", "50 world.circle {}", "0")
    game:tap("space")
    assert_error(function() game:step() end, "planted")
    game:edit("main.lua", 'error("planted")', 'print("the key is not lost")')
    game:step(10)
  end,
})
