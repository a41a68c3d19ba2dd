local examples = require "examples"

-- A gallery that keeps the path that it would have switched to.
local function watched_gallery()
  local game = examples.launch("gallery")
  game:eval("function scene.switch(path) picked = path end")
  return game
end

test("the gallery has a card for every example, and a click on it picks that example", function()
  local game, picked = watched_gallery(), {}
  for card = 1, game:eval("#EXAMPLES") do
    examples.click(game, game:eval(("(corner(%d) + vec(WIDTH, HEIGHT) / 2):unpack()"):format(card)))
    picked[card] = game:eval("picked"):match("^(.*)%.lua$")
  end
  table.sort(picked)
  assert_equal(picked, examples.names())
end)

test("a click between the cards picks nothing", function()
  local game = watched_gallery()
  examples.click(game, 640, 276)
  assert_equal(game:eval("picked"), nil)
end)

test("keys and a pad move one card at a time, and wrap round", function()
  local game = watched_gallery()
  local moves = { { "right", 2 }, { "down", 8 }, { "pad_up", 2 }, { "pad_left", 1 }, { "left", 17 } }
  for _, move in ipairs(moves) do
    game:press(move[1])
    game:step(5)
    game:release(move[1])
    game:step()
    assert_equal(game:eval("chosen"), move[2], move[1])
  end
  game:tap("pad_a")
  game:step()
  assert_equal(game:eval("picked"), "penetration.lua")
end)

test("Enter starts the built-in example", function()
  local game = launch("gallery")
  game:tap("enter")
  game:step(3)
  assert(game:eval("world.count(Planet) > 0"))
end)

test("every example stands alone, says what it is, and has its own id", function()
  for _, name in ipairs(examples.names()) do
    local source = examples.source(name)
    assert(source:match("^%-%- [^\n]+\n") and source:match("\nscene%.config {%s+api = 2,%s+title = "), name)
    assert(source:find('id = "' .. name .. '"', 1, true), name)
    local files = examples.files(name)
    files["main.lua"] = source
    launch({ files = files }):step(2)
  end
end)
