-- A Galton board: each bead goes left or right at every peg, and the heap comes out as a bell curve.
scene.config { api = 2, title = "Galton board", id = "galton_board", background = "#0d1020" }
world.gravity = vec(0, tweak(700, 100, 2000))

local BEADS, ROWS, GAP = 600, 12, 30
local BINS, BIN_TOP, FLOOR = 17, 410, 665
local LEFT = 640 - BINS * GAP / 2

local Peg = kind { radius = 4, fixed = true, bounce = 0, color = "#7a86b8" }
-- Drag makes a bead forget which way it went at the last peg.
local Bead = kind { radius = 3.5, bounce = tweak(0.5, 0, 1), friction = 0, damping = tweak(4, 0, 8) }

function scene.layout()
  for row = 1, ROWS do
    for column = 1 - row % 2, BINS - 1 do
      Peg { x = LEFT + (column + row % 2 / 2) * GAP, y = BIN_TOP - 10 - (ROWS - row) * GAP * 0.87 }
    end
  end
  for bin = 1, BINS - 1 do
    world.wall { vec(LEFT + bin * GAP, BIN_TOP), vec(LEFT + bin * GAP, FLOOR), color = "#39426b" }
  end
  local right = LEFT + BINS * GAP
  world.wall { vec(LEFT, 70), vec(LEFT, FLOOR), vec(right, FLOOR), vec(right, 70), radius = 2 }
end

local function pour()
  local count = world.count(Bead)
  local tint = color.hsv(0.5 + 0.6 * count / BEADS, 0.6, 1)
  if count < BEADS then Bead { x = 640 + random.range(-4, 4), y = 30, vy = 150, color = tint } end
end

function scene.init() timer.every(0.05, pour) end

function scene.update()
  world.time_scale = input.down("space") and 3 or 1
  if input.pressed("r") then scene.restart() end
end

-- The normal curve with the same area and spread as the beads that have landed.
function scene.draw()
  local count, squares = 0, 0
  for _, bead in ipairs(world.bodies(Bead)) do
    if bead.y > BIN_TOP then
      count, squares = count + 1, squares + (bead.x - 640) ^ 2
    end
  end
  if count < 20 then return end
  local variance, area, curve = squares / count, count * math.pi * Bead.radius ^ 2 / 0.8, {}
  for x = LEFT, LEFT + BINS * GAP, 5 do
    local density = math.exp(-(x - 640) ^ 2 / (2 * variance)) / math.sqrt(2 * math.pi * variance)
    curve[#curve + 1] = vec(x, FLOOR - area * density)
  end
  draw.path(curve, "#fff1e0", 2)
end

function scene.hud()
  draw.text(world.count(Bead) .. " beads", 32, 24, { size = 28 })
  local help = "Hold Space: faster   ·   R: restart"
  draw.text(help, 640, 688, { size = 15, color = "#8b94b3", align = "center" })
end
