-- The methods of a game, and the checks, as docs/testing.md gives them.
local function scene(source, options)
  options = options or {}
  options.files = { ["main.lua"] = source }
  return launch(options)
end

local WALKER = [[
local STEP = 1
local x = 0
function scene.update()
  if input.down("right") then x = x + STEP end
  if input.pressed("q") then scene.quit(3) end
  if input.pressed("x") then error("ouch") end
end
]]

local function walk_ten_of_twenty_ticks()
  local game = scene(WALKER)
  game:step(5)
  game:press("right")
  game:step(10)
  game:release("right")
  game:step(5)
  return game
end

test("init has run at the launch, with the seed and the arguments", function()
  local game =
    scene("function scene.init() print(scene.seed, scene.args[2]) end", { seed = 7, args = { "a", "b" } })
  assert_equal(game:printed(), "7\tb\n")
  assert_equal(game:status().tick, 0)
end)

test("eval takes expressions or statements, and returns copies", function()
  local game = scene("local t = { 1, { v = vec(1, 2) } } t.self = t")
  local copy = game:eval("t")
  assert(copy.self == copy and copy[2].v == vec(1, 2))
  copy[1] = 9
  assert_equal(table.pack(game:eval("t[1], nil, 'a\\0b'")), { n = 3, 1, nil, "a\0b" })
  assert_equal(game:eval("t[1] = 5 return t[1] * 2"), 10)
  assert_equal(game:eval("world.circle { x = 3, mine = true }").mine, true)
  assert_error(function() game:eval("t[1] = 6 error('no')") end, "no")
  assert_equal(game:eval("t[1]"), 5)
end)

test("every kind of input reaches the next tick", function()
  local game = scene([[function scene.update()
    seen = { input.mouse_screen, input.wheel, input.text, input.pressed("a"), input.released("a"),
      input.pad(2).down("pad_b"), input.pad(2).axis("left_x"), input.pad(1).down("pad_b") }
  end]])
  game:mouse(vec(10, 20))
  game:wheel(-2)
  game:type("é")
  game:tap("a")
  game:press("pad_b", 2)
  game:axis("left_x", -1, 2)
  game:step()
  assert_equal(game:eval("seen"), { vec(10, 20), -2, "é", true, true, true, -1, false })
  game:unplug(2)
  game:step()
  assert_equal(game:eval("seen"), { vec(10, 20), 0, "", false, false, false, 0, false })
end)

test("a click is a move and a tap", function()
  local game = scene("function scene.update() if input.pressed('mouse1') then at = input.mouse end end")
  game:click(30, 40)
  game:step(2)
  assert_equal({ game:eval("at, input.down('mouse1')") }, { vec(30, 40), false })
end)

test(
  "a scene held in memory has the files beside its test",
  function() assert(scene(""):eval("assets.exists('game_test.lua')")) end
)

test("after a rewind, step has the latest code and the recorded input", function()
  local game = walk_ten_of_twenty_ticks()
  game:edit("main.lua", "STEP = 1", "STEP = 100")
  game:rewind(10)
  assert_equal({ game:eval("x, STEP, scene.tick") }, { 5, 1, 10 })
  game:step(30)
  assert_equal(game:eval("x"), 505)
end)

test("new input ends the recorded input, and what was held stays held", function()
  local game = walk_ten_of_twenty_ticks()
  game:rewind(10)
  game:step(2)
  game:tap("space")
  game:step(8)
  assert_equal(game:eval("x"), 15)
end)

test("play repeats history with its edits and evals", function()
  local game = walk_ten_of_twenty_ticks()
  game:edit("main.lua", "STEP = 1", "STEP = 100")
  game:eval("x = -x")
  game:press("right")
  game:step(2)
  game:rewind(1000)
  assert_equal(game:status().tick, 0)
  game:play(8)
  assert_equal(game:eval("x"), 3)
  game:play()
  assert_equal(game:eval("x"), 190)
end)

test("rerun gives the recorded input to a new start, and restart gives none", function()
  local game = walk_ten_of_twenty_ticks()
  game:edit("main.lua", "local x = 0", "local x = 0 function scene.init() x = 50 end")
  game:rerun()
  game:step(20)
  assert_equal(game:eval("x"), 60)
  game:restart()
  game:step(20)
  assert_equal({ game:status().tick, game:eval("x, scene.tick") }, { 40, 50, 20 })
end)

test("a game that quits stops there, and can be rewound", function()
  local game = walk_ten_of_twenty_ticks()
  game:tap("q")
  game:step(100)
  assert_equal({ game:status().tick, game:status().quit }, { 21, 3 })
  game:rewind(1)
  game:tap("space")
  game:step(100)
  assert_equal({ game:status().tick, game:status().quit }, { 120 })
end)

test("an error is raised at each step until it is fixed", function()
  local game = walk_ten_of_twenty_ticks()
  game:tap("x")
  for _ = 1, 2 do
    assert_error(function() game:step(5) end, "main.lua:6: ouch")
    assert_equal({ game:status().tick, game:status().stopped, game:error().line }, { 20, true, 6 })
  end
  game:edit("main.lua", 'error("ouch")', "x = -1")
  game:step()
  assert_equal(game:eval("x"), -1)
end)

test("a game that does not start is an error, unless that is allowed", function()
  assert_error(function() scene("\nx = = 1") end, "main.lua:2:")
  local game = scene("\nx = = 1", { may_fail = true })
  assert_error(function() game:hash() end, "main.lua:2:")
  game:edit("main.lua", "= =", "=")
  assert_equal(game:eval("x"), 1)
end)

test("a recording becomes a test of fixed code", function()
  local path = os.tmpname()
  local game = walk_ten_of_twenty_ticks()
  game:tap("x")
  assert_error(function() game:step() end)
  game:record(path)
  game = replay(path)
  os.remove(path)
  assert_error(function() game:play() end, "main.lua:6: ouch")
  game:write("main.lua", (WALKER:gsub('error%("ouch"%)', "x = x * 3")))
  game:rerun()
  game:step(30)
  assert_equal(game:eval("x"), 30)
end)

test("history keeps to the budget that it is given", function()
  local source = "t = {} function scene.update() for i = 1, 2000 do t[i] = math.random() end end"
  local roomy, tight = scene(source), scene(source, { history = 2 })
  roomy:step(1800)
  tight:step(1800)
  assert(roomy:status().history > 2 << 20 and tight:status().history <= 2 << 20)
  roomy:rewind(1000)
  tight:rewind(1000)
  assert_equal(tight:hash(), roomy:hash())
end)

test("a picture is of the present tick and the present code", function()
  local game = scene("function scene.draw() draw.rect(scene.tick * 10, 0, 10, 10, '#ff0000') end")
  game:step(3)
  assert_equal({ game:pixel(35, 5) }, { 255, 0, 0 })
  game:rewind(2)
  game:edit("main.lua", "#ff0000", "#0000ff")
  assert_equal({ game:pixel(15, 5) }, { 0, 0, 255 })
  assert_error(function() game:pixel(1280, 0) end, "outside the screen")
end)

test("misuse is an error that says what was meant", function()
  local game = scene(WALKER)
  for message, mistake in pairs {
    ["did you mean 'space'"] = function() game:press("spcae") end,
    ["did you mean 'step'"] = function() game:stepp() end,
    ["did you mean 'seed'"] = function() scene("", { sead = 1 }) end,
    ["did you mean 'solar_system'"] = function() launch("solar_sistem") end,
    ["called with a colon"] = function() game.step(1) end,
    ["cannot be negative"] = function() game:rewind(-1) end,
    ["must be finite"] = function() game:mouse(0 / 0, 0) end,
    ["a pad is from 1 to 4"] = function() game:plug(5) end,
    ['does not contain "absent"'] = function() game:edit("main.lua", "absent", "") end,
    ["must be a whole number"] = function() scene("", { seed = 0.5 }) end,
    ["a replay has its own 'seed'"] = function() replay("run.orrery", { seed = 1 }) end,
  } do
    assert_error(mistake, message)
  end
  game:close()
  assert_error(function() game:step() end, "has been closed")
end)

test("the checks fail when they should, and say where", function()
  for message, check in pairs {
    ["label: expected 3 at .a[2], got 2"] = function()
      assert_equal({ a = { 1, 2 } }, { a = { 1, 3 } }, "label")
    end,
    ["expected nil at .extra, got true"] = function() assert_equal({ extra = true }, {}) end,
    ['expected "1", got 1'] = function() assert_equal(1, "1") end,
    ["expected 1 within 0.1, got 1.2"] = function() assert_near(1.2, 1, 0.1) end,
    ["expected 1 within 0.5"] = function() assert_near(0 / 0, 1, 0.5) end,
    ["within 4.9"] = function() assert_near({ vec(3, 4) }, { vec(0, 0) }, 4.9) end,
    ["there was none"] = function()
      assert_error(function() end)
    end,
    ['expected an error with "this"'] = function()
      assert_error(function() error("that") end, "this")
    end,
  } do
    local succeeded, problem = pcall(check)
    assert(not succeeded and problem:find(message, 1, true), message)
  end
  assert_near({ vec(3, 4) }, { vec(0, 0) }, 5)
end)

test("a long string is hashed by its text, and once however many values hold it", function()
  local function hash_with(code)
    local game <close> =
      launch { files = { ["main.lua"] = "local function long() return ('a'):rep(4e6) end" } }
    game:eval(code)
    return game:hash()
  end
  local shared = hash_with("A = long(); B = A")
  assert_equal(hash_with("A, B = long(), long()"), shared)
  assert(hash_with("A, B = long(), long():sub(2) .. 'b'") ~= shared)
  assert(hash_with("A, B = long(), {}; for i = 1, 1e5 do B[i] = A end") ~= shared)
end)

test("an error that has no line names the file alone", function()
  local game <close> = launch { files = { ["main.lua"] = "" } }
  game:eval("scene.update = string.rep")
  assert_error(function() game:step() end, "rep")
  assert(game:error().report:find("^main.lua: "), game:error().report)
end)
