scene.config { api = 2, title = "Jump", width = 320, height = 180, background = "#102030" }
world.gravity = vec(0, 1000)

local JUMP = tweak(200, 100, 400)
local GREETING = "hello"
local FLOOR = 160

local Player = kind { radius = 10, bounce = 0, color = "gold" }
local player
local jumps, top = 0, nil

function scene.layout() world.bounds(0, -400, 320, 400 + FLOOR + 10) end

function scene.init()
  player = Player { pos = vec(160 + random.range(-50, 50), FLOOR) }
  print("started, best " .. (storage.load "best" or 0))
end

function scene.update()
  if input.pressed "space" and not top then
    player.vy, top, jumps = -JUMP, player.y, jumps + 1
    storage.save("best", jumps)
  elseif top and player.vy > 0 then
    print(("jump %d rose %.0f"):format(jumps, top - player.y))
    top = nil
  end
  if input.pressed "g" then print(GREETING .. " after " .. jumps .. " jumps") end
end
