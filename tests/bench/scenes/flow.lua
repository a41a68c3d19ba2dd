-- A crowd on a flow field of 128 by 128 cells, whose goal moves and which is rebuilt each tick.
--   orrery tests/bench/scenes/flow.lua --headless --ticks 600 --stats -- [COUNT] [RESPONSE]
scene.config { api = 2 }

local SIDE, TILE, RADIUS = 128, 32, 10
local Walker = kind { radius = RADIUS, response = scene.args[2] or "push" }
local flow

function scene.init()
  local rows = { tile = TILE, legend = { ["#"] = "solid" } }
  for row = 1, SIDE do
    local cells = {}
    for column = 1, SIDE do
      local is_rock = random.noise(column / 4, row / 4) > 0.3 and math.abs(row - SIDE / 2) > 2
      cells[column] = is_rock and "#" or " "
    end
    rows[row] = table.concat(cells)
  end
  world.map(rows)

  local function anywhere() return random.in_rect(0, 0, SIDE * TILE, SIDE * TILE) end
  for _ = 1, tonumber(scene.args[1]) or 2000 do
    Walker { pos = world.find_space(RADIUS, anywhere) }
  end
end

function scene.update()
  -- It changes row on each tick, since a goal that stays in its cell keeps its field.
  local goal = vec(0.5 + 0.4 * math.sin(scene.time), 0.5) * SIDE * TILE - vec(0, scene.tick % 2 * TILE)
  flow = world.flow(goal, { radius = RADIUS })
end

function Walker:update() self.vel = flow:direction(self.pos) * 100 end
