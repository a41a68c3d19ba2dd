-- orrery.ui, as a player works it. By default a widget is 340 by 54, and they are 10 apart.
local function play(hud, top, files)
  files = files or {}
  files["main.lua"] = ('local ui = require "orrery.ui" log = {} %s function scene.hud()\n%s\nend'):format(
    top or "",
    hud
  )
  local game = launch { files = files, threads = 1 }
  game:step()
  return game
end

local function taps(game, ...)
  for _, name in ipairs { ... } do
    game:tap(name)
    game:step()
  end
end

local function click(game, x, y)
  game:click(x, y)
  game:step()
end

local function finger_tap(game, x, y)
  game:touch(1, x, y)
  game:step()
  game:lift(1)
  game:step()
end

local function chosen(game) return game:eval("local all = table.concat(log, ' ') log = {} return all") end

local MENU = 'log[#log + 1] = ui.menu { "A", "B", "C" }'

test("keys and a pad choose from a menu, once, and wrap round it", function()
  local game = play(MENU)
  taps(game, "enter", "down", "space", "s", "pad_a", "pad_down", "enter", "up", "enter", "tab", "enter")
  game:step(5)
  assert_equal(chosen(game), "A B C A C A")
  game:axis("left_y", 1)
  game:step(10)
  game:axis("left_y", 0)
  taps(game, "pad_a")
  assert_equal(chosen(game), "B")
end)

test("a held key repeats after 0.4 s", function()
  local game = play(MENU)
  game:press("down")
  game:step(27)
  game:release("down")
  taps(game, "enter")
  assert_equal(chosen(game), "C")
end)

test("a click or a tap chooses when it ends on the item that it began on", function()
  local game = play(MENU)
  click(game, 640, 424)
  finger_tap(game, 500, 296)
  click(game, 100, 360)
  assert_equal(chosen(game), "C A")
  game:touch(1, 640, 360)
  game:step()
  game:touch(1, 640, 424)
  game:step()
  game:lift(1)
  game:step()
  assert_equal(chosen(game), "")
end)

test("the key that opens a menu does not choose from it, and a new page starts at its top", function()
  local game = play [[
    if not page and input.pressed("enter") then page = 1 end
    if page == 1 and ui.menu { "A", "B", "More" } == "More" then page = 2 end
    if page == 2 then log[#log + 1] = ui.menu { "X", "Y", "Z" } end]]
  taps(game, "enter", "up", "enter")
  assert_equal({ game:eval("page"), chosen(game) }, { 2, "" })
  taps(game, "enter")
  assert_equal(chosen(game), "X")
end)

test("an item keeps the focus when its label changes, and a disabled one is passed by", function()
  local game = play(
    [[ui.column(function()
    ui.button("First") ui.button("Off", { disabled = true })
    if ui.button("Count " .. count) then count = count + 1 end
  end)]],
    "count = 0"
  )
  taps(game, "down", "enter", "enter", "enter")
  assert_equal(game:eval("count"), 3)
end)

test("the focus moves across rows and down columns", function()
  local game = play [[ui.panel(function()
    for _, row in ipairs { { "1", "2", "3" }, { "4", "5", "6" }, { "wide" } } do
      ui.row(function()
        for _, label in ipairs(row) do if ui.button(label) then log[#log + 1] = label end end
      end)
    end
  end)]]
  taps(
    game,
    "right",
    "right",
    "down",
    "enter",
    "right",
    "enter",
    "down",
    "enter",
    "left",
    "enter",
    "down",
    "enter"
  )
  assert_equal(chosen(game), "6 4 wide wide 2")
end)

test("sliders and toggles follow keys and drags, within their range and step", function()
  local game = play(
    [[ui.column({ width = 500 }, function()
      level = ui.slider("Level", level, 0, 10, { step = 2 })
      on = ui.toggle("On", on)
    end)]],
    "level = 4"
  )
  taps(game, "right", "right", "right", "right", "pad_left", "down", "pad_a")
  assert_equal({ game:eval("level, math.type(level), on") }, { 8, "integer", true })
  click(game, 420, 328)
  assert_equal(game:eval("level"), 8, "a click on the label")
  game:touch(1, 728, 328)
  game:step()
  assert(game:eval("level == 4 or level == 6"))
  game:touch(1, 0, 600)
  game:step()
  game:lift(1)
  game:step()
  assert_equal({ game:eval("level, on") }, { 0, true })
end)

local FIELD = 'name, done = ui.field("Name", name, { max_length = 5, pos = scene.center })'

test("a field edits whole characters at its caret, up to its limit", function()
  local game = play(FIELD, 'name = "é"')
  game:type("w星")
  taps(game, "w", "left", "backspace")
  game:type("a bcdef")
  taps(game, "space")
  assert_equal({ game:eval("name, done") }, { "éa b星", false })
  taps(game, "home", "delete", "backspace", "end", "delete", "enter")
  assert_equal({ game:eval("name, done") }, { "a b星", true })
end)

test("a pad or a finger types on a keyboard on the screen", function()
  local game = play(FIELD .. " log[#log + 1] = done and name or nil", 'name = ""')
  taps(game, "pad_a", "pad_a", "pad_down", "pad_a", "pad_right", "pad_a", "pad_a", "pad_x", "pad_b")
  game:step(2)
  assert_equal(chosen(game), "1qw")

  game:touch_screen(1280, 720)
  finger_tap(game, 640, 360)
  finger_tap(game, 375, 385)
  finger_tap(game, 900, 483)
  game:step(2)
  assert_equal(chosen(game), "1qwa")
end)

local PAUSING = 'if ui.button("Under") then log[#log + 1] = "Under" end log[#log + 1] = ui.pause { "Quit" }'

test("the pause menu opens and closes by key, pad and touch, and shields what is under it", function()
  local game = play(PAUSING, "scene.config { touch = { pause = true } }")
  for _, keys in ipairs { { "escape", "escape" }, { "pad_start", "pad_b" }, { "pause", "enter" } } do
    taps(game, keys[1])
    game:step(3)
    assert(game:eval("world.paused"))
    taps(game, keys[2])
    assert(not game:eval("world.paused"))
  end
  taps(game, "escape", "down", "x", "enter")
  click(game, 640, 180)
  assert_equal({ chosen(game), game:eval("world.paused") }, { "Quit", true })

  game:touch_screen(390, 844)
  game:step()
  finger_tap(game, game:control("pause"):unpack())
  assert(not game:eval("world.paused"))
end)

test("on an upright phone a menu's items are a finger high", function()
  local game = play(MENU)
  game:touch_screen(390, 844)
  game:step(2)
  local finger = game:eval("input.finger_size")
  for _, y in ipairs { -0.49, 0.49, 0.7, 1.65 } do
    finger_tap(game, 640, 360 + y * finger)
  end
  assert_equal(chosen(game), "B B C C")
end)

test("a long menu scrolls with the focus, the wheel and a drag", function()
  local game = play("log[#log + 1] = ui.menu(items)", "items = {} for i = 1, 60 do items[i] = i end")
  taps(game, "up")
  click(game, 640, 685)
  game:wheel(1000)
  game:step()
  click(game, 640, 35)
  assert_equal(chosen(game), "60 1")

  -- It has shrunk to 0.7, so ten items are 448 pixels.
  game:touch(1, 640, 648)
  game:step()
  game:touch(1, 640, 200)
  game:step()
  game:lift(1)
  game:step()
  finger_tap(game, 640, 35)
  assert_equal(chosen(game), "11")
end)

test("a button without the focus leaves keys to the game, and hovered tells of the pointer", function()
  local game = play(
    [[local corner = { pos = vec(0, 0), pivot = vec(0, 0), focus = false }
      if ui.button("Map", corner) then log[#log + 1] = "Map" end]],
    [[function scene.update()
        if input.pressed("mouse1") and not ui.hovered() then log[#log + 1] = "shot" end
      end]]
  )
  taps(game, "space", "enter")
  click(game, 20, 20)
  click(game, 500, 500)
  assert_equal(chosen(game), "Map shot")
end)

test("a style applies to all, or to one container, and an edit to it shows at once", function()
  local game =
    play('ui.menu { "A", "B", "C", style = { widget = "#0000ff" } }', 'ui.style.accent = "#ff0000"')
  assert_equal({ game:pixel(500, 296) }, { 255, 0, 0 })
  assert_equal({ game:pixel(500, 360) }, { 0, 0, 255 })
  taps(game, "down")
  game:edit("main.lua", "#ff0000", "#00ff00")
  game:step()
  assert_equal({ game:pixel(500, 360) }, { 0, 255, 0 })
end)

test("the focus rewinds, and a reload of unchanged code says nothing", function()
  local game = play(MENU)
  taps(game, "down", "down")
  game:rewind(1)
  game:write()
  assert_equal(game:notes(), {})
  taps(game, "enter")
  assert_equal(chosen(game), "B")
end)

test("a scene's own module wins, and package.path does not hide the library", function()
  assert_equal(play("", "", { ["orrery/ui.lua"] = "return 7" }):eval("ui"), 7)
  assert(
    launch { files = { ["main.lua"] = 'package.path = "lib/?.lua" ui = require "orrery.ui"' } }:eval(
      "ui.menu ~= nil"
    )
  )
end)

test("a require of its short name is pointed to the library", function()
  assert_error(
    function() launch { files = { ["main.lua"] = 'require "ui"' } } end,
    "did you mean 'orrery.ui'?"
  )
end)

test("a scene that catches that error gets no hint, which would change its state", function()
  local game = launch { files = { ["main.lua"] = '_, caught = pcall(require, "ui")' } }
  assert_equal(game:eval("caught:find('orrery')"), nil)
end)

test("the library has what its annotations say", function()
  local root = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$") .. "../../../"
  local file <close> = assert(io.open(root .. "scripts/api/ui.lua"))
  local documented, style = { style = true }, {}
  for _, item in ipairs(dofile(root .. "scripts/dev/annotations.lua").read(file:read("a")).items) do
    if item.owner == "ui" then documented[item.name] = true end
    for _, field in ipairs(item.name == "UiStyle" and item.fields or {}) do
      style[field.name] = true
    end
  end
  local game = play("", "function names(t, set) for name in pairs(t) do set[name] = true end return set end")
  assert_equal(game:eval("names(ui, {})"), documented)
  assert_equal(game:eval("names(ui.style, { font = true, scale = true })"), style)
end)

test("a bad argument is blamed on the scene's line", function()
  for code, problem in pairs {
    ['ui.menu "A"'] = "the menu must be a table",
    ["ui.menu { {} }"] = "an item must be text, not a table",
    ['ui.menu { "A", titel = "T" }'] = "there is no option 'titel'; choose from title, modal, pos",
    ['ui.button("A", print)'] = "takes no callback",
    ["ui.button()"] = "the label must be text, not nil",
    ['ui.button("A", { pos = 5 })'] = "pos must be a vec",
    ['ui.slider("A", nil)'] = "the value must be a number",
    ['ui.slider("A", 1, 2, 2)'] = "below its greatest",
    ['ui.field("A", "\\xFF")'] = "must be UTF-8 text",
    ["ui.panel { title = 'T' }"] = "must be a function",
    ['ui.style.acent = "red" ui.button "A"'] = "a style has no 'acent'",
    ['ui.button("A", { style = { text = "rde" } })'] = "must be a colour",
    ['ui.button("A", { style = { font = "gone.ttf" } })'] = "gone.ttf",
  } do
    local message = assert_error(function() play(code) end, problem)
    assert(message:find("^main.lua:2:"), message)
  end
end)
