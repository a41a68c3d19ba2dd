-- A value that is edited takes effect; one that is left alone keeps its live state.

test("a comment changes nothing, and init does not run again", function()
  local game = launch([[
    local score, balls, nan = 0, nil, 0 / 0
    local grid = { { 1, 2 }, { 3, 4 } }
    local AT, roll = vec(1, 2), math.random(1000)
    local names = { [AT] = "at", [grid] = { 1 }, [{}] = { n = 1 }, [function() end] = true }
    local words = ("a b c"):gmatch("%a")
    local generated = load("return function(x) return x end")()
    local wrapped = box({ n = 1 })
    runs = 0
    function scene.init()
      runs, balls, score, roll = runs + 1, { 1 }, 57, -1
      grid[2][1], wrapped.value.n = 9, 2
      words()
    end
  ]])
  game:expect_stable()
  game:expect("runs, score, balls, grid[2][1], roll", "1, 57, { 1 }, 9, -1")
  game:expect("names[AT], words(), wrapped.value.n", '"at", "b", 2')
end)

test("an edited value takes effect, and so does one derived from it", function()
  local game =
    launch("local SPEED = 100\nlocal DASH <const> = SPEED * 3\nG = SPEED + 1 function f() return DASH end")
  equal(game:edit("100", "200"), ":0: SPEED 100 -> 200\n:0: DASH 300 -> 600\n:0: G 101 -> 201\n")
  game:expect("SPEED, f(), G", "200, 600, 201")
end)

test("an edit wins over play, once", function()
  local game = launch("local lives, other = 3, 1")
  game:run("lives = 1")
  game:edit("3", "5")
  game:expect("lives", "5")
  game:run("lives = 4")
  game:edit("5, 1", "5, 2")
  game:expect("lives", "4")
end)

test("an integer that becomes a float is an edit", function()
  local game = launch("local n = 1")
  game:edit("1", "1.0")
  game:expect("math.type(n)", '"float"')
end)

test("a table keeps its identity, and the fields that were left alone", function()
  local game = launch("local player = { x = 0, speed = 1, gun = { ammo = 9, rate = 2 } }")
  game:run("player.x, player.gun.ammo, player.name = 50, 3, 'a' keep { player, player.gun }")
  equal(
    game:edit("rate = 2", "rate = 4, spread = 1"),
    ":0: player.gun.rate 2 -> 4\n:0: player.gun.spread nil -> 1\n"
  )
  game:edit("speed = 1, ", "")
  game:expect("player", '{ gun = { ammo = 3, rate = 4, spread = 1 }, name = "a", x = 50 }')
  game:expect("kept()[1] == player, kept()[2] == player.gun", "true, true")
end)

test("a table that play has replaced stays replaced", function()
  local game = launch("local state = { n = 1 }")
  game:run("state = { n = 7 }")
  game:expect_stable()
  game:expect("state", "{ n = 7 }")
end)

test("an edited list is replaced whole", function()
  local game = launch("local list = { 1, 2, 3, name = 'a' }")
  game:run("keep(list) table.remove(list, 1) list[3], list[4], list[9], list.name = 7, 8, 9, 'b'")
  game:expect_stable()
  game:edit("1, 2, 3", "9")
  game:expect("list, kept() == list", '{ 9, name = "b" }, true')
end)

test("a list of tables is not merged index by index", function()
  local game = launch("local waves = { { n = 1 }, { n = 2 }, { n = 3 } }")
  game:run("table.remove(waves, 1) waves[1].n = 0 keep(waves[2])")
  game:edit("{ { n = 1 }", "{ { n = 9 }, { n = 1 }")
  game:expect("waves, kept() == waves[4]", "{ { n = 9 }, { n = 1 }, { n = 2 }, { n = 3 } }, true")
  game:run("table.remove(waves, 1)")
  equal(game:edit("n = 3", "n = 4"), ":0: waves is reset\n:0: waves[4].n 3 -> 4\n")
  game:expect("#waves, kept()", "4, { n = 4 }")
end)

test("a table with a name of its own is not part of the list that holds it", function()
  local game = launch("local hero = { x = 0, speed = 1 }\nlocal all = { hero }")
  game:run("hero.x = 5 all[2] = 'made in play'")
  game:edit("speed = 1", "speed = 2")
  game:expect("all", '{ { speed = 2, x = 5 }, "made in play" }')
  game:edit("{ hero }", "{ 0, hero }")
  game:expect("all, all[2] == hero", "{ 0, { speed = 2, x = 5 } }, true")
end)

test("a value takes each new shape", function()
  local game = launch("local t = {}")
  local shapes = { "{}", "{ a = {} }", "3", "{ 1 }", "nil" }
  for i = 2, #shapes do
    game:edit("= " .. shapes[i - 1], "= " .. shapes[i])
    game:expect("t", shapes[i])
  end
end)

test("new things exist, deleted ones are gone, and renaming resets", function()
  local game = launch("local score = 0 T = {} function old() end function T.old() end")
  game:run("score = 5")
  game:edit("function old() end function T.old() end", "local fresh = 1 T.field = 2")
  game:expect("fresh, T, old, score", "1, { field = 2 }, nil, 5")
  equal(game:edit("score", "points"), ":0: score is gone\n")
  game:expect("points, score", "0, nil")
end)

test("pointing a variable at another table leaves both tables alone", function()
  for _, addition in ipairs { "", "local extra = { {} } " } do
    local game = launch([[
      local current
      local states = { menu = { size = {} }, play = { size = {} } }
      current = states.menu
    ]])
    game:run("states.menu.seen, states.play.seen = 'menu', 'play'")
    game:change("main.lua", "local states", addition .. "local states")
    equal(game:edit("= states.menu", "= states.play"), ":0: current states.menu -> states.play\n")
    game:expect("current == states.play, states.menu.seen, states.play.seen", 'true, "menu", "play"')
  end
end)

test("sharing that is added or removed is an edit", function()
  local game = launch("local a = { n = 1 } local b = a")
  game:run("a.n = 2")
  game:edit("b = a", "b = { n = 1 }")
  game:expect("a, b", "{ n = 2 }, { n = 1 }")
  game:edit("b = { n = 1 }", "b = a")
  game:expect("a == b, a.n", "true, 2")
end)

test("vecs are compared by value", function()
  local game = launch("local at = vec(1, 2) local to = at")
  game:run("at, to = vec(5, 5), vec(6, 6)")
  equal(game:edit("to = at", "to = vec(1, 2)"), "")
  equal(game:edit("at = vec(1, 2)", "at = vec(3, 4)"), ":0: at vec(1, 2) -> vec(3, 4)\n")
  game:expect("at, to", "vec(3, 4), vec(6, 6)")
end)

test("a changed metatable takes effect", function()
  local game =
    launch("A = { __index = { v = 'a' } } B = { __index = { v = 'b' } } o = setmetatable({ n = 1 }, A)")
  game:run("o.n = 2")
  game:edit("}, A)", "}, B)")
  game:expect("o.v, o.n, getmetatable(o) == B, A.__index.v", '"b", 2, true, "a"')
end)

test("variables of blocks and of factories follow the rules", function()
  local game = launch([[
    do local count, step = 0, 1 function bump() count = count + step return count end end
    local function counter(step) local n = 0 return function() n = n + step return n end end
    slow, fast = counter(1), counter(10)
  ]])
  game:run("bump() slow() fast()")
  game:change("main.lua", "0, 1", "0, 5")
  game:edit("counter(10)", "counter(100)")
  game:expect("bump(), slow(), fast()", "6, 2, 110")
end)

test("objects as keys keep their entries", function()
  local game = launch("local a, b = {}, {} local cost = { [a] = 1, [b] = 2 }")
  game:run("cost[a] = 10")
  game:edit("= 2", "= 3")
  game:expect("cost[a], cost[b]", "10, 3")
  game:edit(", [b] = 3", "")
  game:expect("cost", "{ [{}] = 10 }")
end)

test("a long chain and a cycle need no deep recursion", function()
  local game = launch(
    "local n = 1 local first = {} local last = first "
      .. "for _ = 1, 20000 do last.next = {} last = last.next end last.next = first"
  )
  game:expect_stable()
end)

test("a failed reload changes nothing", function()
  local game = launch("local n = 1 T = { v = 1 } function f() return n end")
  local hash = game.host:hash()
  for _, fault in ipairs { "\nend", "\nerror('no')", "\nrequire 'absent'" } do
    game:write("main.lua", "local n = 2 T = { v = 2 } function f() return -n end" .. fault)
    contains(select(2, game.host:reload()), "main.lua:2: ")
    equal(game.host:hash(), hash)
    game:expect("f(), T.v", "1, 1")
  end
  game:edit("\nrequire 'absent'", "")
  game:expect("f(), T.v", "-2, 2")
end)

test("what the host keeps of a staging becomes live", function()
  local game = launch("T = { n = 1 } keep { T, function() return T.n end }")
  game:run("T.n = 2")
  assert(game.host:reload())
  game:expect("kept()[1] == T, kept()[2]()", "true, 2")
end)

test("a variable keeps its state when a block is put around it", function()
  local game = launch("local n = 0 function bump() n = n + 1 return n end")
  game:run("bump()")
  game:write("main.lua", "do " .. game.files["main.lua"] .. " end")
  equal(assert(game.host:reload()), "")
  game:expect("bump(), n", "2, nil")
end)
