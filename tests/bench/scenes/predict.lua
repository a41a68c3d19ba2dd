-- orrery tests/bench/scenes/predict.lua --headless --threads 1 --ticks N -- WORKLOAD [HITS]
--
-- Each tick predicts 5 seconds ahead among 20 bodies, so a run's CPU time over N is that of one prediction.
-- "gas" never sleeps, "table" is a break at billiards, and "tower" is a shot that topples shapes.
scene.config { api = 2 }

local Shot = kind { radius = 15, mass = 3000 }
local WORKLOADS = {}

function WORKLOADS.gas()
  for i = 1, 19 do
    local vel = random.direction() * 300
    world.circle { x = 60 * i, y = 100, radius = 15, bounce = 1, friction = 0, vel = vel }
  end
  return { x = 200, y = 520, vx = 1200, vy = -400, bounce = 1, friction = 0 }
end

function WORKLOADS.table()
  local Ball = kind { radius = 15, bounce = 0.93, friction = 0, damping = 1, upright = true }
  for i = 0, 18 do
    Ball { x = 850 + i // 4 * 28, y = 310 + i % 4 * 31 + i // 4 % 2 * 15 }
  end
  return { x = 200, y = 360, vx = 2000, bounce = 0.93, friction = 0, damping = 1 }
end

function WORKLOADS.tower()
  world.gravity = vec(0, 900)
  local Wood = kind { bounce = 0, friction = 0.7 }
  for floor = 0, 3 do
    local y = 720 - floor * 134
    Wood { shape = geom.box(24, 110), x = 880, y = y - 55 }
    Wood { shape = geom.box(24, 110), x = 1020, y = y - 55 }
    Wood { shape = geom.box(190, 24), x = 950, y = y - 122 }
    world.circle { radius = 20, x = 950, y = y - 20 }
    if floor > 0 then world.circle { radius = 20, x = 1050 + 50 * floor, y = 700 } end
  end
  return { x = 200, y = 520, vx = 1200, vy = -400 }
end

local shot

function scene.init()
  world.bounds()
  shot = WORKLOADS[scene.args[1] or "gas"]()
end

function scene.update() world.predict(Shot, 5, shot, { hits = tonumber(scene.args[2]) }) end
