-- Touch: input.touches, the finger as a mouse, and the on-screen controls.
local support = require "support"
local play = support.play

local SOURCE = [[
  scene.config { api = 2, background = "black", touch = { stick = true, pause = true, "jump", "dash", "e" } }
  input.bind("jump", "space", "mouse2")
  input.bind("use", "e")
  function scene.update()
    fingers, move, seen = input.touches(), input.move(), {}
    for _, name in ipairs { "jump", "dash", "use", "pause", "space", "mouse1" } do
      local how = (input.pressed(name) and "P" or "") .. (input.down(name) and "D" or "")
        .. (input.released(name) and "R" or "")
      seen[name] = how ~= "" and how or nil
    end
  end
]]
local PHONES = { { 390, 844 }, { 844, 390 }, { 320, 568 }, { 667, 320 }, { 1024, 768 } }

local function on_phone(source, size)
  local game = play(source or SOURCE)
  game:touch_screen(table.unpack(size or PHONES[1]))
  game:step()
  return game
end

local function after_step(game, code)
  game:step()
  return game:eval(code)
end

test("each finger is listed from when it lands until it is lifted", function()
  local game = play(SOURCE)
  game:eval("camera.pos, camera.zoom = vec(0, 0), 2")
  game:touch(3, 640, 360)
  game:touch(1, 740, 300)
  assert_equal(after_step(game, "fingers"), {
    { id = 3, pos = vec(0, 0), screen_pos = vec(640, 360), pressed = true, released = false },
    { id = 1, pos = vec(50, -30), screen_pos = vec(740, 300), pressed = true, released = false },
  })
  game:touch(1, 840, 300)
  game:lift(3)
  assert_equal(after_step(game, "fingers"), {
    { id = 3, pos = vec(0, 0), screen_pos = vec(640, 360), pressed = false, released = true },
    { id = 1, pos = vec(100, -30), screen_pos = vec(840, 300), pressed = false, released = false },
  })
  assert_equal(after_step(game, "#fingers"), 1)
end)

test("the first free finger is the mouse, and no tap is lost", function()
  local game = on_phone()
  game:touch(1, 100, 100)
  game:lift(1)
  assert_equal(after_step(game, "seen"), { mouse1 = "PDR" })
  assert(game:eval("fingers[1].pressed and fingers[1].released"))

  game:touch(1, game:control("stick"))
  game:touch(2, 300, 200)
  game:touch(3, 900, 500)
  assert_equal({ after_step(game, "seen, input.mouse") }, { { mouse1 = "PD" }, vec(300, 200) })
  game:lift(3)
  assert_equal(after_step(game, "seen"), { mouse1 = "D" })
  game:lift(2)
  assert_equal(after_step(game, "seen"), { mouse1 = "R" })
end)

test("a button works its action, bound or not, or its key", function()
  local game = on_phone()
  for name, action in pairs { jump = "jump", dash = "dash", e = "use", pause = "pause" } do
    game:touch(1, game:control(name))
    assert_equal(after_step(game, "seen"), { [action] = "PD" })
    assert_equal(game:eval("fingers[1].control"), name)
    assert_equal(after_step(game, "seen"), { [action] = "D" })
    game:lift(1)
    game:touch(2, game:control(name))
    game:lift(2)
    assert_equal(after_step(game, "seen"), { [action] = "PDR" })
    game:step()
    assert_equal(after_step(game, "seen"), {})
  end
end)

test("a thumb rolls from one button to the next, and two thumbs hold one", function()
  local game = on_phone()
  game:touch(1, game:control("jump"))
  game:step()
  game:touch(1, game:control("dash"))
  assert_equal(after_step(game, "seen"), { jump = "R", dash = "PD" })
  game:touch(2, game:control("dash"))
  game:step()
  game:lift(1)
  assert_equal(after_step(game, "seen"), { dash = "D" })
end)

test("the stick is analogue, and keeps its finger wherever that goes", function()
  local game = on_phone()
  local center, radius = game:control("stick")
  game:touch(1, center)
  assert_near(after_step(game, "move"), vec(0, 0))
  game:touch(1, center + vec(0, -radius / 2))
  local half = after_step(game, "move")
  assert(half.y < -0.3 and half.y > -0.9 and math.abs(half.x) < 1e-6)
  game:touch(1, center + vec(30, -40) * radius)
  assert_near(after_step(game, "move"), vec(0.6, -0.8), 0.01)
  assert_equal({ game:eval("seen, input.pad(1).move()") }, { {}, vec(0, 0) })
  game:lift(1)
  assert_equal(after_step(game, "move"), vec(0, 0))
end)

test("on any phone the controls are a finger wide, on the screen, and apart", function()
  local layouts = {
    { "stick = true, pause = true, 'a', 'b', 'c', 'd'", "stick", "pause", "a", "b", "c", "d" },
    { "stick = true, aim = true, 'a', 'b'", "stick", "aim", "a", "b" },
    { "{ 'a', side = 'left' }, 'b', 'c', 'd', 'e', 'f'", "a", "b", "c", "d", "e", "f" },
  }
  for _, size in ipairs(PHONES) do
    local scale = math.max(1280 / size[1], 720 / size[2])
    for _, layout in ipairs(layouts) do
      local game = on_phone(("scene.config { touch = { %s } }"):format(layout[1]), size)
      assert_near(game:eval("input.finger_size"), 44 * scale)
      for i = 2, #layout do
        local center, radius = game:control(layout[i])
        local offset, label = center - vec(640, 360), ("%s at %d"):format(layout[i], size[1])
        assert(radius >= 20 * scale - 1e-6, label)
        assert(math.abs(offset.x) + radius <= size[1] * scale / 2, label)
        assert(math.abs(offset.y) + radius <= size[2] * scale / 2, label)
        for j = 2, i - 1 do
          local other, other_radius = game:control(layout[j])
          assert((center - other):length() > radius + other_radius, label .. " meets " .. layout[j])
        end
      end
      game:close()
    end
  end
end)

test("the controls show only on a touch screen, and upright they lie below the game", function()
  local game = on_phone(SOURCE, { 1280, 720 })
  local center = game:control("stick")
  assert(game:pixel(center:unpack()) > 80)
  game:touch_screen()
  game:step()
  assert_equal({ game:pixel(center:unpack()) }, { 0, 0, 0 })
  assert_error(function() game:control("stick") end, "no control 'stick' is shown")

  game:touch_screen(390, 844)
  game:step()
  local below, radius = game:control("stick")
  assert(below.y - radius > 720 and game:pixel(below:unpack()) > 80)
end)

test("fingers rewind, replay, and stay down through a restart and a reload", function()
  local game = on_phone(SOURCE .. "total = 0 function scene.hud() total = total + move.x + #fingers end")
  local center, radius = game:control("stick")
  game:touch(1, center + vec(radius, 0))
  game:step(10)
  game:restart()
  game:edit("main.lua", '"dash", "e" }', '"dash", "e", "q" }')
  game:touch(2, game:control("q"))
  game:step(10)
  assert_near(game:eval("total"), 30, 1e-6)
  local hash = game:hash()

  local folder <close> = support.shell.folder {}
  game:record(folder:path("touch.orrery"))
  local again = replay(folder:path("touch.orrery"))
  again:play()
  assert_equal(again:hash(), hash)
  game:rewind(15)
  game:play()
  assert_equal(game:hash(), hash)
end)

test("bad controls are refused by name", function()
  for controls, problem in pairs {
    ["true"] = "touch must be a table",
    ["{ stik = true }"] = "did you mean 'stick'",
    ["{ 5 }"] = "a touch button's action must be",
    ["{ { label = 'A' } }"] = "a touch button's action must be",
    ["{ { 'a', side = 'top' } }"] = "right, left",
    ["{ ('a'):rep(40) }"] = "1 to 31 bytes",
    ["{ 'a', 'b', 'c', 'd', 'e', 'f', 'g' }"] = "limited to 6 buttons",
  } do
    local message = assert_error(function() play("scene.config { touch = " .. controls .. " }") end, problem)
    assert(message:find("main.lua:1:"))
  end
end)
