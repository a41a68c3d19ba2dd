-- Keyboard layouts, in a real window. Keys are sent as X's key codes, which are positions.
local shell = require "shell"
local window = require "window"

local SCENE = [[
local ui = require "orrery.ui"
scene.config { width = 560, height = 420, background = "red" }
local name, mouse = "", input.mouse
function scene.update()
  if input.mouse ~= mouse then print("moved") end
  mouse = input.mouse
  if input.pressed("w") then print("the key of W") end
end
function scene.hud()
  ui.panel({}, function()
    local is_done
    name, is_done = ui.field("Name", name)
    if is_done then
      print("name: " .. name)
      name = ""
    end
  end)
end
]]

-- Each key's code, by what a US keyboard has on it.
local CODES = { ctrl = 37 }
for first, row in pairs { [24] = "qwertyuiop", [38] = "asdfghjkl;", [52] = "zxcvbnm,./" } do
  for i = 1, #row do
    CODES[row:sub(i, i)] = first + i - 1
  end
end

-- From xkeyboard-config: where each layout has A, C, V and X, and what it has on the keys of Q, W and E.
-- `idle` is a key whose US letter is elsewhere. Russian has no Latin letters, so it keeps the US positions.
local LAYOUTS = {
  { name = "us dvorak", a = "a", c = "i", v = ".", x = "b", idle = "v", qwe = "',." },
  { name = "fr", a = "q", c = "c", v = "v", x = "x", idle = "a", qwe = "aze" },
  { name = "fr bepo", a = "a", c = "h", v = "u", x = "c", idle = "v", qwe = "bép" },
  { name = "ru", a = "a", c = "c", v = "v", x = "x", idle = "q", qwe = "йцу" },
}

-- A program looks a key up when it gets to it, so it must first have caught up. Events come in order,
-- and it has once it has seen the mouse move.
local function set_layout(game, name)
  game.moves = (game.moves or 0) + 1
  local printed = #game.process:out()
  game:move(300 + 10 * game.moves, 150)
  shell.wait_until(function() return game.process:out():find("moved", printed, true) end, "the mouse")
  shell.run(("DISPLAY=%s setxkbmap %s"):format(game.display, name))
end

local function with_ctrl(game, ...)
  local chords = {}
  for i, key in ipairs { ... } do
    chords[i] = CODES.ctrl .. "+" .. CODES[key]
  end
  game:key(table.unpack(chords))
end

local function open(folder)
  local game = window.open(folder, { screen = "640x480" })
  game:expect_pixel(500, 3, 255, 0, 0)
  return game
end

test("Ctrl+A, C, V and X in the console go by letter, also after a change of layout", function()
  local folder <close> = shell.folder { ["main.lua"] = SCENE }
  local game <close> = open(folder)
  game:key("F2")
  for number, keys in ipairs(LAYOUTS) do
    set_layout(game, "us")
    game:type(("print(%d);"):format(number))

    -- Copied and pasted behind itself, then cut and pasted twice: four times in all.
    set_layout(game, keys.name)
    with_ctrl(game, keys.a, keys.c)
    game:key("End")
    with_ctrl(game, keys.v, keys.idle, keys.a, keys.x)
    game:key("End")
    with_ctrl(game, keys.v, keys.v)
    game:key("Home")
    set_layout(game, "us")
    game:type("print'<';")
    game:key("End")
    game:type("print'>'")
    game:key("Return")
    assert_equal(game.process:expect("<\n(.-)>\n"), (number .. "\n"):rep(4), keys.name)
  end
end)

test("a menu's field takes the layout's letters and no shortcuts, and the game's keys stay put", function()
  local folder <close> = shell.folder { ["main.lua"] = SCENE }
  local game <close> = open(folder)
  for _, keys in ipairs(LAYOUTS) do
    set_layout(game, keys.name)
    game:key(CODES.q, CODES.w, CODES.e)
    game.process:expect("the key of W")
    with_ctrl(game, keys.a, keys.c, keys.v, keys.x)
    game:key("Return")
    assert_equal(game.process:expect("name: (.-)\n"), keys.qwe)
  end
end)
