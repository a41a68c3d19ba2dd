-- LDtk's files, as its JSON schema describes them.
local support = require "support"
local kit, show = support.kit, support.show

local function layer(name, type, uid, rest)
  return ([[{ "__identifier": "%s", "__type": "%s", "layerDefUid": %d, "__cWid": 3, "__cHei": 2,
    "__gridSize": 10, %s }]]):format(name, type, uid, rest)
end

local CAVE = ([[{ "identifier": "Cave", "pxWid": 30, "pxHei": 20, "__bgColor": "#101010",
  "fieldInstances": [{ "__identifier": "music", "__type": "String", "__value": "drips" }],
  "layerInstances": [%s] }]]):format(table.concat({
  layer(
    "Things",
    "Entities",
    1,
    [["entityInstances": [{ "__identifier": "Coin", "iid": "c-1", "px": [15, 10], "__pivot": [0.5, 1],
    "width": 4, "height": 6, "fieldInstances": [
      { "__identifier": "worth", "__type": "Int", "__value": 3 }, { "__identifier": "owner",
        "__type": "String", "__value": null },
      { "__identifier": "patrol", "__type": "Array<Point>", "__value": [{ "cx": 2, "cy": 0 }] },
      { "__identifier": "opens", "__type": "EntityRef", "__value": { "entityIid": "d-1" } }] }] ]]
  ),
  layer(
    "Decor",
    "Tiles",
    2,
    [["__tilesetDefUid": 9, "gridTiles": [{ "px": [0, 0], "src": [0, 0], "t": 0, "f": 0 },
    { "px": [0, 0], "src": [30, 0], "t": 3, "f": 1 }] ]]
  ),
  layer(
    "Moss",
    "AutoLayer",
    3,
    [["__tilesetDefUid": 9, "autoLayerTiles": [{ "px": [0, 10], "src": [10, 0], "d": [50, 3], "a": 0.5 }] ]]
  ),
  layer("Walls", "IntGrid", 4, '"intGridCsv": [0, 0, 0, 1, 2, 3]'),
}, ","))

local function project(levels)
  return ([[{ "defs": {
    "tilesets": [{ "uid": 9, "relPath": "sheet.png", "tileGridSize": 10, "__cWid": 4, "__cHei": 1 }],
    "layers": [{ "uid": 1 }, { "uid": 2 }, { "uid": 3, "autoSourceLayerDefUid": 4 },
      { "uid": 4, "intGridValuesGroups": [{ "uid": 1, "identifier": "rock" }], "intGridValues": [
        { "value": 3, "identifier": "ledge", "color": "#FFFF00" }, { "value": 1, "identifier": "dirt",
          "color": "#FF0000", "groupUid": 1 },
        { "value": 2, "identifier": null, "color": "#0000FF" }] }] },
    %s }]]):format(levels)
end
local PROJECT = project('"levels": [' .. CAVE .. "]")

test("layers are drawn from the last to the first, with stacks, flips and alpha", function()
  local game = show(PROJECT)
  kit.pixel(game, 2, 2, kit.YELLOW)
  kit.pixel(game, 5, 15, { 127, 128, 0 }, 1)
  kit.pixel(game, 15, 15, kit.BLUE)
  kit.pixel(game, 25, 5, { 16, 16, 16 })
  assert_equal(
    game:eval("{ map:get('Decor', 1, 1), map:get('Walls', 3, 2), map.properties.music }"),
    { 4, 3, "drips" }
  )
end)

test("IntGrid values collide by layer, name, group or number", function()
  local SOLID = [[(function()
    local hits = {}
    for i = 1, 3 do hits[i] = world.raycast(vec(i * 10 - 5, 50), vec(i * 10 - 5, -5)) ~= nil end
    return hits
  end)()]]
  for options, expected in pairs {
    ['solid = "Walls", one_way = "ledge"'] = { true, true, false },
    ['solid = "rock"'] = { true, false, false },
    ['solid = { 2, "ledge", 4 }'] = { false, true, true },
  } do
    assert_equal(show(PROJECT, options):eval(SOLID), expected, options)
  end
end)

test("setting a cell takes away the tiles that rules made from it", function()
  local game = show(PROJECT)
  game:eval("map:set('Walls', 1, 2, nil) map:set('Decor', 1, 1, 2)")
  game:step()
  kit.pixel(game, 5, 15, { 16, 16, 16 })
  kit.pixel(game, 2, 2, kit.GREEN)
  assert_error(function() game:eval("map:set('Walls', 1, 1, 7)") end, "no tile 7")
end)

test("entities spawn at their centres, with their fields", function()
  local game = show(PROJECT, "spawn = { Coin = Coin }, pos = vec(100, 0)")
  game:eval("coin = world.bodies(Coin)[1]")
  assert_equal(
    game:eval("{ coin.pos, coin.worth, coin.patrol, coin.opens, map:objects()[1].id }"),
    { vec(115, 7), 3, { vec(125, 5) }, "d-1", "c-1" }
  )
end)

test("a layer that parallax scales has its offset scaled too", function()
  local far = PROJECT:gsub('{ "uid": 2 }', '{ "uid": 2, "parallaxFactorX": 0.5 }')
  local game = show((far:gsub('"gridTiles"', '"__pxTotalOffsetY": 80, %0')))
  kit.pixel(game, 28, 44, kit.WHITE) -- Half of the view's centre across, and half of the offset down.
end)

test("tiles from the editor's own icons are refused", function()
  local file = PROJECT:gsub('"relPath": "sheet.png"', '"identifier": "Icons", "embedAtlas": "LdtkIcons"')
  assert_error(function() show(file) end, "layer 'Moss': its tileset 'Icons' has no image file")
end)

test("levels by name, in worlds and in files of their own", function()
  local file =
    project([["levels": [], "worlds": [{ "levels": [{ "identifier": "Hall", "pxWid": 70, "pxHei": 20 },
    { "identifier": "Cave", "layerInstances": null, "externalRelPath": "levels/Cave.ldtkl" }] }] ]])
  assert_equal(show(file):eval("map.width"), 70)
  assert_error(function() show(file, 'level = "Caves"') end, "did you mean 'Cave'?")

  local game = show(file, 'level = "Cave"', { ["levels/Cave.ldtkl"] = CAVE })
  kit.pixel(game, 2, 2, kit.YELLOW)
  game:edit("levels/Cave.ldtkl", "1, 2, 3]", "1, 2]")
  kit.has_note(game, "levels/Cave.ldtkl, layer 'Walls': 'intGridCsv' has 5 cells")
  game:edit("levels/Cave.ldtkl", "1, 2]", "1, 2, 1]")
  assert_equal(game:eval("map:get('Walls', 3, 2)"), 1)
end)
