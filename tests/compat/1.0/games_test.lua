-- The released examples, played. Each uses much of the engine at once.
local group = require("compat.suite").group()

-- Each move holds a key, with the mouse at a point, for some ticks.
local function played(name, moves)
  group:recording(name, {
    main = ("examples/%s.lua"):format(name),
    play = function(game)
      for number, move in ipairs(moves) do
        local key, ticks, x, y = table.unpack(move)
        game:mouse(x or 640, y or 360)
        game:press(key)
        game:step(ticks)
        game:release(key)
        game:step(move.wait or 1)
        if number == 2 then game:write(name .. ".lua", "EDITED = true\n" .. game:read(name .. ".lua")) end
      end
    end,
  })
end

played("billiards", { { "space", 60, 900, 362, wait = 420 }, { "space", 40, 300, 200, wait = 120 } })
played("platformer", { { "right", 50 }, { "space", 25 }, { "right", 60 }, { "space", 10 }, { "left", 90 } })
played("serpent", { { "up", 60 }, { "mouse1", 60, 1000, 500 }, { "space", 90 }, { "left", 60 } })
played("solar_system", { { "mouse1", 5, 300, 200, wait = 40 }, { "d", 1, wait = 40 } })

local drops = {}
for i = 1, 16 do
  drops[i] = { "mouse1", 1, 560 + i * 53 % 160, 100, wait = 40 }
end
played("merge", drops)
