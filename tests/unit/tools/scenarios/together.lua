local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

-- Whatever a careless reader could disturb: random numbers, serials, weak tables and the collector.
local DELICATE = kit.JUMPER
  .. [[
local weak, seen = setmetatable({}, { __mode = "k" }), ""
function scene.hud()
  weak[{}] = true
  seen = tostring({}) .. math.random(1000) .. collectgarbage("count")
end
]]

test("opening and reading every tool leaves the hash as in a run without them", function()
  local window = kit.open(DELICATE)
  window:key("f3", "shift+f3", "f10", "f1", "f1", "f4")
  window:click("stats")
  window:click_at(772, window:find("jumps").y)
  window:key("f10", "shift+f3")
  window:click_scene(400, 480)
  for _, name in ipairs { "Velocity", "Contacts", "Sensors", "Joints", "Sleep", "pos" } do
    window:click(name)
  end
  window:key("f2")
  window:type("ball.")
  window:key("tab", "f12", "f6", "f7", "f7", "f8", "f8", "f6")
  window:run(30)
  local plain = kit.open(DELICATE)
  plain:run(window:status().tick - 1)
  equal(window:hash(), plain:hash())
end)

test("closed tools take only function keys", function()
  local window = kit.open(kit.JUMPER)
  local keys = "a z 1 space enter escape tab grave backspace left pause left_shift mouse1 pad_a"
  for key in keys:gmatch("%S+") do
    assert(not window:key(key) and not window:key("ctrl+" .. key), key)
  end
  assert(not window:send("text", 97) and not window:send("wheel", nil, 0, 1))
end)

test("the mouse alone finds every tool, and the help lists every key", function()
  local window = kit.open(kit.JUMPER, true)
  window:run(400)
  assert(not window:shows("Tools"))
  window:move(100, 100)
  window:click("Tools ▾")
  for _, case in ipairs { { "Console", "Clear" }, { "Inspector", "Variables" }, { "Sliders", "JUMP" } } do
    window:click(case[1])
    window:expect(case[2])
    window:click(case[1])
  end
  window:click("Save ▾")
  window:click("Save a screenshot")
  window:expect("Saved game-")
  window:click("?")
  for key in ("F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"):gmatch("%S+") do
    assert(window:shows("| " .. key .. " |"), key)
  end
  for key in ("F1 F3 F5 F6 F8 F9 F12"):gmatch("%S+") do
    assert(window:shows("| Shift+" .. key .. " |"), key)
  end
  window:click("Back to the gallery")
  assert(window:status().wants_gallery)
  window:send("drop", "other.lua")
  window:run()
  equal(window:status().dropped, "other.lua")
end)

test("a tip goes when the pointer leaves the window", function()
  local window = kit.open(kit.JUMPER)
  window:key("f6")
  window:run(30)
  local button = window:find("?")
  window:move(button.x, button.y)
  window:expect("List the tools and their keys")
  window:send("out")
  window:run()
  assert(not window:shows("List the tools and their keys"))
end)

test("a map that is saved during a loop, or between two steps of the debugger, takes effect", function()
  local function level(row)
    return ([[{ "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 400, "tileheight": 40,
      "layers": [{ "type": "objectgroup", "name": "Floor",
        "objects": [{ "id": 1, "x": 0, "y": %d, "width": 800, "height": 40 }] }] }]]):format(row)
  end
  kit.write("level.tmj", level(500))
  local window = kit.open([[
    scene.config { api = 2, width = 800, height = 600 }
    world.gravity, BOX = vec(0, 4000), geom.box(20, 20)
    function scene.layout() world.map("level.tmj", { solid = "Floor" }) end
    function scene.init() hero = world.circle { x = 400, y = 300, shape = BOX, response = "slide" } end
    function scene.update()
      local height = hero.y
      last_height = height
    end]])
  local function stands_at(y)
    window:await(function() return math.abs(window:number("hero.y") - y) < 0.01 end, "hero at " .. y)
  end
  stands_at(490)
  window:run(30)
  window:key("f9")
  window:await(function() return window:status().mode == "looping" end, "loop")
  kit.write("level.tmj", level(520))
  stands_at(510)

  window:key("f9", "shift+f7", "right")
  kit.write("level.tmj", level(540))
  window:expect("level.tmj is reloaded")
  window:key("right", "left", "escape", "f6")
  stands_at(530)
  assert(os.remove("level.tmj"))
end)

test("the bar and the panels leave the whole scene in view", function()
  local window = kit.open(kit.JUMPER)
  local function corners()
    window:run()
    local left, top = window:to_window(0, 0)
    return left, top, window:to_window(800, 600)
  end
  window:key("f6")
  assert(select(2, corners()) < 42, "it slides, and does not jump")
  window:run(30)
  equal(("%g %g %g %g"):format(corners()), "56 84 744 600")
  window:key("f2", "f4", "f10")
  local left, top, right, bottom = corners()
  assert(left > 270 and top > window:find("PAUSED").y)
  assert(right < window:find("main.lua").x and bottom < window:find("Clear").y)
  window:key("f2", "f4", "f10", "f6")
  window:run(30)
  equal(("%g %g %g %g"):format(corners()), "0 0 800 600")
end)

test("the profiler names the costly function", function()
  local window = kit.open [[
    local function heavy() for _ = 1, 200000 do end end
    function scene.init() for i = 1, 1200 do world.circle { x = i * 30, solid = false } end end
    function scene.update() heavy() end]]
  window:key("f3")
  window:expect("1,200 bodies")
  window:key("shift+f3")
  window:expect("| heavy | main.lua:1 |")
  window:key("f6")
  local still = window:screen():match("Profiler | %d+ fps.*heavy")
  window:run(60)
  assert(window:shows(still))
end)

test("captures never replace a file", function()
  local window, names = kit.open("scene.config { width = 64, height = 64 }"), {}
  for _ = 1, 3 do
    window:down("f12")
    window:up("f12")
  end
  local function note_saved()
    local name = window:screen():match("Saved (%S+)")
    if name and not names[name] then
      names[#names + 1], names[name] = name, true
    end
    return names[3]
  end
  window:await(note_saved, "third screenshot")
  for _, name in ipairs(names) do
    assert(kit.read(name):find("^\x89PNG"))
  end
end)

test("text is drawn at the display's density, grows with a large window, and clicks land", function()
  local window = kit.open(kit.JUMPER)
  window:key("f4", "f6")
  local plain = window:find("PAUSED").pixel_size
  for _, case in ipairs { { 800, 600, 2, 2 }, { 2560, 1440, 1, 1.5 }, { 380, 300, 1, 0.5 } } do
    window:resize(table.unpack(case, 1, 3))
    window:run()
    near(window:find("PAUSED").pixel_size, plain * case[4], 0.01)
    window:click("Variables")
    window:expect("JUMP")
    window:click_scene(400, 480)
    window:expect("main.lua:10")
  end
end)

test("random use, at any size, breaks no tool and leaves a run that replays", function()
  local KEYS = { "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "enter", "tab", "up", "escape" }
  local SIZES = { { 800, 600 }, { 1280, 720, 2 }, { 300, 900 }, { 120, 90 }, { 0, 0 }, { 800, 0 } }
  for seed = 1, 4 do
    math.randomseed(seed)
    local window =
      kit.open(kit.JUMPER .. "function scene.draw() assert(not input.pressed('up') or fixed) end")
    for _ = 1, 400 do
      local action, texts = math.random(20), window:texts()
      local target = action % 2 == 0 and texts[math.random(#texts + 1)]
        or { x = math.random(-20, 820), y = math.random(-20, 620) }
      if action <= 6 then
        window:key((math.random(5) == 1 and "shift+" or "") .. KEYS[math.random(#KEYS)])
      elseif action <= 14 then
        window:click_at(target.x + 2, target.y)
      elseif action <= 16 then
        window:down(math.random(2) == 1 and "shift+mouse1" or "mouse1")
        window:move(target.x, target.y)
        window:up("mouse1")
      elseif action == 17 then
        window:wheel(math.random(-9, 9))
      elseif action <= 19 then
        window:type(({ "7", "ball.", "é", "0/0", "stats" })[math.random(5)])
      else
        window:resize(table.unpack(SIZES[math.random(#SIZES)]))
        window:run()
        window:resize(800, 600)
      end
    end
    window:resize(800, 600)
    local replay = kit.replay(window)
    replay:await(function() return replay:status().mode ~= "playing" end, "end")
    assert(not replay:status().has_diverged)
  end
end)
