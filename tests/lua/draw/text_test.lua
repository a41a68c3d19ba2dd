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

-- In this font every character is a block 10 pixels wide.
local function map_every_character(tables)
  tables[1][2] = string.pack(">I2I2I2I2I4I2I2I4I4I4I4I4I4", 0, 1, 3, 10, 12, 13, 0, 28, 0, 1, 32, 0x10FFFF, 1)
end

-- The length of each line, when the text is wrapped to that many characters.
local function wrapped(text, characters)
  local code = "draw.text(%q, 0, 0, { font = 'all.ttf', size = 20, width = %d })"
  local files = { ["all.ttf"] = kit.font(0.5, map_every_character) }
  local game, lengths = kit.drawing(code:format(text, 10 * characters + 1), files), {}
  for line = 1, 5 do
    for place = 1, 10 do
      if game:pixel(10 * place - 5, 20 * line - 10) > 128 then lengths[line] = place end
    end
  end
  game:close()
  return lengths
end

test("lines break where Unicode's rules allow", function()
  local cases = {
    { "星星星星。", 4, { 3, 2 } },
    { "a 星星星星星星", 4, { 4, 4 } },
    { "星星星「星」", 4, { 3, 3 } },
    { "カカカカッカ", 4, { 3, 3 } },
    { "abc\u{200B}defg", 5, { 3, 4 } },
    { "well-known", 8, { 5, 5 } },
    { "a bc -12", 6, { 4, 3 } },
    { "one—two", 5, { 4, 3 } },
    { "and/or", 5, { 4, 2 } },
    { "a 1,000.5", 8, { 1, 7 } },
    { "a bc\u{A0}de", 6, { 1, 5 } },
    { "a b-\u{2060}cd", 5, { 1, 4 } },
    { "a oui !", 5, { 1, 5 } },
    { "a (bc) d", 5, { 1, 4, 1 } },
    { "a\u{2028}bc", 9, { 1, 2 } },
  }
  for _, case in ipairs(cases) do
    assert_equal(wrapped(case[1], case[2]), case[3], case[1])
  end
end)

test("a soft hyphen shows only where a line breaks at it, and must fit there", function()
  assert_equal(wrapped("ab\u{AD}cd\u{AD}ef", 6), { 6 })
  assert_equal(wrapped("ab\u{AD}cd\u{AD}ef", 5), { 5, 2 })
  assert_equal(wrapped("ab\u{AD}cd\u{AD}ef", 4), { 3, 4 })
end)

test(
  "invisible characters take no room",
  function() assert_near(measure("\u{FEFF}A\u{AD}A\u{200B}\u{200D}A\u{FE0F}\u{2060}"), { 30, 20 }) end
)

test("a colour font is refused by name, unless it has plain outlines too", function()
  local function in_colour(tag, has_outlines)
    local font = kit.font(0.5, function(tables)
      table.insert(tables, 1, { tag, ("\0"):rep(16) })
      if not has_outlines then tables[7][2] = ("\0"):rep(6) end
    end)
    return { ["emoji.ttf"] = font }
  end
  local code = "draw.text('A', 0, 0, { font = 'emoji.ttf' })"
  for _, tag in ipairs { "CBDT", "COLR", "SVG " } do
    kit.refuses({ { code, "emoji.ttf is a colour font" } }, in_colour(tag, false))
  end
  assert_near(kit.ink(kit.drawing(code, in_colour("COLR", true))), 200, 2)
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
