-- The tools on shapes and joints.
local kit = ...
local test, equal, near, open = kit.test, kit.equal, kit.near, kit.open

local TEAL, VIOLET, BEFORE = 0x62dbd6, 0xc9a2ff, 0xff9e64

-- The shapes that are drawn in a colour.
local function outlines(window, tint)
  local found = {}
  for _, mark in ipairs(window:marks()) do
    if mark.color == tint and mark.angle then found[#found + 1] = mark end
  end
  return found
end

local function has_mark(window, tint, scene_x, scene_y)
  local x, y = window:to_window(scene_x, scene_y)
  for _, mark in ipairs(window:marks()) do
    if mark.color == tint and math.abs(mark.x - x) < 1 and math.abs(mark.y - y) < 1 then return true end
  end
  return false
end

test("a click picks a shape by its outline, and the inspector shows its fields", function()
  local window = open [[
    scene.config { api = 2, width = 800, height = 600 }
    function scene.init()
      plank = world.circle { shape = geom.box(400, 30), x = 400, y = 300 }
      ball = world.circle { x = 590, y = 274 }
      local corner = geom.polygon { 0, 0, 20, 0, 20, 180, 200, 180, 200, 200, 0, 200 }
      ell = world.circle { shape = corner, x = 100, y = 350 }
    end]]
  window:key("f6", "f4")
  window:click_scene(590, 287)
  window:expect("| plank |")
  window:expect("| shape |")
  equal(#outlines(window, TEAL) > 0, true)
  window:click_at(window:beside("shape").x, window:find("shape").y)
  window:enter("geom.box(300, 20)")
  near(window:number("plank.mass"), 6000, 1e-6)
  window:click_scene(280, 540)
  window:expect("| ell |")
  window:click_scene(200, 450)
  window:expect("Click a body or a wall")
end)

test("overlays mark a centre of mass, an anchor and the ends of a slider", function()
  local window = open [[
    scene.config { api = 2, width = 800, height = 600 }
    function scene.init()
      local wedge = world.circle { shape = geom.polygon { 0, 0, 90, 0, 0, 60 }, x = 100, y = 100 }
      world.rope { a = vec(300, 50), b = wedge, at_b = vec(170, 105) }
      world.slider { a = vec(400, 400), b = world.circle { x = 400, y = 400 }, limits = { -70, 30 } }
    end]]
  window:key("f4")
  window:click("Outlines")
  assert(has_mark(window, TEAL, 130, 120))
  window:click("Joints")
  assert(has_mark(window, VIOLET, 170, 105))
  assert(has_mark(window, VIOLET, 330, 400))
end)

test("ghosts show how a shape will turn, before an edit and after, with what is hinged to it", function()
  local window = open [[
    scene.config { api = 2, width = 800, height = 600 }
    local SPEED = 0.2
    function scene.init()
      local arm = world.circle { shape = geom.box(200, 20), x = 400, y = 300 }
      motor = world.hinge { a = arm.pos, b = arm, motor = SPEED }
      world.weld { a = arm, b = world.circle { shape = geom.box(20, 20), x = 510, y = 300 } }
    end
    function scene.update() motor.motor = SPEED end]]
  window:run(5)
  window:key("f6")
  window:click_scene(350, 300)
  local now = 0.2 * window:status().tick / 60
  local function last_angle(tint)
    local angle = 0
    for _, mark in ipairs(outlines(window, tint)) do
      angle = math.max(angle, mark.angle)
    end
    return angle
  end

  window:await(function() return last_angle(TEAL) > now + 0.59 end, "the whole ghost")
  near(last_angle(TEAL), now + 0.2 * 3, 0.01)
  equal(#outlines(window, TEAL), 2 * 4 + 1)

  kit.edit("main.lua", "SPEED = 0.2", "SPEED = 0.4")
  window:expect("before the edit")
  window:await(function() return last_angle(TEAL) > now + 1.19 end, "the new ghost")
  near(last_angle(TEAL), now + 0.4 * 3, 0.01)
  near(last_angle(BEFORE), now + 0.2 * 3, 0.01)
end)
