-- Tiled's files, as its manual describes them.
local support = require "support"
local kit, show, tmx, layer = support.kit, support.show, support.tmx, support.layer
local pixel = kit.pixel

local function data(attributes, text)
  return tmx(
    ('<layer name="Ground" width="2" height="2"><data %s>%s</data></layer>'):format(attributes, text)
  )
end

local function json(fields)
  return ([[{ "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 10, "tileheight": 10,
    "tilesets": [{ "firstgid": 1, "image": "sheet.png", "tilewidth": 10, "tileheight": 10 }],
    "layers": [{ "type": "tilelayer", "name": "Ground", "width": 2, "height": 2, %s }] }]]):format(fields)
end

-- The cells 1, 2, 0, 4, packed by Python's zlib and gzip and by the zstd program.
local ZSTD = "KLUv/SQQgQAAAQAAAAIAAAAAAAAABAAAABBTAOk="
local SAVED = {
  { "CSV", tmx(layer("\n1,2,\n0,4\n")) },
  { "CSV from Windows", "\xEF\xBB\xBF" .. tmx(layer("\n1,2,\n0,4\n")):gsub("\n", "\r\n") },
  { "XML", data("", '<tile gid="1"/> <tile gid="2"/><tile/><tile gid="4"/>') },
  { "base64", data('encoding="base64"', "\n  AQAAAAIAAAAAAAAABAAAAA==\n ") },
  { "zlib", data('encoding="base64" compression="zlib"', "eJxjZGBgYGKAABYgBgAASAAI") },
  { "gzip", data('encoding="base64" compression="gzip"', "H4sIAAAAAAACA2NkYGBgYoAAFiAGAAzTiiEQAAAA") },
  { "zstd", data('encoding="base64" compression="zstd"', ZSTD) },
  { "JSON", json('"data": [1, 2, 0, 4]') },
  {
    "JSON with zlib",
    json('"encoding": "base64", "compression": "zlib", "data": "eJxjZGBgYGKAABYgBgAASAAI"'),
  },
}

for _, case in ipairs(SAVED) do
  test("a map saved as " .. case[1], function()
    local game = show(case[2], 'solid = "Ground"')
    local cells = "{ map:get('Ground', 1, 1), map:get('Ground', 2, 1), map:get('Ground', 1, 2) or 0, \z
        map:get('Ground', 2, 2) }"
    assert_equal(game:eval(cells), { 1, 2, 0, 4 })
    assert_near(game:eval("world.raycast(vec(5, 50), vec(5, 0)).point"), vec(5, 10), 1e-6)
    pixel(game, 15, 5, kit.GREEN)
  end)
end

test("flips move a tile's picture and its shapes together", function()
  local SHAPE = '<tile id="3"><objectgroup><object x="5" y="0" width="5" height="5"/></objectgroup></tile>'
  local X, Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
  local QUARTERS = {
    [0] = vec(7, 2),
    [X] = vec(2, 2),
    [Y] = vec(7, 7),
    [DIAGONAL] = vec(2, 7),
    [DIAGONAL | X] = vec(7, 7),
    [DIAGONAL | Y] = vec(2, 2),
  }
  for flags, quarter in pairs(QUARTERS) do
    local game = show(tmx(layer((4 | flags) .. ",0,0,0"), "", SHAPE), 'solid = "Ground"')
    pixel(game, quarter.x, quarter.y, kit.YELLOW)
    assert_equal(game:eval("map:get('Ground', 1, 1)"), 4)
    local top = game:eval(("world.raycast(vec(%d, -5), vec(%d, 20)).point.y"):format(quarter.x, quarter.x))
    assert_near(top, quarter.y - 2, 1e-6)
  end
end)

test("a slope's polygon collides, and as one-way only from above", function()
  local SLOPE =
    '<tile id="0" type="Ramp"><objectgroup><object x="0" y="10"><polygon points="0,0 10,-10 10,0"/>\z
      </object></objectgroup></tile>'
  for option, from_below in pairs { solid = true, one_way = false } do
    local game = show(tmx(layer("1,2,0,0"), "", SLOPE), option .. ' = "Ramp"')
    assert_near(game:eval("world.raycast(vec(3, -5), vec(3, 20)).point"), vec(3, 7), 1e-6)
    assert_equal(game:eval("world.raycast(vec(3, 20), vec(3, -5)) ~= nil"), from_below)
    assert_equal(game:eval("world.raycast(vec(15, -5), vec(15, 20))"), nil)
    assert_equal(game:eval("map:tile('Ground', 1, 1).class"), "Ramp")
  end
end)

test("animated tiles keep their durations", function()
  local FRAMES =
    '<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="200"/>\z
      </animation></tile>'
  local game = show(tmx(layer("1,0,0,0"), "", FRAMES))
  for _, step in ipairs { { 4, kit.GREEN }, { 1, kit.BLUE }, { 11, kit.BLUE }, { 1, kit.GREEN } } do
    game:step(step[1])
    pixel(game, 5, 5, step[2])
  end
end)

test("groups pass on offset, opacity, tint, visibility and their name", function()
  local game = show(
    tmx(
      ([[<group name="Land" offsetx="30" opacity="0.5" tintcolor="#ff00ff">%s</group>
        <group visible="0">%s</group>]]):format(
        layer("4,0,0,0", 'name="Ground" offsety="20" tintcolor="#ffff00"'),
        layer("2,2,2,2", 'name="Unseen"')
      )
    ),
    'solid = "Land"'
  )
  pixel(game, 32, 28, { 128, 0, 0 }, 1)
  pixel(game, 5, 5, kit.BLACK)
  assert_near(game:eval("world.raycast(vec(35, 0), vec(35, 50)).point"), vec(35, 20), 1e-6)
  assert_equal(game:eval("{ map:cell(vec(45, 25), 'Ground') }"), { 2, 1 })
end)

test("parallax, repeating image layers and colour keys", function()
  -- The view's centre is 40 right of the origin, so a factor of 0.5 moves the layer 20.
  local game = show(
    tmx(
      layer("1,0,0,0", 'name="Far" parallaxx="0.5"')
        .. '<imagelayer name="Sky" offsety="50" repeatx="1"><image source="sheet.png" trans="00ff00"/>\z
          </imagelayer>',
      'parallaxoriginx="10" backgroundcolor="#0000ff"'
    )
  )
  pixel(game, 25, 5, kit.RED)
  pixel(game, 5, 5, kit.BLUE)
  pixel(game, 85, 55, kit.RED)
  pixel(game, 95, 55, kit.BLACK)
  pixel(game, 85, 65, kit.BLACK)
end)

local function infinite(chunks)
  local text = ""
  for _, x in ipairs(chunks) do
    text = text .. ('<chunk x="%d" y="-16" width="2" height="1">3,1</chunk>'):format(x)
  end
  return tmx(
    ('<layer name="Ground" width="9" height="9"><data encoding="csv">%s</data></layer>'):format(text),
    'infinite="1"'
  )
end

test("an infinite map starts at its top left, and stays put when a save makes it grow", function()
  local game = show(infinite { -16, 16 }, 'solid = "Ground"')
  assert_equal(
    game:eval("{ map.width, map.height, map:get('Ground', 1, 1), map:get('Ground', 34, 1) }"),
    { 480, 160, 3, 1 }
  )
  game:write("level", infinite { -32, -16, 16 })
  game:step()
  assert_equal(
    game:eval("{ map.pos, map:get('Ground', 1, 1), map:get('Ground', -14, 1) }"),
    { vec(-160, 0), 3, 1 }
  )
  pixel(game, 5, 5, kit.BLUE)
end)

test("objects have their centres, points and typed properties", function()
  local game = show(
    tmx([[<objectgroup name="Things" offsetx="100">
    <object id="7" name="a &amp; b" class="Coin" x="10" y="20" width="4" height="2" rotation="90"><properties>
      <property name="worth" type="int" value="5"/><property name="color" type="color" value="#80ff0000"/>
      <property name="shiny" type="bool" value="true"/><property name="door" type="object" value="0"/>
      <property name="words">one
two</property>
      <property name="stats" type="class"><properties><property name="pace" type="float" value="1.5"/>
        </properties></property>
    </properties></object>
    <object id="8" type="Path" x="1" y="2"><polyline points="0,0 10,0 10,-4"/></object>
    <object id="9" x="0" y="50" width="20" height="10"/>
  </objectgroup>]]),
    'spawn = { Coin = Coin }, solid = "Things"'
  )
  local coin = game:eval("map:objects('Coin')[1]")
  assert_equal({ coin.id, coin.name, coin.pos, coin.size }, { 7, "a & b", vec(109, 22), vec(4, 2) })
  assert_equal(
    coin.properties,
    { worth = 5, color = "#ff000080", shiny = true, words = "one\ntwo", stats = { pace = 1.5 } }
  )
  game:eval("coin = world.bodies(Coin)[1]")
  assert_near(game:eval("{ coin.pos, coin.angle, coin.worth }"), { vec(109, 22), math.pi / 2, 5 }, 1e-9)

  local path = game:eval("map:objects()[2]")
  assert_equal({ path.points, path.pos }, { { vec(101, 2), vec(111, 2), vec(111, -2) }, vec(106, 0) })
  assert_near(game:eval("world.raycast(vec(110, 90), vec(110, 30)).point"), vec(110, 60), 1e-6)
end)

test("classes, lists and default values are the same from XML and from JSON", function()
  local EXPECTED = {
    count = 0,
    pace = 0,
    on = false,
    lines = { "one\ntwo", 3 },
    look = { glow = "#ff000080", inner = { tints = { "#00ff00ff" }, name = "#1 <fan>" } },
  }
  local XML = [=[<properties>
    <property name="count" type="int"/><property name="pace" type="float"/><property name="on" type="bool"/>
    <property name="lines" type="list"><item>one&#10;two</item><item type="int" value="3"/></property>
    <property name="look" type="class"><properties><property name="glow" type="color" value="#80ff0000"/>
      <property name="inner" type="class"><properties><property name="name"><![CDATA[#1 <fan>]]></property>
        <property name="tints" type="list"><item type="color" value="#ff00ff00"/></property>
      </properties></property></properties></property></properties>]=]
  local JSON = [=[{ "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
    "properties": [{ "name": "count", "type": "int" }, { "name": "pace", "type": "float" },
      { "name": "on", "type": "bool" },
      { "name": "lines", "type": "list", "value": [{ "value": "one\ntwo" }, { "type": "int", "value": 3 }] },
      { "name": "look", "type": "class", "value": { "glow": "#80ff0000",
        "inner": { "name": "#1 <fan>", "tints": [{ "type": "color", "value": "#ff00ff00" }] } } }] }]=]
  assert_equal(show(tmx(XML)):eval("map.properties"), EXPECTED)
  assert_equal(show(JSON):eval("map.properties"), EXPECTED)
end)

test("a tile keeps its picture when its sheet is made wider than Tiled last saw it", function()
  -- Red and green over blue and white, and then a column of yellow.
  local wider = kit.png(
    30,
    20,
    function(x, y)
      return x >= 20 and kit.YELLOW
        or ({ kit.RED, kit.GREEN, kit.BLUE, kit.WHITE })[y // 10 * 2 + x // 10 + 1]
    end
  )
  local function saved_at(width)
    local level = tmx(layer("3,4,0,0")):gsub('"sheet.png"', '%0 width="' .. width .. '"')
    return show(level, "", { ["sheet.png"] = wider })
  end
  local game = saved_at(20)
  pixel(game, 5, 5, kit.BLUE)
  pixel(game, 15, 5, kit.WHITE)
  assert_error(function() saved_at(40) end, "it has tile 4, which is in none of the tilesets")
end)

test("text has its object's opacity, and hidden text is no wall", function()
  local function text(attributes)
    local object =
      '<object width="90" height="90" %s><text pixelsize="90" color="#ffffff">█</text></object>'
    return show(
      tmx('<objectgroup name="Signs">' .. object:format(attributes) .. "</objectgroup>"),
      'solid = "Signs"'
    )
  end
  pixel(text('opacity="0.2"'), 30, 50, { 51, 51, 51 }, 1)
  local game = text('visible="0"')
  pixel(game, 30, 50, kit.BLACK)
  assert_equal(game:eval("world.raycast(vec(30, -5), vec(30, 50))"), nil)
end)

test("a blend mode is a layer's own, and not its group's", function()
  local red = layer("1,0,0,0")
  pixel(show(tmx(red .. layer("2,0,0,0", 'mode="add"'))), 5, 5, kit.YELLOW)
  pixel(show(tmx(red .. '<group mode="add">' .. layer("2,0,0,0") .. "</group>")), 5, 5, kit.GREEN)
end)

test("templates, external tilesets and image collections, each from its own folder", function()
  local game = show(
    tmx([[<objectgroup name="Things">
    <object id="1" template="parts/gem.tx" x="40" y="60" width="20" height="20"><properties>
      <property name="b" value="own"/></properties></object>
  </objectgroup>]]),
    "",
    {
      ["parts/gem.tx"] = [[<template><tileset firstgid="1" source="../art/gems.tsj"/>
        <object gid="6" width="4" height="4">
      <properties><property name="a" value="template"/><property name="b" value="template"/>
        </properties></object></template>]],
      ["art/gems.tsj"] = [[{ "objectalignment": "top", "tiles": [{ "id": 5, "type": "Gem",
        "image": "../sheet.png", "x": 10, "width": 10,
      "properties": [{ "name": "a", "value": "tile" }, { "name": "c", "type": "file",
        "value": "gem.wav" }] }] }]],
    }
  )
  local gem = game:eval("map:objects('Gem')[1]")
  assert_equal({ gem.pos, gem.properties }, { vec(40, 70), { a = "template", b = "own", c = "art/gem.wav" } })
  pixel(game, 31, 78, kit.GREEN)
  pixel(game, 29, 78, kit.BLACK)
end)

test("front layers go over bodies, and hidden ones are left out", function()
  local game = show(
    tmx(layer("1,0,0,0", 'name="Roof"') .. layer("0,2,0,0") .. layer("3,3,3,3", 'name="Notes"')),
    'front = "Roof", hidden = { "Notes" }'
  )
  game:eval("world.circle { pos = vec(10, 5), radius = 30, color = 'white' }")
  game:step()
  pixel(game, 5, 5, kit.RED)
  pixel(game, 15, 5, kit.WHITE)
end)

test("what is wrong or not supported is refused, by file and place", function()
  local GOOD = tmx(layer("1,2,0,4"))
  for _, case in ipairs {
    { GOOD:gsub("orthogonal", "isometric"), "level: isometric maps are not supported" },
    { tmx(layer("1,2,0")), "level, layer 'Ground': its data has 3 cells, and its size needs 4" },
    { tmx(layer("1,x,0,4")), "level, layer 'Ground': cell 2" },
    { tmx(layer("1,2,9,4")), "level, layer 'Ground', column 1, row 2: it has tile 9" },
    { data('encoding="base64" compression="zlib"', "eJxjZGBgYGKAABYgBgAASAAJ"), "zlib data is damaged" },
    { data('encoding="base64" compression="lzma"', ""), "'lzma' is not supported" },
    { tmx(layer("1,2,0,4", 'mode="screen"')), "blend mode 'screen' is not supported" },
    { GOOD:gsub('width="2"', 'width="99999"'), "'width' must be a whole number from 1 to 16384" },
    { GOOD:gsub('"2"', '"16000"'), "limited to 33554432 cells" },
    { GOOD:gsub("sheet.png", "shet.png"), "level, tileset 'sheet': " },
    { GOOD:gsub("sheet.png", "../sheet.png"), "level, tileset 'sheet': " },
    { GOOD:gsub("</layer>", "</group>"), "line 4" },
    { tmx(("<group>"):rep(200) .. ("</group>"):rep(200)), "nest too deeply" },
    { json('"data": [1, 2,, 4]'), "level:3:" },
    { "[]", "not a map" },
    {
      tmx('<objectgroup><object id="3" type="Coin"><properties><property name="mass" value="a lot"/>\z
          </properties></object></objectgroup>'),
      "level, Coin 3: mass",
    },
  } do
    assert_error(function() show(case[1], "spawn = { Coin = Coin }") end, case[2])
  end
  assert_error(function() show(GOOD, 'solid = "Grund"') end, "did you mean 'Ground'?")
end)

test("a save that is cut short anywhere leaves the old map", function()
  local game = show(tmx(layer("1,1,1,1")))
  local whole = tmx(layer("2,2,2,2"))
  for size = 0, #whole - 2 do
    game:write("level", whole:sub(1, size))
    assert_equal(game:eval("map and map:get('Ground', 1, 1)"), 1, whole:sub(1, size))
  end
  kit.has_note(game, "the old map stays")
  game:write("level", whole)
  assert_equal(game:eval("map:get('Ground', 1, 1)"), 2)
end)

test("an export takes the art that is used, and needs no Zstandard", function()
  local art = support.aseprite(10, 10, { { support.ase_layer("a"), support.ase_cel(0, kit.RED, 10) } })
  local folder <close> = support.shell.folder {
    ["game/main.lua"] = "function scene.init() print(world.map('a.tmx'):get('Ground', 2, 2)) end",
    ["game/a.tmx"] = data('encoding="base64" compression="zstd"', ZSTD):gsub(
      "</tileset>",
      '%0<tileset firstgid="9" source="b.tsx"/>'
    ),
    ["game/b.tsx"] = '<tileset tilewidth="10" tileheight="10"><image source="used.aseprite"/></tileset>',
    ["game/sheet.png"] = support.SHEET,
    ["game/used.aseprite"] = art,
    ["game/sketch.aseprite"] = art,
  }
  local status, _, err = folder:run { "export", "game", "--linux", "-o", "out" }
  assert_equal(status, 0, err)
  local bundle = folder:read("out/game.bundle")
  assert(not bundle:find("sketch") and not bundle:find("zstd"))
  assert_equal(
    { folder:run { program = folder:path("out/game"), "--headless", "--ticks", 1 } },
    { 0, "4\n", "" }
  )
end)
