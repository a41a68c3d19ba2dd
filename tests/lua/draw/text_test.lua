local kit = require "kit"
local BLOCKS = { ["block.ttf"] = kit.font(0.5) }

local function measure(text, options)
  local code = ("draw.measure(%q, { font = 'block.ttf', size = 20, %s })"):format(text, options or "")
  return { kit.scene("", BLOCKS):eval(code) }
end

test("text is measured by the font's own metrics", function()
  assert_near(measure("AAA"), { 30, 20 })
  assert_near(measure(""), { 0, 20 })
  assert_near(measure("A\r\nAAAA\nA", "line_height = 1.5"), { 40, 80 })
end)

test("text wraps at spaces, and inside a word that is too long", function()
  assert_near(measure("AAA AAAA", "width = 55"), { 40, 40 })
  assert_near(measure("AAAAAAA", "width = 35"), { 30, 60 })
  assert_near(measure("AAA", "width = 1"), { 10, 60 })
end)

test("text lies where it is aligned, and is as large as measured", function()
  for align, x in pairs { left = 65, center = 50, right = 35 } do
    for valign, y in pairs { top = 70, middle = 50, bottom = 30 } do
      local code = "draw.text('AAA\\nAAA', 50, 50, { font = 'block.ttf', align = %q, valign = %q })"
      local area, center = kit.ink(kit.drawing(code:format(align, valign), BLOCKS))
      assert_near(area, 30 * 40, 6)
      assert_near(center, vec(x, y), 0.1)
    end
  end
end)

test("text turns and scales with the pen", function()
  local code = "draw.push(50, 50, 0.7, 1.5) draw.text('A', 0, 0, { font = 'block.ttf' })"
  local area, center = kit.ink(kit.drawing(code, BLOCKS))
  assert_near(area, 15 * 30, 4)
  assert_near(center, vec(50, 50) + vec(7.5, 15):rotated(0.7), 0.2)
end)

test("what a font lacks comes from the default font", function()
  local own = kit.scene("", BLOCKS):eval("draw.measure('é', { font = 'block.ttf' })")
  assert_near(own, (kit.scene(""):eval("draw.measure('é')")))
end)

test("invalid UTF-8 is drawn as the replacement glyph", function()
  local expected = { kit.ink(kit.drawing [[draw.text("a\u{FFFD}b", 10, 10)]]) }
  assert(expected[1] > kit.ink(kit.drawing [[draw.text("ab", 10, 10)]]) + 50)
  assert_equal({ kit.ink(kit.drawing [[draw.text("a\xFFb", 10, 10)]]) }, expected)
end)

test("a new font appears, and a half-written one leaves the old", function()
  local game = kit.drawing("draw.text('A', 0, 0, { font = 'block.ttf' })", BLOCKS)
  local wider = kit.font(1)
  game:write("block.ttf", wider:sub(1, -20))
  kit.has_note(game, "block.ttf is not a TrueType or OpenType font, or is damaged")
  game:step()
  assert_near(kit.ink(game), 200, 2)
  game:write("block.ttf", wider)
  game:step()
  assert_near(kit.ink(game), 400, 2)
  game:rewind(2)
  assert_near(kit.ink(game), 200, 2)
end)

test(
  "bad text options are errors",
  function()
    kit.refuses({
      { "draw.text('a', 0, 0, { font = 'gone.ttf' })", "gone.ttf" },
      { "draw.text('a', 0, 0, { font = 'notes.ttf' })", "notes.ttf is not a TrueType" },
      { "draw.text('a', 0, 0, { colour = 'red' })", "did you mean 'color'" },
      { "draw.text('a', 0, 0, { valign = 'center' })", "top, middle, bottom" },
      { "draw.measure(('a'):rep(2e6))", "limited to 1 MB" },
    }, { ["notes.ttf"] = "not a font at all" })
  end
)
