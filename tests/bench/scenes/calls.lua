-- One call, or one tween, for each body of a crowd whose density is the same at any size.
--
--     orrery tests/bench/scenes/calls.lua --headless --ticks 100 --stats -- within|nearest|tween 10000
local mode, count = scene.args[1], tonumber(scene.args[2])
local Dot = kind { radius = 4, solid = false }
local dots = {}

local CALLS = {
  within = function(dot) world.within(dot.x, dot.y, 30) end, -- It finds about ten.
  nearest = function(dot) world.nearest(dot.x + 9, dot.y) end,
}

function scene.init()
  local side = math.sqrt(count) * 20
  for i = 1, count do
    dots[i] = Dot { pos = random.in_rect(0, 0, side, side), vel = random.direction() * 20 }
    if mode == "tween" then timer.tween(dots[i], 1000, { x = 5 }) end
  end
end

function scene.update()
  local call = CALLS[mode]
  for i = 1, call and count or 0 do
    call(dots[i])
  end
end
