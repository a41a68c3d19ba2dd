local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

local function open(source)
  local desk = kit.open(source or kit.JUMPER)
  desk:key("f4")
  return desk
end

local function assign(desk, name, code)
  local value = desk:beside(name)
  desk:click_at(value.x + 2, value.y)
  desk:enter(code)
end

test("a clicked body shows its name, fields and spawning line; edits apply, and replay", function()
  local desk = open()
  assert(desk:click_scene(400, 480))
  desk:expect("| ball | main.lua:10 | ball = Ball { x = 400, y = 480 } | lives | 3 | pos | 400, 480 |")
  assign(desk, "radius", "JUMP / 10")
  assign(desk, "lives", "7")
  assign(desk, "vel", "30, 0")
  desk:click("pos")
  assign(desk, "x", "200")
  desk:click_at(desk:beside("upright").x, desk:find("upright").y)
  equal(desk:eval("ball.radius, ball.lives, ball.upright"), "40.0, 7, true")
  near(desk:number("ball.x"), 200, 3)
  desk:key("f6")
  local replay = kit.replay(desk)
  replay:expect("PAUSED")
  equal(replay:hash(), desk:hash())
end)

test("a bad edit says why, changes nothing, and can be corrected", function()
  local desk = open()
  desk:key("f6")
  desk:click_scene(400, 480)
  local hash = desk:hash()
  assign(desk, "radius", "-5")
  desk:expect("radius must be")
  equal(desk:hash(), hash)
  desk:key("home", "delete", "enter")
  equal(desk:number("ball.radius"), 5)
  assert(not desk:key("space"))
end)

test("the spawning line is that of the code which ran, after the file is edited", function()
  local desk = open()
  kit.edit("main.lua", "local ball\n", "local ball\n\n\n")
  desk:expect("Reloaded")
  desk:click_scene(400, 480)
  desk:expect("| ball = Ball { x = 400, y = 480 } |")
end)

test("a clicked wall shows its fields and its line; edits apply, and replay", function()
  local desk = open()
  assert(desk:click_scene(100, 550))
  desk:expect("| wall #1 | main.lua:9 | world.box { 0, 500, 800, 100 } |")
  assign(desk, "friction", "0.75")
  equal(desk:number("world.raycast(100, 0, 100, 600).other.friction"), 0.75)
  desk:key("f6")
  local replay = kit.replay(desk)
  replay:expect("PAUSED")
  equal(replay:hash(), desk:hash())
end)

test("a thin wall is found from beside it, a body comes first, and a removed wall says so", function()
  local desk = open(kit.JUMPER:gsub("  ball =", "  ramp = world.wall { 0, 200, 800, 200 }\n%0") .. "")
  desk:click_scene(100, 204)
  desk:expect("| ramp | main.lua:10 |")
  desk:eval("ramp:remove()")
  desk:expect("Wall #2 is not in the game")
  desk:click_scene(400, 499)
  desk:expect("| ball | main.lua:11 |")
end)

test("a click on nothing goes to a live game", function()
  local desk = open()
  assert(not desk:click_at(200, 200))
  desk:key("f4")
  assert(not desk:click_scene(400, 480))
end)

test("locals of any file, globals, odd keys and settings can be edited", function()
  kit.write("other.lua", "local secret = 1\nreturn function() return secret end")
  local desk = open [[
    local get = require "other"
    local key = {}
    local odd = { [key] = 1, ["a\tb"] = 2, [2.5] = 3, [-4] = 4 }
    local spot = vec(1, 2)
    level = "cave"]]
  assign(desk, "secret", "5")
  assign(desk, "level", "level .. 's'")
  desk:click("spot")
  assign(desk, "y", "9")
  desk:click("odd")
  for i, name in ipairs { "[{}]", '["a\\009b"]', "[2.5]", "[-4]" } do
    assign(desk, name, tostring(i * 10))
  end
  assign(desk, "gravity", "0, 12")
  equal(desk:eval("get(), level, spot, world.gravity"), '5, "caves", vec(1, 9), vec(0, 12)')
  equal(desk:eval("odd[key], odd['a\\tb'], odd[2.5], odd[-4]"), "10, 20, 30, 40")
end)

test("reading runs none of the scene's code, and copes with cycles and long lists", function()
  local desk = open [[
    local function trap() error("ran") end
    local loop = setmetatable({}, { __index = trap, __pairs = trap, __tostring = trap, __len = trap })
    rawset(loop, "again", loop)
    local long = {}
    for i = 1, 5000 do long[i] = i * 2 end]]
  desk:click("loop")
  desk:click("again")
  desk:expect("| loop | again | again |")
  desk:click("long")
  desk:wheel(-32)
  desk:click("4900 more")
  desk:expect("| [101] | 202 |")
  equal(desk:status().mode, "live")
end)

test("a plot follows a number through play and a rewind, with the inspector closed", function()
  local desk = open("local count = 0\nfunction scene.update() count = count + 2 end")
  desk:click_at(772, desk:find("count").y)
  desk:key("f4")
  desk:run(400)
  desk:key("f6")
  local tick = desk:status().tick
  desk:expect(("| %d | count | %d |"):format(2 * tick, 2 * tick))
  desk:key("f7")
  desk:expect(("| %d | count |"):format(2 * tick - 2))
end)

test("each overlay marks what it names, where the camera puts it", function()
  local desk = open [[
    scene.config { width = 800, height = 600 }
    camera.zoom = 2
    function scene.init()
      local sleeper = world.circle { x = 300, y = 300 }
      world.wall { vec(250, 310), vec(350, 310) }
      world.circle { x = 300, y = 200, sensor = true, visible = false, radius = 15, fixed = true }
      world.circle { x = 250, y = 400, vx = 20 }
      world.rope { a = sleeper, b = vec(300, 250), length = 100 }
    end]]
  desk:run(150)
  local cases = {
    { "Sensors", 0xffc266, 200, 100 },
    { "Contacts", 0xff8080, 200, 320 },
    { "Joints", 0xc9a2ff, 200, 200 },
    { "Sleep", 0x6cb6ff, 200, 300 },
    { "Velocity", 0x7ee2a0, nil, 500 },
  }
  for _, case in ipairs(cases) do
    local function is_marked()
      for _, mark in ipairs(desk:marks()) do
        local x, y = desk:to_window(case[3] or 0, case[4])
        local is_there = (not case[3] or math.abs(mark.x - x) < 1) and math.abs(mark.y - y) < 1
        if mark.color == case[2] and is_there and not mark.text then return true end
      end
    end
    assert(not is_marked(), case[1])
    desk:click(case[1])
    assert(is_marked(), case[1])
  end
end)
