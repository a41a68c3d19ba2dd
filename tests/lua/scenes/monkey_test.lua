-- No input and no save breaks an example.
local examples = require "examples"

local BUTTONS = { "mouse1", "mouse1", "mouse2", "space", "space", "left", "right", "up", "d", "g", "1" }
local CROWDED = { galaxy = true, swarm = true }

local function mash(game, turns)
  for _ = 1, turns do
    local action = math.random(3) == 1 and game.release or game.press
    action(game, BUTTONS[math.random(#BUTTONS)])
    game:release(BUTTONS[math.random(#BUTTONS)])
    -- Often the very middle, where the suns are, and sometimes off the screen.
    local reach = math.random(0, 3) * 300
    game:mouse(640 + math.random(-reach, reach), 360 + math.random(-reach, reach))
    game:step(math.random(8))
  end
end

for _, name in ipairs(examples.names()) do
  test(name .. " takes random input, and a save in the middle changes nothing", function()
    math.randomseed(1)
    local game, turns = examples.launch(name), CROWDED[name] and 3 or 50
    mash(game, turns)
    local count = game:eval("world.count()")
    game:edit(name .. ".lua", "\n", "\n-- A comment.\n")
    assert_equal(game:notes(), {})
    assert_equal(game:eval("world.count()"), count)
    mash(game, turns)
  end)
end
