-- The scene's life: its callbacks, configuration, restarts and switches, its files, and its errors.
local support = require "support"
local play, refuses = support.play, support.refuses

test("callbacks run in the order of a tick", function()
  local game = play [[
    local A = kind {}
    for _, name in ipairs { "layout", "update", "backdrop", "draw", "hud" } do
      scene[name] = function() print(name, scene.tick) end
    end
    for _, name in ipairs { "init", "update", "hit", "draw" } do
      A[name] = function() print("body " .. name, scene.tick) end
    end
    function scene.init()
      print("init", scene.tick)
      A()
      world.circle { x = 5 }
      timer.after(0, function() print("timer", scene.tick) end)
    end
  ]]
  game:step()
  assert_equal(
    game:printed():gsub("\t", "@"):gsub("\n", ", "),
    "layout@0, init@0, body init@0, timer@1, update@1, body update@1, "
      .. "body hit@1, backdrop@1, body draw@1, draw@1, hud@1, "
  )
end)

test("the configuration sets the screen and the tick rate", function()
  assert_equal(
    play():eval("{ scene.width, scene.height, scene.center, camera.pos }"),
    { 1280, 720, vec(640, 360), vec(640, 360) }
  )
  local game = play(
    [[
    scene.config { title = "T", id = "t", api = 1, width = 320, height = 180 }
    scene.config { tick_rate = 120, background = "red" }
    local middle = scene.center
    function scene.update(dt) step = dt end
  ]],
    { seed = 9, args = { "a", "b c" } }
  )
  game:step(30)
  assert_near(
    game:eval("{ middle, camera.pos, step, scene.time, scene.seed, scene.args }"),
    { vec(160, 90), vec(160, 90), 1 / 120, 0.25, 9, { "a", "b c" } }
  )
  assert_equal({ game:pixel(319, 179) }, { 255, 0, 0 })
end)

test("the top level only defines things", function()
  for code, problem in pairs {
    ["world.circle()"] = "cannot spawn a body at the top level",
    ["kind {} ()"] = "cannot spawn a body",
    ["world.bounds()"] = "cannot build a wall",
    ["world.rod { a = vec(0, 0), b = vec(1, 1) }"] = "cannot make a joint",
    ["timer.after(1, print)"] = "cannot start a timer",
    ["timer.tween({}, 1, {})"] = "cannot start a timer",
    ["storage.save('a', 1)"] = "cannot save",
    ["scene.restart()"] = "cannot restart",
    ["scene.config { widht = 5 }"] = "did you mean 'width'?",
    ["scene.config { width = 0 }"] = "width must be from 1",
    ["scene.config { api = 3 }"] = "newer Orrery",
  } do
    local message = assert_error(function() play("\n" .. code) end, problem)
    assert(tostring(message):find("main.lua:2:", 1, true), message)
  end
end)

test("a scene may define a global with any name", function()
  local game = play [[
    local api = { timer = timer, world = world, scene = scene, print = print, vec = vec }
    local names = {}
    for name in pairs(_G) do names[#names + 1] = name end
    local globals = _G
    function scene.init()
      for i = 1, #names do globals[ names[i] ] = 5 end
      local ball = api.world.circle { hit = function(_, _, contact) api.print(contact.normal) end }
      api.world.circle { x = 30, vx = -600, sensor = true }
      api.timer.tween(ball, 0.1, { color = "red" })
      ball:start_task(function() api.timer.wait(0.2) api.print(ball.color) end)
    end
    function scene.update() if api.scene.tick == 20 then api.print "still here" end end
  ]]
  game:step(20)
  assert_equal(game:printed(), "vec(-1, 0)\nred\nstill here\n")
end)

local ROUNDS = [[
  local ticks = 0
  function scene.init(data)
    given = data
    world.circle()
    timer.after(0.1, function() print "timer" end)
  end
  function scene.update()
    ticks = ticks + 1
    if input.pressed("r") then
      local data = { round = (given and given.round or 1) + 1, at = vec(1, 2) }
      scene.restart(data)
      data.round = "too late"
      leftover, world.gravity, camera.zoom = true, vec(0, 5), 2
    end
  end
  function scene.hud() if input.pressed("r") then print "drawn" end end
]]

test("a restart starts afresh when the tick ends, with a copy of its data", function()
  local game = play(ROUNDS)
  game:step(2)
  game:press("r")
  game:step()
  assert_equal(
    game:eval("{ scene.tick, scene.time, ticks, world.count(), world.gravity.y, camera.zoom, given }"),
    { 0, 0, 0, 1, 0, 1, { round = 2, at = vec(1, 2) } }
  )
  assert_equal(game:eval("leftover"), nil)
  game:step(5)
  assert_equal({ game:printed(), game:eval("input.down('r')"), game:status().tick }, { "drawn\n", true, 8 })
  game:restart()
  assert_equal(game:eval("given.round"), 2)
end)

test("each round has new random numbers, the same in every run, and history carries on", function()
  local function seeds(game)
    local list = {}
    for i = 1, 3 do
      list[i] = game:eval("scene.seed")
      game:tap("r")
      game:step(2)
    end
    return list
  end
  local game = play(ROUNDS)
  local list = seeds(game)
  assert(list[1] ~= list[2] and list[2] ~= list[3])
  assert_equal(seeds(play(ROUNDS)), list)
  game:rewind(6)
  assert_equal(game:eval("{ scene.seed, given }"), { list[1] })
end)

test("a switch starts another file, which reloads and restarts as itself", function()
  local game =
    play("function scene.update() storage.save('best', 7) scene.switch('levels/two', { lives = 2 }) end", {
      files = { ["levels/two.lua"] = "NAME = 'two' function scene.init(data) given = data end" },
    })
  game:step()
  assert_equal(game:eval("{ NAME, given, storage.load('best'), scene.update }"), { "two", { lives = 2 }, 7 })
  game:edit("levels/two.lua", "'two'", "'edited'")
  assert_equal(game:eval("NAME"), "edited")
  game:eval("scene.restart()")
  assert_equal(game:eval("{ NAME, given }"), { "edited" })
end)

test("a switch to a broken file stops on its error, and a fix carries on", function()
  local game =
    play("function scene.update() scene.switch('next.lua') end", { files = { ["next.lua"] = "\nx = = 1" } })
  assert_error(function() game:step() end, "next.lua:2:")
  game:edit("next.lua", "= =", "=")
  game:step()
  assert_equal(game:eval("x"), 1)
end)

test("quit ends the game after its tick", function()
  local game = play("function scene.update() if scene.tick == 3 then scene.quit(4) print 'after' end end")
  game:step(10)
  assert_equal({ game:status().tick, game:status().quit, game:printed() }, { 3, 4, "after\n" })
end)

test("a data file reads the same however it was saved", function()
  local files = { a = "x\ny\n", b = "\xEF\xBB\xBFx\r\ny\r\n", c = "x\ry\r", ["wide.txt"] = "\xFF\xFEx\0" }
  local game = play("", { files = files })
  for _, name in ipairs { "a", "b", "c" } do
    assert_equal(game:eval(("assets.text(%q)"):format(name)), "x\ny\n", name)
  end
  assert_equal(
    game:eval("{ assets.exists('a'), assets.exists('d'), assets.exists('../support.lua') }"),
    { true, false, false }
  )
  assert_error(function() game:eval("assets.text('wide.txt')") end, "wide.txt is UTF-16")
  game:write("latin.txt", "Zo\xEB")
  assert_error(function() game:eval("assets.text('latin.txt')") end, "latin.txt is in another encoding")
  game:write("a", "new")
  assert_equal(game:eval("assets.text('a')"), "new")
end)

test("misuse of the scene is refused", function()
  refuses("", {
    { "scene.tick = 5", "scene.tick is read-only" },
    { "scene.config { width = 5 }", "at the top level" },
    { "scene.switch('missing')", "missing.lua" },
    { "scene.switch('../outside')", "outside" },
    { "scene.restart { player = { act = print } }", "value.player.act must be" },
    { "scene.quit(-1)", "from 0 to 255" },
    { "assets.text('missing.txt')", "missing.txt" },
    { "tweak(1, 5, 5)", "must be below" },
  })
  assert_equal(play():eval("tweak(3, 0, 10)"), 3)
end)

test("a misspelt name gets a suggestion", function()
  for code, suggestion in pairs {
    ["world.cirle {}"] = "world.circle",
    ["timer.aftr(1, print)"] = "timer.after",
    ["print(world.gravty.y)"] = "world.gravity",
    ["print(input.mous.x)"] = "input.mouse",
    ["print(scene.widht / 2)"] = "scene.width",
    ["ball:remov()"] = "ball:remove",
    ["print(ball.raduis + 1)"] = "ball.radius",
    ["print(ball.velocity.x)"] = "ball.vel",
    ["ball:explod()"] = "ball:explode",
    ["print(ball.helth - 1)"] = "ball.health",
    ["local v = vec(1, 1) v:normalize()"] = "v:normalized",
    ["ball.pos:lenght()"] = "ball.pos:length",
    ["input.mouse:distanse(ball.pos)"] = "input.mouse:distance",
    ["local t = timer.after(1, print) t:cancle()"] = "t:cancel",
  } do
    local game = play(([[
      local Ball = kind { explode = print }
      function scene.update() local ball = Ball { health = 1 } %s end
    ]]):format(code))
    assert_error(function() game:step() end, ("did you mean %s?"):format(suggestion))
  end
end)

test("a callback that is misspelt or is no function is pointed out", function()
  local notes = play("function scene.udpate() end function scene.draw_stars() end"):notes()
  assert_equal(notes, { "main.lua:1: the engine never calls scene.udpate; did you mean scene.update?" })
  assert(play("function scene.load() end"):notes()[1]:find("did you mean scene.init?", 1, true))
  assert_error(function() play("\nscene.update = 5") end, "main.lua:2: scene.update must be a function")
end)
