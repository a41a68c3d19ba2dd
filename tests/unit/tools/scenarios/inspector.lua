local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

local open = kit.opener "f4"

local function assign(window, name, code)
  local value = window:beside(name)
  window:click_at(value.x + 2, value.y)
  window:enter(code)
end

test("a clicked body shows its name, fields and spawning line; edits apply, and replay", function()
  local window = open()
  assert(window:click_scene(400, 480))
  window:expect("| ball | main.lua:10 | ball = Ball { x = 400, y = 480 } | lives | 3 | pos | 400, 480 |")
  assign(window, "radius", "JUMP / 10")
  assign(window, "lives", "7")
  assign(window, "vel", "30, 0")
  window:click("pos")
  assign(window, "x", "200")
  window:wheel(-1)
  window:click_at(window:beside("upright").x, window:find("upright").y)
  equal(window:eval("ball.radius, ball.lives, ball.upright"), "40.0, 7, true")
  near(window:number("ball.x"), 200, 3)
  window:key("f6")
  local replay = kit.replay(window)
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
end)

test("a bad edit says why, changes nothing, and can be corrected", function()
  local window = open()
  window:key("f6")
  window:click_scene(400, 480)
  local hash = window:hash()
  assign(window, "radius", "-5")
  window:expect("radius must be")
  equal(window:hash(), hash)
  window:key("home", "delete", "enter")
  equal(window:number("ball.radius"), 5)
  assert(not window:key("space"))
end)

test("the spawning line is that of the code which ran, after the file is edited", function()
  local window = open()
  kit.edit("main.lua", "local ball\n", "local ball\n\n\n")
  window:expect("Reloaded")
  window:click_scene(400, 480)
  window:expect("| ball = Ball { x = 400, y = 480 } |")
end)

test("a clicked wall shows its fields and its line; edits apply, and replay", function()
  local window = open()
  assert(window:click_scene(100, 550))
  window:expect("| wall #1 | main.lua:9 | world.box { 0, 500, 800, 100 } |")
  assign(window, "friction", "0.75")
  equal(window:number("world.raycast(100, 0, 100, 600).other.friction"), 0.75)
  window:key("f6")
  local replay = kit.replay(window)
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
end)

test("a thin wall is found from beside it, a body comes first, and a removed wall says so", function()
  local window = open(kit.JUMPER:gsub("  ball =", "  ramp = world.wall { 0, 200, 800, 200 }\n%0") .. "")
  window:click_scene(100, 204)
  window:expect("| ramp | main.lua:10 |")
  window:eval("ramp:remove()")
  window:expect("Wall #2 is not in the game")
  window:click_scene(400, 499)
  window:expect("| ball | main.lua:11 |")
end)

test("a click on nothing goes to a live game", function()
  local window = open()
  assert(not window:click_at(200, 200))
  window:key("f4")
  assert(not window:click_scene(400, 480))
end)

test("locals of any file, globals, odd keys and settings can be edited", function()
  kit.write("other.lua", "local secret = 1\nreturn function() return secret end")
  local window = open [[
    local get = require "other"
    local key = {}
    local odd = { [key] = 1, ["a\tb"] = 2, [2.5] = 3, [-4] = 4 }
    local spot = vec(1, 2)
    level = "cave"]]
  assign(window, "secret", "5")
  assign(window, "level", "level .. 's'")
  window:click("spot")
  assign(window, "y", "9")
  window:click("odd")
  for i, name in ipairs { "[{}]", '["a\\009b"]', "[2.5]", "[-4]" } do
    assign(window, name, tostring(i * 10))
  end
  assign(window, "gravity", "0, 12")
  equal(window:eval("get(), level, spot, world.gravity"), '5, "caves", vec(1, 9), vec(0, 12)')
  equal(window:eval("odd[key], odd['a\\tb'], odd[2.5], odd[-4]"), "10, 20, 30, 40")
end)

test("reading runs none of the scene's code, and copes with cycles and long lists", function()
  local window = open [[
    local function trap() error("ran") end
    local loop = setmetatable({}, { __index = trap, __pairs = trap, __tostring = trap, __len = trap })
    rawset(loop, "again", loop)
    local long = {}
    for i = 1, 5000 do long[i] = i * 2 end]]
  window:click("loop")
  window:click("again")
  window:move(0, 0)
  window:expect("| loop | again | again |")
  window:click("long")
  window:wheel(-32)
  window:click("4900 more")
  window:expect("| [101] | 202 |")
  equal(window:status().mode, "live")
end)

test("a plot follows a number through play and a rewind, with the inspector closed", function()
  local window = open("local count = 0\nfunction scene.update() count = count + 2 end")
  window:click_at(772, window:find("count").y)
  window:key("f4")
  window:run(400)
  window:key("f6")
  local tick = window:status().tick
  window:expect(("| %d | count | %d |"):format(2 * tick, 2 * tick))
  window:key("f7")
  window:expect(("| %d | count |"):format(2 * tick - 2))
end)

test("each overlay marks what it names, where the camera puts it", function()
  local window = open [[
    scene.config { width = 800, height = 600 }
    camera.zoom = 2
    function scene.init()
      local sleeper = world.circle { x = 300, y = 300 }
      world.wall { vec(250, 310), vec(350, 310) }
      world.circle { x = 300, y = 200, sensor = true, visible = false, radius = 15, fixed = true }
      world.circle { x = 250, y = 400, vx = 20 }
      world.rope { a = sleeper, b = vec(300, 250), length = 100 }
    end]]
  window:run(150)
  local cases = {
    { "Sensors", 0xffc266, 200, 100 },
    { "Contacts", 0xff8080, 200, 320 },
    { "Joints", 0xc9a2ff, 200, 200 },
    { "Sleep", 0x6cb6ff, 200, 300 },
    { "Velocity", 0x7ee2a0, nil, 500 },
  }
  for _, case in ipairs(cases) do
    local function is_marked()
      for _, mark in ipairs(window:marks()) do
        local x, y = window:to_window(case[3] or 0, case[4])
        local is_there = (not case[3] or math.abs(mark.x - x) < 1) and math.abs(mark.y - y) < 1
        if mark.color == case[2] and is_there and not mark.text then return true end
      end
    end
    assert(not is_marked(), case[1])
    window:click(case[1])
    assert(is_marked(), case[1])
  end
end)
