local function play(source, files)
  files = files or {}
  files["main.lua"] = source
  return launch { files = files }
end

local function change(tick, cause, line, before, after)
  return {
    tick = tick,
    cause = cause,
    file = line and "main.lua",
    line = line,
    before = before,
    after = after,
  }
end

test("why names the tick and the line, and leaves the game as it was", function()
  local source = [[
local score, fixed, ball = 0, 5, nil
function scene.init() ball = world.circle { x = 100, y = 100, vx = 30 } end
function scene.update()
  if scene.tick % 50 == 0 then
    score = score + random.int(1, 1)
  end
end]]
  local game, twin = play(source), play(source)
  game:step(140)
  assert_equal(game:why("score"), change(100, "script", 5, 1, 2))
  assert_equal(game:why("score >= 1"), change(50, "script", 5, false, true))
  assert_equal(game:why("fixed"), nil)
  assert_equal(game:why("ball.radius").line, 2)
  assert_equal(game:why("ball.radius").tick, 0)
  assert_equal(game:why("random.range(0, 1) < 2"), nil)
  assert_equal(game:status().tick, 140)

  game:step(20)
  twin:step(160)
  assert_equal(game:hash(), twin:hash())
  assert_equal(game:printed(), "")
  game:rewind(61)
  assert_equal(game:why("score"), change(50, "script", 5, 0, 1))
end)

test("a value that returns to what it was is found all the same", function()
  local game = play [[
local flag = false
function scene.update()
  if scene.tick == 95 then flag = true end
  if scene.tick == 96 then flag = false end
end]]
  game:step(400)
  assert_equal(game:why("flag"), change(96, "script", 4, true, false))
end)

test("the physics is a cause, with what the body touched", function()
  local game = play [[
function scene.init()
  wall = world.box { 400, 0, 20, 700 }
  ball = world.circle { x = 95, y = 100, vx = 600, radius = 10, bounce = 1 }
end]]
  game:step(50)
  -- It has 295 to go, at 10 a tick.
  local why = game:why("ball.vx")
  assert_equal(
    { why.tick, why.cause, why.before, why.touched },
    { 30, "physics", 600, { game:eval("wall.id") } }
  )
  assert_near(why.after, -600, 1e-6)
  assert_equal({ game:why("ball.pos.x").tick, game:why("ball.pos.x").touched }, { 50, {} })
end)

test("what was touched is of the step that was taken, by a character too, before a pause", function()
  local game = play [[
scene.config { api = 2 }
function scene.init()
  wall = world.box { 400, 0, 20, 700 }
  ball = world.circle { x = 97, y = 100, vx = 600, radius = 10, bounce = 1 }
  hero = world.circle { x = 195, y = 300, vx = 600, shape = geom.box(20, 20), response = "slide" }
end
function scene.update()
  if scene.tick == 30 then world.time_scale = 0 end
  if scene.tick == 40 then world.paused, world.time_scale = true, 1 end
end]]
  game:step(50)
  for expression, tick in pairs { ["ball.vx"] = 30, ["ball.x"] = 30, ["hero.vx"] = 20 } do
    local why = game:why(expression)
    assert_equal({ why.tick, why.cause, why.touched }, { tick, "physics", { game:eval("wall.id") } })
  end
  assert_equal(game:why("world.paused"), change(40, "script", 9, false, true))
end)

test("the physics breaks a joint, and a line is to blame for what `broke` does", function()
  local game = play [[
scene.config { api = 2 }
world.gravity = vec(0, 900)
function scene.init()
  rod = world.rod { a = vec(100, 50), b = world.circle { x = 100, y = 100, mass = 1 }, strength = 10 }
  function rod.broke() snapped = true end
end]]
  game:step(20)
  assert_equal(game:why("rod.alive"), change(1, "physics", nil, true, false))
  assert_equal(game:why("snapped"), change(1, "script", 5, nil, true))
end)

test("a variable that holds a function or a coroutine changes with it, but not with an edit to it", function()
  local source = [[
local function idle() return 1 end
local function chase() return 2 end
local enemy, thread = { state = idle }, nil
function scene.update()
  if scene.tick == 10 then enemy.state = chase end
  if scene.tick % 15 == 0 then thread = coroutine.create(idle) end
end]]
  local game = play(source)
  game:step(35)
  game:write("main.lua", "\n" .. source:gsub("return 2", "return 3"))
  game:step(5)
  for expression, expected in pairs { ["enemy.state"] = { 10, 5 }, enemy = { 10, 5 }, thread = { 30, 6 } } do
    local why = game:why(expression)
    assert_equal({ why.tick, why.line }, expected)
  end
end)

-- Comparing all of it at every line would take minutes, and meet the time limit.
test("a large table's last change is found among many lines, wherever in the tick it is", function()
  local game = play [[
local crowd, LAST = {}, 0
function scene.init() for i = 1, 10000 do crowd[i] = { x = 0 } end end
function scene.update()
  for i, member in ipairs(crowd) do
    if i < LAST and i % 3 == 0 then member.x = member.x + 1 end
    if i == LAST then member.x = -scene.tick end
  end
end]]
  for _, last in ipairs { 1, 6543, 10000 } do
    game:eval("LAST = " .. last)
    game:step()
    local why = game:why("crowd")
    assert_equal({ why.line, why.before[last].x, why.after[last].x }, { 6, 0, -why.tick })
  end
end)

test("a removal has its line, and the engine's own changes blame none", function()
  local game = play [[
local a, b, box = nil, nil, { size = 0 }
local Ball = kind {}
function Ball:update() if scene.tick == 20 and self == a then self:remove() end end
function scene.init()
  a, b = Ball { x = 100 }, Ball { x = 300, lifetime = 0.5 }
  timer.tween(box, 1, { size = 8 })
  timer.every(1 / 60, function() local _ = 1 end)
end]]
  game:step(90)
  assert_equal(game:why("a.alive"), change(20, "script", 3, true, false))
  assert_equal(game:why("a").line, 3)
  assert_equal(game:why("b.alive"), change(30, "script", nil, true, false))
  assert_equal(
    { game:why("box").tick, game:why("box").line, game:why("box").after },
    { 60, nil, { size = 8 } }
  )
end)

test("reloads and console lines are causes, and lines are those of their time", function()
  local source = "local SPEED, n = 1, 0\nfunction bump()\n  n = n + 1\nend\nfunction scene.init() bump() end"
  local game = play(source)
  game:step(10)
  game:write("main.lua", "\n\n" .. source:gsub("= 1,", "= 2,"))
  game:step(40)
  assert_equal(game:why("SPEED"), change(10, "reload", nil, 1, 2))
  assert_equal(game:why("n"), change(0, "script", 3, 0, 1))
  game:eval("n = 7")
  assert_equal(game:why("n"), change(50, "console", nil, 1, 7))
  game:eval("bump()")
  game:step(3)
  assert_equal(game:why("n"), change(50, "console", 5, 7, 8))

  -- An edit in the past is not yet part of history.
  game:rewind(20)
  game:eval("n = 99")
  assert_equal(game:why("n"), change(33, "console", nil, 1, 99))
end)

test("it sees into modules, restarts and recordings", function()
  local game = play(
    'function scene.update() if input.pressed("a") then require("bank").pay() end end',
    { ["bank.lua"] = "local gold = 0\nreturn { pay = function()\n  gold = gold + 5\nend }" }
  )
  game:step(5)
  game:press("a")
  game:step(70)
  local expected = { tick = 6, cause = "script", file = "bank.lua", line = 3, before = 0, after = 5 }
  assert_equal(game:why("gold"), expected)

  local path = os.tmpname()
  game:record(path)
  local again = replay(path)
  os.remove(path)
  again:play()
  assert_equal(again:why("gold"), expected)

  game:restart()
  game:step(2)
  assert_equal(game:why("gold"), change(75, "script", nil, 5, nil))
end)

test("a finger's press is followed like a key's", function()
  local game = play [[
taps = 0
function scene.update()
  for _, touch in ipairs(input.touches()) do
    if touch.pressed then taps = taps + 1 end
  end
end]]
  game:step(10)
  game:touch(1, 300, 200)
  game:step(50)
  assert_equal(game:why("taps"), change(11, "script", 4, 0, 1))
  assert_equal(game:why("#input.touches()"), change(11, "script", nil, 0, 1))
end)

test("a bad expression is an error, and the game is unharmed", function()
  local game =
    play "n, ball = 0 function scene.init() ball = world.circle {} end function scene.update() n = n + 1 end"
  game:step(40)
  local hash = game:hash()
  for expression, problem in pairs {
    ["n +"] = "near",
    ["n = 1"] = "expected",
    ["missing.field"] = "nil value",
    ["ball:impulse(vec(1, 0))"] = "does the expression change something",
  } do
    local succeeded, message = pcall(game.why, game, expression)
    assert(not succeeded and message:find(problem, 1, true), expression .. ": " .. tostring(message))
  end
  assert_equal(game:hash(), hash)
end)

-- Random programs. Each assignment is a line, in one of many guises. The oracle is a second copy of
-- the program, which calls note(name, line) after every one.
local NAMES = { "a", "b", "G", "t.x", "t.list[2]", "body.hp" }
local GUISES = {
  "NAME = VALUE NOTE",
  "NAME = pass(VALUE) NOTE",
  "NAME = select(2, pcall(error, VALUE)) NOTE",
  "NAME = select(2, pcall(fail, VALUE)) NOTE",
  "NAME = coroutine.wrap(give)(VALUE) NOTE",
  "for _ = 1, 3 do NAME = VALUE NOTE end",
  "pcall(function() NAME = VALUE NOTE end)",
  "timer.after(0.1, function() NAME = VALUE NOTE end)",
  "timer.task(function() NAME = slowly(VALUE) NOTE end)",
}
local PRELUDE = [[
local a, b, t, body = 0, 0, { x = 0, list = { 0, 0 } }, nil
G = 0
local function pass(value)
  return value
end
local function fail(value)
  error(value)
end
local function give(value)
  coroutine.yield(value)
end
local function slowly(value)
  timer.wait(0.05)
  return value
end
local Thing = kind { hp = 0 }
function scene.init() body = Thing {} end
]]
local NOTE = [[
log = {}
function note(name, line, value)
  log[name] = log[name] or {}
  table.insert(log[name], { scene.tick, line, value })
end]]

local function random_program()
  local plain, noted = { PRELUDE }, { PRELUDE }
  local line = select(2, PRELUDE:gsub("\n", ""))
  local function add(text, name)
    line = line + 1
    plain[#plain + 1] = text:gsub(" NOTE", "") .. "\n"
    noted[#noted + 1] = text:gsub("NOTE", ("note(%q, %d, %s)"):format(name or "", line, name)) .. "\n"
  end

  for _, callback in ipairs { "scene.update", "Thing:update", "scene.draw" } do
    add("function " .. callback .. "()")
    for _ = 1, math.random(2, 6) do
      local name = NAMES[math.random(#NAMES)]
      local value = math.random(2) == 1 and "random.int(0, 2)"
        or "(" .. NAMES[math.random(#NAMES)] .. " + 1) % 3"
      local statement = GUISES[math.random(#GUISES)]:gsub("%u%u+", { NAME = name, VALUE = value })
      add(("if random.int(1, %d) == 1 then"):format(({ 2, 10, 60, 200 })[math.random(4)]))
      add(statement, name)
      add("end")
    end
    add("end")
  end
  return table.concat(plain), table.concat(noted) .. NOTE
end

-- The last change within the last tick that ended with another value than it began with.
local function last_change(assignments, now)
  local found, latest, value, value_before_tick = nil, nil, 0, 0
  for i, assignment in ipairs(assignments) do
    local tick, line, new = table.unpack(assignment)
    if tick > now then break end
    if new ~= value then latest = change(tick, "script", line, value, new) end
    value = new
    if not assignments[i + 1] or assignments[i + 1][1] > tick then
      if value ~= value_before_tick then found = latest end
      value_before_tick = value
    end
  end
  return found
end

test("why agrees with a trace of every assignment, in random programs", function()
  local found = 0
  for seed = 1, tonumber(os.getenv("ORRERY_SEEDS")) or 25 do
    math.randomseed(seed)
    local plain, noted = random_program()
    local game <close>, oracle = play(plain), play(noted)
    game:step(200)
    oracle:step(200)
    local log = oracle:eval("log")
    oracle:close()

    for _ = 1, 3 do
      for _, name in ipairs(NAMES) do
        local expected = last_change(log[name] or {}, game:status().tick)
        local actual = game:why(name)
        -- A body's field is nil until init has made the body.
        if actual and actual.tick == 0 and name == "body.hp" then actual = nil end
        assert_equal({ seed, name, actual }, { seed, name, expected })
        found = found + (expected and 1 or 0)
      end
      game:rewind(math.random(1, 80))
    end
  end
  assert(found > 100, "too few changes to prove anything")
end)

-- A why passes over the ticks that its stamps vouch for, which tests/unit/timeline/stamps_test.c
-- checks against a trace. No stamp accounts for `select`, so that question simulates every tick.
local HERE = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
local RESTLESS = assert(io.open(HERE .. "/fixtures/restless.lua")):read("a")
local SUBJECTS = {}
for subject in RESTLESS:match("SUBJECTS = %[%[(.-)@"):gmatch("[^;\n]+") do
  SUBJECTS[#SUBJECTS + 1] = subject
end

-- Copies of tables are left out, since those that have tables as keys never compare equal.
local function ask(game, subject)
  local why = game:why(subject)
  if why and (type(why.before) == "table" or type(why.after) == "table") then
    why.before, why.after = nil, nil
  end
  if why then why.touched = nil end
  return why
end

-- An expression that fails now is refused. Returns how many changes were found.
local function compare_with_scan(game, seed)
  local found = 0
  for _ = 1, 6 do
    local subject = SUBJECTS[math.random(#SUBJECTS)]
    local is_valid, expected = pcall(ask, game, "select(1, " .. subject .. ")")
    if is_valid then assert_equal({ seed, subject, ask(game, subject) }, { seed, subject, expected }) end
    found = found + (is_valid and expected and 1 or 0)
  end
  return found
end

local INTERVENTIONS = {
  function(game) game:eval("score, set.a, ball.hp, camera.zoom = 7, 7, 7, 7") end,
  function(game) game:eval("ball.vx, world.paused = 50, not world.paused") end,
  function(game) game:edit("main.lua", "GLOBAL = 0", "GLOBAL = 0 + 1") end,
  function(game) game:edit("main.lua", "bounce = 0", "radius = 7, bounce = 0") end,
  function(game) game:mouse(math.random(3), 0) end,
  function(game) game:rewind(math.random(40)) end,
  function(game) game:restart() end,
}

test("it passes over nothing that a scan finds, through edits, rewinds, thinning and recordings", function()
  local found = 0
  for seed = 1, tonumber(os.getenv("ORRERY_SEEDS")) or 6 do
    math.randomseed(seed)
    local options = { files = { ["main.lua"] = RESTLESS }, seed = seed, history = seed % 2 == 0 and 2 or nil }
    local game <close> = launch(options)
    for _ = 1, 4 do
      game:step(math.random(50, 150))
      INTERVENTIONS[math.random(#INTERVENTIONS)](game)
    end
    game:step(100)

    local path = os.tmpname()
    game:record(path)
    local again <close> = replay(path)
    os.remove(path)
    again:play()
    found = found + compare_with_scan(game, seed) + compare_with_scan(again, seed)

    -- From an edit in the past, too.
    game:rewind(math.random(100))
    INTERVENTIONS[1](game)
    found = found + compare_with_scan(game, seed)
  end
  assert(found > 50, "too few changes to prove anything")
end)

test("it finds a setting or a motion that a tick puts back after an edit", function()
  local game = play [[
function scene.init() ball = world.circle {} end
function scene.update()
  camera.zoom, ball.vx = 1, 0
end]]
  game:step(47)
  game:eval("camera.zoom, ball.vx = 2, 5")
  game:step(200)
  assert_equal(game:why("camera.zoom"), change(48, "script", 3, 2, 1))
  assert_equal(game:why("ball.vx"), change(48, "script", 3, 5, 0))
end)

test("it finds the last change to any body of a large crowd", function()
  local game = play [[
bodies = {}
function scene.init() for i = 1, 3000 do bodies[i] = world.circle { x = i, solid = false } end end
function scene.update()
  if scene.tick == 20 then for _, body in ipairs(bodies) do body.y = 7 end end
end]]
  game:step(100)
  for _, i in ipairs { 1, 2048, 2049, 3000 } do
    assert_equal(game:why(("bodies[%d].y"):format(i)), change(20, "script", 4, 0, 7))
  end
end)
