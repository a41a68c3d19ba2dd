-- Saving a map changes only what differs, and the change rewinds and replays.
local support = require "support"
local kit = support.kit

-- Each coin is { id, x, worth }.
local function level(cells, coins)
  local objects = ""
  for _, coin in ipairs(coins) do
    local properties = coin[3]
      and ('<properties><property name="worth" type="int" value="%d"/></properties>'):format(coin[3])
    objects = objects
      .. ('<object id="%d" type="Coin" x="%d" y="50">%s</object>'):format(coin[1], coin[2], properties or "")
  end
  return support.tmx(support.layer(cells) .. '<objectgroup name="Things">' .. objects .. "</objectgroup>")
end

local FIRST = level("1,1,1,1", { { 1, 10 }, { 2, 20, 7 }, { 3, 30 }, { 4, 40 }, { 6, 60, 9 } })

local function play(callback)
  return kit.scene(
    ([[scene.config { api = 2 }
    Coin = kind { radius = 2, sensor = true, worth = 1 }
    function scene.%s() map = world.map("level.tmx", { solid = "Ground", spawn = { Coin = Coin } }) end
    function coins()
      local list = {}
      for i, coin in ipairs(world.bodies(Coin)) do list[i] = { coin.x, coin.worth, coin.mark } end
      return list
    end]]):format(callback),
    { ["level.tmx"] = FIRST, ["sheet.png"] = support.SHEET }
  )
end

for _, callback in ipairs { "layout", "init" } do
  test(("a map from scene.%s keeps what play has done"):format(callback), function()
    local game = play(callback)
    game:eval([[
      local all = world.bodies(Coin)
      for i, coin in ipairs(all) do coin.mark = i end
      all[1].x, all[2].x, all[2].worth = 11, 21, 8
      all[3]:remove()
      map:set("Ground", 1, 1, nil)
      map:set("Ground", 2, 1, nil)
    ]])

    -- Coin 1 gains a worth, 2 moves, 3 was collected, 4 is deleted, 5 is new and 6 loses its worth.
    game:write("level.tmx", level("1,3,1,0", { { 5, 50 }, { 2, 25, 7 }, { 1, 10, 5 }, { 3, 30 }, { 6, 60 } }))
    game:step()
    assert_equal(game:eval("coins()"), { { 11, 5, 1 }, { 25, 8, 2 }, { 60, 1, 5 }, { 50, 1 } })
    kit.pixel(game, 5, 5, kit.BLACK)
    kit.pixel(game, 15, 5, kit.BLUE)
    assert_near(game:eval("world.raycast(vec(15, 40), vec(15, 0)).point"), vec(15, 10), 1e-6)

    game:eval("map:remove()")
    assert_equal(game:eval("coins()"), {})
  end)
end

test("a save does not wake what sleeps elsewhere, and a tileset's image reloads", function()
  local game = play("layout")
  game:eval(
    "world.gravity = vec(0, 500) ball = world.circle { pos = vec(5, -2), radius = 2, hit = function() \z
      hits = (hits or 0) + 1 end }"
  )
  game:step(90)
  local before = game:eval("{ ball.pos, ball.sleeping, hits }")
  game:write("level.tmx", level("1,2,2,2", {}), "sheet.png", kit.plain_png(40, 10, kit.YELLOW))
  game:step()
  assert_equal(game:eval("{ ball.pos, ball.sleeping, hits }"), before)
  kit.pixel(game, 15, 15, kit.YELLOW)
end)

test("a layout's queries see its map when it runs again", function()
  local source = [[scene.config { api = 2 }
    function scene.layout()
      world.map { tile = 10, legend = { ["#"] = "solid" }, " ", " ", "#" }
      flag = world.circle { pos = world.raycast(vec(5, 0), vec(5, 99)).point, fixed = true }
    end]]
  local game = support.play(source)
  game:edit("main.lua", '" ", " ", "#"', '" ", "#", "#"')
  assert_near(game:eval("flag.pos"), vec(5, 10), 1e-6)
end)

test("a recording carries every version of a map", function()
  local game = play("layout")
  game:step(10)
  game:write("level.tmx", level("0,0,2,2", { { 1, 15 } }))
  game:step(10)
  game:eval("map:set('Ground', 1, 1, 3)")
  game:step(10)

  local folder <close> = support.shell.folder {}
  game:record(folder:path("run.orrery"))
  local status, out, err = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0, err)
  support.shell.assert_has(out, game:hash())
end)

test("assets.json and assets.bytes read and reload", function()
  local game = support.play([[data, bytes = assets.json("a.json"), assets.bytes("a.json")]], {
    files = {
      ["a.json"] = '\xEF\xBB\xBF{ "n": 1, "x": 1.0, "none": null,\r\n "list": [true, "\\u00e9\\u0000", {}] }',
    },
  })
  assert_equal(game:eval("data"), { n = 1, x = 1, list = { true, "é\0", {} } })
  assert_equal(
    game:eval("{ math.type(data.n), math.type(data.x), bytes:sub(1, 4) }"),
    { "integer", "float", "\xEF\xBB\xBF{" }
  )

  game:write("a.json", '{\n "n": 2, }')
  kit.has_note(game, "a.json:2:10: not valid JSON")
  assert_equal(game:eval("{ data.n, #bytes }"), { 1, 12 })
  game:write("a.json", '{ "n": 2 }')
  assert_equal(game:eval("data"), { n = 2 })
end)

test("an edit does not bring back a map that play has removed", function()
  local game = play("layout")
  game:eval("map:remove()")
  game:edit("main.lua", "map = world.map", "world.circle { x = 90 } map = world.map")
  game:step()
  assert_equal(game:eval("{ map.alive, #world.bodies() }"), { false, 1 })
  kit.pixel(game, 5, 5, kit.BLACK)
end)

test("a layout's edits reach a map's walls, its options and its presence", function()
  local game = play("layout")
  game:edit("main.lua", "{ Coin = Coin } })", "{ Coin = Coin } }) map.solid.friction = 0.9")
  assert_equal(game:eval("map.solid.friction"), 0.9)
  game:edit("main.lua", 'solid = "Ground"', 'pos = vec(0, 5), one_way = "Ground"')
  assert_near(game:eval("world.raycast(vec(5, 0), vec(5, 30)).point"), vec(5, 5), 1e-6)
  game:eval("first = map")
  game:write("main.lua", "scene.config { api = 2 } function scene.layout() end")
  assert_equal(game:eval("{ first.solid.alive, #world.bodies() }"), { false, 0 })
end)

test("what people type into JSON by mistake is named", function()
  for text, cause in pairs {
    ['{ "a": [1, 2,\r\n ] }'] = "a.json:2:2: not valid JSON: unexpected token near ']'; remove the comma",
    ['{ "a": 1, }'] = "remove the comma after the last item",
    ["// waves\n{}"] = "JSON has no comments",
    ["{ 'a': 1 }"] = "text goes in double quotes",
  } do
    local files = { ["main.lua"] = "assets.json('a.json')", ["a.json"] = text }
    assert_error(function() launch { files = files } end, cause)
  end
end)

local DOOR = [[<objectgroup name="Things">
  <object id="1" name="gate" type="Door" x="10" y="10" width="%d" height="4">
    <properties><property name="key" type="object" value="2"/></properties></object>
  <object id="2" name="Gold" x="30" y="40"><point/></object>
</objectgroup>]]

local function play_door(callback, rest)
  return kit.scene(
    ([[scene.config { api = 2 } Door = kind { fixed = true }
    function Door:init() self.shape = geom.box(self.object.size:unpack()) end
    function scene.%s() map = world.map("level.tmx", { spawn = { Door = Door, %s } }) end
    function door() return world.bodies(Door)[1] end]]):format(callback, rest or ""),
    { ["level.tmx"] = support.tmx(DOOR:format(20)), ["sheet.png"] = support.SHEET }
  )
end

test("a spawned body has its object, which follows a save", function()
  for callback, area in pairs { layout = 30 * 4, init = 20 * 4 } do
    local game = play_door(callback)
    assert_equal(game:eval("{ door().object.name, door().shape.area }"), { "gate", 20 * 4 })
    game:eval("door().is_open = true")
    game:write("level.tmx", support.tmx(DOOR:format(30)))
    game:step()
    assert_equal(game:eval("{ door().object.size.x, door().shape.area, door().is_open }"), { 30, area, true })
    game:write()
    assert_equal(game:notes(), {})
  end
end)

test("an object is found by its id or its name, and a layer by its place", function()
  local game = play_door("layout")
  assert_equal(game:eval("{ map:object(door().key).pos, map:object('gate').id }"), { vec(30, 40), 1 })
  assert_equal(game:eval("{ map:object(3), map:object('Door'), map:object('') }"), {})
  assert_equal(game:eval("map:layers()"), { { name = "Things", has_cells = false, properties = {} } })
  assert_error(function() game:eval("map:object(door().lock)") end, "must be an id or a name, not nil")
end)

test("a class that looks mistaken gets a warning, and one that is only absent does not", function()
  local function notes(rest) return table.concat(play_door("layout", rest):notes(), "\n") end
  assert(notes("door = Door"):find("no object of class 'door'; did you mean 'Door'?", 1, true))
  assert(notes("Gold = Door"):find("the name of an object", 1, true))
  assert_equal(notes("Boss = Door, Door2 = Door, DoorKey = Door"), "")

  local game = play_door("layout")
  game:eval("map:objects('Things') map:objects('Things')")
  assert_equal(#game:notes(), 1)
  assert(game:notes()[1]:find("the name of a layer", 1, true))
end)
