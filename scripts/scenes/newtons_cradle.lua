-- Newton's cradle: as many balls swing out as swung in.
scene.config { api = 2, title = "Newton's cradle", id = "newtons_cradle", background = "#0d1020" }
world.gravity = vec(0, tweak(1800, 200, 4000))

local COUNT, RADIUS, LENGTH, TOP = 5, 42, 340, 130
local CLACK = audio.synth { wave = "triangle", frequency = 2100, sustain = 0, decay = 0.04, punch = 1 }

local Ball = kind { radius = RADIUS, bounce = tweak(1, 0, 1), friction = 0, upright = true, draggable = true }

-- Holds the first few balls out to the side, and stills the rest.
local function lift(count)
  for i, ball in ipairs(world.bodies(Ball)) do
    ball:teleport(ball.pivot + vec(0, LENGTH):rotated(i <= count and 0.75 or 0))
    ball.vel = vec(0, 0)
  end
end

function scene.init()
  for i = 1, COUNT do
    local pivot = vec(640 + (2 * i - COUNT - 1) * RADIUS, TOP)
    local ball = Ball { pos = pivot + vec(0, LENGTH), pivot = pivot }
    world.rod { a = pivot, b = ball, color = "#6c7699", z = -1 }
  end
  lift(1)
end

function scene.update()
  for count = 1, COUNT - 1 do
    if input.pressed(tostring(count)) then lift(count) end
  end
end

function Ball:hit(other, contact)
  if self.id < other.id and contact.speed > 20 then audio.play(CLACK, { volume = contact.speed / 2500 }) end
end

-- Steel, which glows with its speed.
function Ball:draw()
  local heat = math.min(self.vel:length() / 500, 1)
  local metal = color.mix("#9fb0d9", "#ffb454", heat)
  draw.glow(0, 0, RADIUS * 2.2, color.fade("#ff9a3c", heat * 0.4))
  for i = 0, 30 do
    local tint = color.mix(color.mix("#1c2240", metal, 0.2 + i / 24), "white", (i - 18) / 13)
    draw.circle(-0.4 * i, -0.55 * i, RADIUS * (1 - i / 34), tint)
  end
end

function scene.backdrop()
  local half = COUNT * RADIUS + 60
  draw.glow(640, 380, 480, "#2a356e70")
  draw.rect(640 - half, TOP - 6, 2 * half, 520, "#39426b", { radius = 36, outline = 12 })
  draw.rect(580 - half, 600, 2 * half + 120, 46, "#232949", { radius = 12 })
  for _, ball in ipairs(world.bodies(Ball)) do
    draw.circle(ball.pivot, 5, "#c5cdea")
  end
end

function scene.hud()
  local help = "Drag: lift a ball   ·   1, 2, 3, 4: swing that many"
  draw.text(help, 640, 688, { size = 15, color = "#8b94b3", align = "center" })
end
