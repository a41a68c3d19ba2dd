-- Roll, jump and swing to the flag. Gems and a quick time make the score.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Platformer",
  id = "platformer",
  background = "#1b1740",
  touch = { stick = true, pause = true, "jump" },
}
world.gravity = vec(0, tweak(1900, 500, 4000))
input.bind("jump", "space", "up", "w", "pad_a")
input.bind("restart", "r", "pad_back")

local RUN_SPEED = tweak(400, 100, 900)
local GRIP, AIR_GRIP = tweak(2600, 200, 6000), tweak(1500, 0, 6000)
local JUMP_SPEED = tweak(780, 300, 1400)
local JUMP_CUT = tweak(2.6, 1, 6) -- Gravity is this much stronger once the key is let go.
local COYOTE = tweak(0.1, 0, 0.3) -- A jump still works this long after leaving a ledge,
local BUFFER = tweak(0.12, 0, 0.3) -- and this long before landing.
local EARTH, GRASS, GOLD, ROPE = "#191536", "#5fe0a8", "#ffd166", "#e8c9a0"

local Player = kind { radius = 18, bounce = 0, friction = 0, z = 2, airborne = 1, since_jump = 1, squash = 0 }
local Gem = kind { radius = 14, fixed = true, sensor = true }
local Flag = kind { radius = 80, fixed = true, sensor = true }
local Bumper = kind { radius = 34, fixed = true, color = "#ff8fc7", glow = 0.4 }
local Island = kind { fixed = true, solid = false, z = 1 }
local Knot = kind { radius = 42, sensor = true, upright = true }

local player, score
local checkpoint, gems, clock = vec(200, 500), 0, 0

-- Grass runs through the given points, on top of a cliff.
local function island(...)
  local top, outline = { ... }, { ... }
  table.insert(outline, 1, vec(top[1].x, 1400))
  table.insert(outline, vec(top[#top].x, 1400))
  world.wall(outline).visible = false
  Island { top = top, outline = outline }
end

local function lift(from, to, seconds)
  local box = world.box { from.x - 75, from.y - 4, 150, 8, radius = 5, one_way = true, color = "#7f9cff" }
  timer.every(0, function()
    local goal = from:lerp(to, 0.5 - 0.5 * math.cos(scene.time / seconds * 2 * math.pi))
    box.vel = (goal - box.pos) * 20
  end)
end

local function swing(anchor, length)
  local knot = Knot { pos = anchor + vec.polar(2.1, length) }
  knot.rope = world.rope { a = anchor, b = knot, color = ROPE }
  world.circle { pos = anchor, radius = 8, color = ROPE, fixed = true, solid = false }
end

local function arch(x, y, width, height)
  for i = -1, 1 do
    Gem { x = x + i * width / 2, y = y - height * (1 - i * i) }
  end
end

function scene.layout()
  island(vec(-900, 220), vec(-100, 220))
  island(vec(-100, 560), vec(420, 560), vec(600, 500), vec(800, 500))
  island(vec(980, 500), vec(1200, 500), vec(1200, 400), vec(1460, 400))
  lift(vec(1580, 420), vec(1960, 420), 5)
  island(vec(2080, 400), vec(2460, 400))
  swing(vec(2760, 40), 300)
  island(vec(3060, 440), vec(3260, 440), vec(3480, 560), vec(3860, 560))
  Bumper { x = 3740, y = 560 }
  island(vec(3860, 240), vec(4200, 240))
  lift(vec(4340, 460), vec(4340, 220), 4)
  island(vec(4500, 160), vec(4800, 160))
  swing(vec(5100, -200), 300)
  swing(vec(5600, -140), 300)
  island(vec(5880, 280), vec(7400, 280))
  arch(890, 420, 150, 50)
  arch(1770, 310, 240, 40)
  arch(2760, 320, 200, -30)
  arch(3740, 200, 110, 70)
  arch(5360, 20, 130, 30)
  Flag { x = 2200, y = 400 }
  Flag { x = 4600, y = 160 }
  Flag { x = 6250, y = 280, goal = true }
end

function scene.init() player = Player { pos = checkpoint } end

function scene.update(dt)
  if world.paused then return end
  if input.pressed("restart") then scene.restart() end
  if not score then clock = clock + dt end
  camera.pos = camera.pos:lerp(vec(player.x + 200, math.min(player.y - 60, 420)), 4 * dt)
end

function Player:let_go()
  local knot = self.knot:teleport(self.pos)
  knot.rope.b, knot.vel, knot.visible = knot, self.vel / 3, true
  knot:after(0.6, function() knot.solid = true end)
  self.knot = nil
end

function Player:jump()
  if self.knot then self:let_go() end
  self.vy, self.airborne, self.since_jump, self.squash = -JUMP_SPEED, 1, 1, -0.3
  audio.play("jump", { volume = 0.5 })
end

function Player:update(dt)
  local floor
  for _, contact in ipairs(self:contacts()) do
    if contact.other.is_wall and contact.normal.y < -0.6 then floor = contact.other end
  end
  self.airborne = (floor or self.knot) and 0 or self.airborne + dt
  self.since_jump = input.pressed("jump") and 0 or self.since_jump + dt

  -- Speed is measured against the floor, so a lift carries the ball.
  local steer, carried = score and 0 or input.move().x, floor and floor.vx or 0
  local grip = (self.knot and 500 * math.abs(steer) or floor and GRIP or AIR_GRIP) * dt
  if not floor and steer * self.vx > RUN_SPEED then grip = 0 end -- A fling off a rope keeps its speed.
  self.vx = self.vx + math.max(-grip, math.min(carried + steer * RUN_SPEED - self.vx, grip))
  self.spin = (self.vx - carried) / self.radius

  if self.since_jump <= BUFFER and self.airborne <= COYOTE then self:jump() end
  self.bounced = self.bounced and self.vy < 0
  local cut = self.vy < 0 and not (input.down("jump") or floor or self.knot or self.bounced)
  self.gravity_scale = cut and JUMP_CUT or 1
  self.squash = self.squash * (1 - 9 * dt)

  if self.y > 900 then
    self:teleport(checkpoint).vel = vec(0, 0)
    audio.play("hurt")
    camera.shake(10)
  end
end

function Player:hit(other, contact)
  if not other.is_wall or contact.speed < 300 or contact.normal.y > -0.6 then return end
  self.squash = math.min(contact.speed / 2500, 0.4)
  particles.burst(contact.point, "dust")
  audio.play("thud", { volume = self.squash })
end

function Knot:hit(other)
  if other ~= player or player.knot then return end
  player.knot, self.rope.b, self.visible, self.solid = self, player, false, false
  audio.play("whoosh")
end

function Bumper:hit(other)
  if other ~= player then return end
  player.vy, player.bounced, player.squash, self.glow = -1250, true, -0.4, 1.2
  timer.tween(self, 0.4, { glow = 0.4 })
  audio.play("bounce")
end

function Gem:hit(other)
  if other ~= player then return end
  gems = gems + 1
  particles.burst(self.pos, "sparks", { color = GOLD })
  audio.play("coin", { volume = 0.5, pitch = 1 + gems / 30 })
  self:remove()
end

function Flag:hit(other)
  if other ~= player or self.raised then return end
  self.raised, checkpoint = true, self.pos - vec(0, 40)
  particles.burst(self.pos - vec(0, 90), "confetti", { count = self.goal and 200 or 25 })
  audio.play(self.goal and "win" or "powerup")
  if not self.goal then return end
  score = 100 * gems + math.max(0, math.floor(3000 - 30 * clock))
  storage.save("best", math.max(score, storage.load("best") or 0))
end

function Player:draw()
  draw.rotate(-self.angle)
  draw.scale(1 + self.squash, 1 - self.squash)
  draw.circle(0, 0, self.radius, "#fff1e0")
  for turn = 0, 2 do
    draw.circle(vec.polar(self.angle + turn * 2.094, 10), 4.5, "#2f9bff")
  end
end

function Island:draw()
  draw.polygon(self.outline, EARTH)
  draw.path(self.top, GRASS, 6)
end

function Knot.draw() draw.ring(0, 0, 12, ROPE, 5) end

function Gem:draw()
  local width = 3 + 8 * math.abs(math.sin(scene.time * 2.5 + self.x))
  draw.glow(0, 0, 32, "#ffd16650")
  draw.polygon({ 0, -14, width, 0, 0, 14, -width, 0 }, GOLD)
end

function Flag:draw()
  draw.scale(self.goal and 1.7 or 1)
  draw.polygon({ 0, -76, 42, -61 + 4 * math.sin(scene.time * 6), 0, -46 }, self.raised and GOLD or "#8b94b3")
  draw.line(0, -2, 0, -78, "#fff1e0", 3)
end

function scene.backdrop()
  draw.plane("sky")
  draw.gradient(0, 0, 1280, 470, "#1b1740", "#d9708a")
  draw.glow(330, 150, 150, "#ffdcae38")
  draw.circle(330, 150, 44, "#ffe9cf")
  for depth, tint in ipairs { "#94528a", "#633f7c", "#3d2d62" } do
    local foot = depth < 3 and 470 + depth * 70 or 720
    local ridge = { vec(1280, foot), vec(0, foot) }
    for x = 0, 1280, 32 do
      local along = (x + camera.pos.x * depth * 0.12) / 170 + depth * 2
      ridge[#ridge + 1] = vec(x, 340 + depth * 70 + 40 * math.sin(along) + 16 * math.sin(along * 2.3))
    end
    draw.polygon(ridge, tint)
  end
end

function scene.hud()
  draw.text(("◆ %d / %d"):format(gems, gems + world.count(Gem)), 32, 24, { size = 28, color = GOLD })
  draw.text(("%.1f s"):format(clock), 1248, 24, { size = 28, align = "right" })
  if score then
    draw.text("You made it!", 640, 90, { size = 56, align = "center" })
    draw.text(("Score %d   ·   Best %d"):format(score, storage.load("best")), 640, 165, { align = "center" })
  end
  local help = "Arrows: roll   ·   Space: jump, and hold to go higher   ·   Esc: pause"
  if input.touch_screen then help = "Hold jump to go higher" end
  local size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - size, { size = size, color = "#8b94b3", align = "center" })
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
