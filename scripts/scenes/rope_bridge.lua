-- A bridge of logs and ropes, and a soft blob made of springs. Pull the blob about, or cut the bridge.
scene.config { api = 2, title = "Rope bridge", id = "rope_bridge", background = "#141a38" }
world.gravity = vec(0, tweak(900, 0, 2500))

local LEFT, RIGHT, DECK, LOGS = 240, 1040, 400, 36
local SLACK = tweak(1.02, 1, 1.2)
local FIRMNESS = tweak(2.6, 1, 10)
local PULL = tweak(2000, 0, 4000)
local JELLY = "#5fe0a8"

local Log = kind { radius = 11, mass = 500, bounce = 0, friction = 0.9, damping = 0.4, upright = true }
local Skin = kind { radius = 9, mass = 150, bounce = 0, friction = 0.9, upright = true, visible = false }
local Blob = kind { radius = 34, mass = 600, upright = true }
local Rock = kind { color = "#9aa6c9", bounce = 0.2, draggable = true, lifetime = 40 }

local blob

function scene.layout()
  world.box { -100, DECK, LEFT + 90, 500, radius = 10, color = "#0b0e20" }
  world.box { RIGHT + 10, DECK, 400, 500, radius = 10, color = "#0b0e20" }
  world.bounds(0, -1000, scene.width, 3000)
  local step = (RIGHT - LEFT) / (LOGS + 1)
  ---@type Vec|Body
  local last = vec(LEFT, DECK)
  for i = 1, LOGS + 1 do
    local link = i <= LOGS and Log { x = LEFT + i * step, y = DECK } or vec(RIGHT, DECK)
    world.rope { a = last, b = link, length = step * SLACK, color = "#e8c9a0", z = 1 }
    last = link
  end
  blob = Blob { x = 440, y = 130 }
end

-- A ring of small bodies, each sprung to the middle and to its neighbours.
function Blob:init()
  local count = 20
  self.skin = {}
  for i = 1, count do
    self.skin[i] = Skin { pos = self.pos + vec.polar(i / count * 2 * math.pi, 62) }
  end
  for i, point in ipairs(self.skin) do
    world.spring { a = point, b = self, hertz = FIRMNESS, collide = true, visible = false }
    world.spring { a = point, b = self.skin[(i + 1) % count + 1], hertz = 3 * FIRMNESS, visible = false }
    world.rod { a = point, b = self.skin[i % count + 1], visible = false }
  end
end

function scene.update()
  if input.pressed("space") then
    Rock { x = random.range(LEFT, RIGHT), y = -40, radius = random.range(16, 34) }
  end
  local log = input.pressed("mouse2") and world.at(input.mouse, Log)
  if log then
    particles.burst(log.pos, "dust")
    audio.play("hit")
    log:remove()
  end
  if input.pressed("r") or blob.y > 1500 then scene.restart() end
end

function Blob:update()
  local towards_mouse = ((input.mouse - self.pos) / 80 - self.vel / 500):limited(1)
  local pull = (input.down("mouse1") and not world.dragged and towards_mouse or input.move()) * PULL
  self:force(pull * self.mass)
  for _, point in ipairs(self.skin) do
    point:force(pull * point.mass)
  end
end

function Blob:draw()
  local outline = {}
  for i, point in ipairs(self.skin) do
    -- Cutting each corner off rounds the outline.
    local following = self.skin[i % #self.skin + 1]
    outline[2 * i - 1] = point.pos:lerp(following.pos, 0.25) - self.pos
    outline[2 * i] = point.pos:lerp(following.pos, 0.75) - self.pos
  end
  draw.polygon(outline, JELLY)
  draw.polygon(outline, JELLY, { outline = 2 * Skin.radius })
  for side = -1, 1, 2 do
    draw.circle(side * 19, -12, 13, "white")
    draw.circle(vec(side * 19, -12) + (input.mouse - self.pos):limited(5), 6.5, "#141a38")
  end
  draw.arc(0, 8, 14, 0.5, math.pi - 0.5, "#141a38", 3.5)
end

function Log:draw()
  draw.circle(0, 0, self.radius, "#a8693f")
  draw.circle(0, 0, self.radius - 3, "#d99a62")
end

function scene.backdrop()
  draw.gradient(0, 0, 1280, 720, "#141a38", "#3f6f8f")
  draw.glow(980, 150, 170, "#cfe3ff40")
  draw.circle(980, 150, 46, "#eef3ff")
  draw.polygon({ 0, 720, 0, 420, 330, 290, 560, 480, 790, 340, 1010, 470, 1280, 300, 1280, 720 }, "#28436b")
  draw.polygon({ 0, 720, 0, 500, 220, 450, 520, 630, 720, 550, 860, 620, 1280, 440, 1280, 720 }, "#1c2f54")
end

function scene.hud()
  local help =
    "Hold the mouse: pull the blob   ·   Space: drop a rock   ·   Right-click: cut   ·   R: restart"
  draw.text(help, 640, 688, { size = 15, color = "#8b94b3", align = "center" })
end
