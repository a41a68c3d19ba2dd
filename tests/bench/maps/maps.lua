-- Times what a map's size and its edits cost: build/orrery test tests/bench/maps/maps.lua
--
-- Each figure is the least CPU time of several runs, in milliseconds.
local here = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
local support = dofile(here .. "/../../lua/maps/support.lua")

local function least_ms(runs, action)
  local least = math.huge
  for run = 1, runs do
    local start = os.clock()
    action(run)
    least = math.min(least, os.clock() - start)
  end
  return least * 1000
end

-- Three layers that repeat one screen of 128 by 72 cells. The middle one is solid ledges.
local function tiled(columns, rows)
  local layers = {}
  for index, name in ipairs { "Back", "Ground", "Front" } do
    local cells = {}
    for i = 0, columns * rows - 1 do
      local x, y = i % columns % 128, i // columns % 72
      local is_there = index == 1
        or index == 2 and y % 6 > 3 and (x + y // 6 * 5) % 16 < 11
        or index == 3 and (x * 7 + y * 3) % 10 == 0
      cells[i + 1] = is_there and index or 0
    end
    layers[index] = support.layer(table.concat(cells, ","), ('name="%s"'):format(name))
  end
  return (
    support
      .tmx(table.concat(layers))
      :gsub('width="2" height="2"', ('width="%d" height="%d"'):format(columns, rows))
  )
end

local SCENE = [[
  scene.config { api = 2 }
  world.gravity = vec(0, 500)
  local SPEED = 100
  function scene.layout() map = world.map("level", { solid = "Ground" }) end
  function scene.init() ball = world.circle { pos = vec(50, 20), radius = 4, bounce = 1 } end
  function scene.update() if digs then map:set("Ground", 20, 5, scene.tick % 2 * 2) end end
]]

for _, size in ipairs { { 128, 72 }, { 1000, 1000 } } do
  test(("a map of %d by %d cells"):format(table.unpack(size)), function()
    local files = { ["main.lua"] = SCENE, level = tiled(table.unpack(size)), ["sheet.png"] = support.SHEET }
    local game
    print("load", least_ms(3, function() game = launch { files = files, threads = 1 } end))
    print(
      "frame",
      least_ms(30, function()
        game:step()
        game:pixel(0, 0)
      end)
    )
    print("tick", least_ms(10, function() game:step(100) end) / 100)
    print(
      "edit",
      least_ms(10, function(run)
        game:write("main.lua", (SCENE:gsub("100", run)))
        game:step()
      end)
    )
    game:eval("digs = true")
    print("dig tick", least_ms(10, function() game:step(100) end) / 100)
  end)
end
