local kit = ...
local test, equal = kit.test, kit.equal

local function open(line)
  local window = kit.open("scene.config { width = 800, height = 600 }\n" .. line)
  window:key("f10")
  window:run()
  return window
end

local function written() return kit.read("main.lua"):match("\n(.*)") end

local function drag(window, x, y, to_x, to_y)
  window:move(x, y)
  window:down("mouse1")
  window:move(to_x, to_y)
  window:up("mouse1")
  window:run(2)
end

test("a switch flips its boolean", function()
  local window = open("local FLIES = tweak(false) -- false")
  window:click("false")
  equal(written(), "local FLIES = tweak(true) -- false")
  equal(window:eval("FLIES"), "true")
  window:click("true")
  equal(written(), "local FLIES = tweak(false) -- false")
end)

test("a picker writes a colour in the form that it had", function()
  -- Each starts as red. The strip, from the top, and the place along it.
  local cases = {
    { "'red'", 1, 1 / 3, "'#00ff00'" },
    { '"#f00"', 4, 0.2, '"#ff000033"' },
    { "color.rgb(1, 0, 0)", 2, 0.75, "color.rgb(1, 0.25, 0.25)" },
    { "color.hsv(0, 1, 1, 0.5)", 3, 0.5, "color.hsv(0, 1, 0.5, 0.5)" },
  }
  for _, case in ipairs(cases) do
    local window = open(("local TINT = tweak(%s)"):format(case[1]))
    window:click("#ff0000")
    local name = window:find("TINT")
    local y = name.y + 4 + 18 * case[2]
    drag(window, name.x + 100, y, name.x + 6 + 236 * case[3], y)
    equal(written(), ("local TINT = tweak(%s)"):format(case[4]))
  end
end)

test("a vec is dragged in the scene, even from out of sight, or typed", function()
  local window = open("local HOME = tweak(vec(200, --[[y]] 300.0))")
  local x, y = window:to_window(200, 300)
  drag(window, x, y, window:to_window(150, 420))
  equal(written(), "local HOME = tweak(vec(150, --[[y]] 420.0))")
  equal(window:eval("HOME.x, HOME.y"), "150.0, 420.0")

  window:click("150, 420")
  window:enter("1, 2) os.exit(")
  window:expect("Type two numbers")
  window:key("ctrl+a")
  window:enter("400,-900")
  equal(written(), "local HOME = tweak(vec(400, -900))")

  window:run()
  x, y = window:to_window(400, 0)
  drag(window, x, y + 9, x, select(2, window:to_window(400, 100)) + 9)
  equal(written(), "local HOME = tweak(vec(400, -800))")
end)

test("a value that is computed gets no control", function()
  local window = open("local N = 1 local A, B = tweak(vec(N, 2)), tweak(vec(1, 2) * 2)\nC = tweak(N > 0)")
  equal(select(2, window:screen():gsub("must be a plain literal", "")), 3)
end)
