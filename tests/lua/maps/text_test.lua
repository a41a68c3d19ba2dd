-- Maps of text: cells, spawning, looks and errors.
local support = require "support"
local play, refuses, kit = support.play, support.refuses, support.kit

local LEVEL = [[
  scene.config { api = 2 }
  Coin = kind { radius = 5, fixed = true, sensor = true }
  function scene.layout()
    map = world.map { tile = 20, pos = vec(100, 50), legend = { ["#"] = "solid", ["-"] = "one_way",
      o = Coin },
      "# o",
      "#--█ o",
      "######",
    }
  end
]]

test("a text map has its size, cells and objects", function()
  local game = play(LEVEL)
  assert_equal(
    game:eval("{ map.width, map.height, map.columns, map.rows, map.pos }"),
    { 120, 60, 6, 3, vec(100, 50) }
  )
  assert_equal(game:eval("{ map:cell(vec(100, 50)) }"), { 1, 1 })
  assert_equal(game:eval("{ map:cell(99.9, 90) }"), { 0, 3 })
  assert_equal(game:eval("map:center(2, 3)"), vec(130, 100))
  assert_equal(game:eval("{ map:get('tiles', 1, 1), map:get('tiles', 4, 2) }"), { "#", "█" })
  for _, empty in ipairs { "2, 1", "6, 1", "0, 1", "7, 3", "1, 4" } do
    assert_equal(game:eval("map:get('tiles', " .. empty .. ")"), nil, empty)
  end
  assert_equal(
    game:eval("{ world.bodies(Coin)[1].pos, map:objects('o')[2].pos }"),
    { vec(150, 60), vec(210, 80) }
  )
end)

test("removing a map takes its walls and bodies", function()
  local game = play(LEVEL)
  game:eval("map:remove() map:remove()")
  assert_equal(game:eval("{ map.alive, map.solid.alive, world.count(Coin) }"), { false, false, 0 })
  assert_equal(game:eval("world.raycast(vec(200, 0), vec(200, 200))"), nil)
  game:step()
end)

test("tiles are drawn in their colours, with no crack at any zoom", function()
  local game = kit.scene [[
    function scene.init()
      map = world.map { tile = 20, legend = { ["#"] = { "solid", color = "red" }, ["-"] = { "one_way",
        color = "blue" } },
        "#####", "#####", "#####", "--" }
    end
  ]]
  kit.pixel(game, 10, 62, kit.BLUE)
  kit.pixel(game, 10, 70, kit.BLACK)
  game:eval("map:set('tiles', 1, 4, '#') camera.zoom, camera.pos = 1.37, vec(50.3, 30.2)")
  game:step()
  for x = 0, 99 do
    kit.pixel(game, x, 20 + x // 2, kit.RED)
  end
  kit.pixel(game, 3, 98, kit.RED)
end)

test("an edit to the rows keeps what the game has dug elsewhere", function()
  local game = play(LEVEL)
  game:eval("first = map map:set('tiles', 2, 3, nil) map:set('tiles', 6, 3, '-')")
  game:write("main.lua", (LEVEL:gsub('"######"', '"#####"')))
  game:step()
  assert_equal(game:eval("{ map == first, world.count(Coin) }"), { true, 2 })
  assert_equal(
    game:eval("{ map:get('tiles', 2, 3) or false, map:get('tiles', 6, 3) or false }"),
    { false, false }
  )
  assert_equal(game:eval("world.raycast(vec(210, 88), vec(210, 200))"), nil)
end)

test("cells that a layout sets follow edits to it", function()
  local source = [[function scene.layout() map = world.map { "   " } map:set("tiles", 1, 1, "x") end]]
  local game = play(source)
  game:write("main.lua", (source:gsub("1, 1", "2, 1")))
  game:step()
  assert_equal(game:eval("{ map:get('tiles', 1, 1) or false, map:get('tiles', 2, 1) }"), { false, "x" })
  game:write("main.lua", "function scene.layout() end")
  game:step()
  assert_equal(game:eval("map.alive"), false)
end)

test(
  "mistakes are refused",
  function()
    refuses(LEVEL, {
      { "world.map {}", "from 1 to 16384 rows" },
      { "world.map(7)", "a file's name, or a table of rows" },
      { "world.map { 7 }", "a row of the map must be a string" },
      { "world.map { '#\\t#' }", "row 1 of the map has a tab" },
      { "world.map { ('#'):rep(16385) }", "limited to 16384 cells each way" },
      { "world.map { '#', tiles = 3 }", "did you mean 'tile'" },
      { "world.map { '#', legend = { ab = 'solid' } }", "one character" },
      { "world.map { '#', legend = { a = 'soild' } }", "did you mean 'solid'" },
      { "world.map { '#', legend = { a = { colour = 'red' } } }", "did you mean 'color'" },
      { "map:get('tile', 1, 1)", "did you mean 'tiles'" },
      { "map:set('tiles', 7, 1, '#')", "outside the map, which is 6 by 3 cells" },
      { "map:set('tiles', 1, 1, 1)", "one character" },
      { "map.width = 1", "read-only" },
      { "map.solid.vx = 1", "read-only" },
      { "map.solid:remove()", "map:set" },
    })
  end
)

test("any character of a text map can be listed, as it was written", function()
  local game = play([[
    function scene.init()
      map = world.map { tile = 10, pos = vec(100, 0), legend = { ["#"] = "solid" }, "g #", " é g" }
      map:set("tiles", 3, 1, nil)
    end
    function places(class)
      local list = {}
      for i, object in ipairs(map:objects(class)) do list[i] = object.pos end
      return list
    end]])
  assert_equal(game:eval("places('g')"), { vec(105, 5), vec(135, 15) })
  assert_equal(game:eval("{ places('é'), places('#') }"), { { vec(115, 15) }, { vec(125, 5) } })
  assert_equal(game:eval("{ places(), places(''), places(' '), places('gg') }"), { {}, {}, {}, {} })
end)

test("a legend's sprite may be a canvas, and may be flipped", function()
  local game = kit.scene([[
    scene.config { api = 2 }
    local halves = draw.canvas(20, 20):paint(function()
      draw.rect(0, 0, 10, 20, "#ff0000")
      draw.rect(10, 0, 10, 20, "#0000ff")
    end)
    local legend = { a = { sprite = halves }, b = { sprite = assets.sprite(halves, { flip = true }) } }
    function scene.layout() world.map { tile = 20, legend = legend, "ab" } end]])
  for x, expected in pairs { [5] = kit.RED, [15] = kit.BLUE, [25] = kit.BLUE, [35] = kit.RED } do
    kit.pixel(game, x, 10, expected)
  end

  game:edit("main.lua", "#ff0000", "#00ff00")
  game:step()
  kit.pixel(game, 5, 10, kit.GREEN)
end)
