-- Last until dawn. One flow field leads every ghoul to you, and your wand aims itself.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Horde",
  id = "horde",
  background = "#6f7288",
  touch = { stick = true, pause = true, "blast" },
}
input.bind("blast", "space", "mouse1", "pad_a")

local NIGHT = tweak(150, 30, 600) -- Seconds
local BLAST_RADIUS, BLAST_WAIT = tweak(170, 50, 400), tweak(7, 1, 20)
local CROWD = tweak(600, 50, 3000) -- The most ghouls at once
local GOLD, CORAL, BLUE, IVORY = "#ffd166", "#ff7a70", "#5cc8ff", "#fff1e0"

local Hero = kind { radius = 12, response = "slide", z = 2, shadows = false, aim = vec(1, 0) }
local Ghoul = kind { radius = 10, response = "push", layer = "ghouls", shadows = false }
Ghoul.color, Ghoul.speed, Ghoul.health, Ghoul.eyes = "#3f9a52", 62, 1, "#d8ff80"
local Runner = kind(Ghoul, { radius = 8, color = "#a05a48", speed = 115, eyes = "#ffb060" })
local Brute = kind(Ghoul, { radius = 17, color = "#6a4a94", speed = 48, health = 12, eyes = "#ff70c0" })
local Bolt = kind { radius = 4, sensor = true, lifetime = 0.6, color = GOLD, trail = 0.06, glow = 1 }
local Soul = kind { radius = 3, solid = false, lifetime = 20, color = BLUE, glow = 1, damping = 4 }
local Brazier = kind { radius = 11, fixed = true, solid = false, color = "#40384a" }

local UPGRADES = {
  { "Quicker wand", "rate", 1.5 },
  { "One more bolt", "bolts", 1 },
  { "Bolts pierce deeper", "pierce", 1 },
  { "Lighter boots", "speed", 22 },
  { "Two more hearts", "hearts", 2 },
  { "Souls come from further", "reach", 50 },
}

local map, hero, flow, offers, ending
local stats = { rate = 3, bolts = 1, pierce = 1, speed = 165, hearts = 5, reach = 90 }
local souls, level, kills, owed = 0, 1, 0, 0
local last_shot, last_blast, last_hurt = 0, -100, -100

local STONE = draw.canvas(40, 40):paint(function()
  draw.rect(0, 0, 40, 40, "#14121e")
  for _, brick in ipairs { vec(1, 1), vec(-19, 21), vec(21, 21) } do
    draw.gradient(brick.x, brick.y, 38, 18, "#4c4868", "#302c48")
  end
end)
local CRATE = draw.canvas(40, 40):paint(function()
  draw.rect(0, 0, 40, 40, "#6a4028")
  draw.path({ 4, 4, 36, 4, 36, 36, 4, 36, 4, 4, 36, 36 }, "#b87c48", 5)
end)

function scene.layout()
  map = world.map {
    tile = 40,
    legend = { ["#"] = { "solid", sprite = STONE }, x = { "solid", sprite = CRATE }, f = Brazier },
    "################################",
    "#g       #            #       g#",
    "#        #     g      #        #",
    "#  ###                    ###  #",
    "#  #   f    ##xxxx##    f   #  #",
    "#  #                        #  #",
    "#       ##            ##       #",
    "#       x              x       #",
    "###x    x    #    #    x    x###",
    "#g      x              x      g#",
    "#       x              x       #",
    "#       ##   #    #   ##       #",
    "#  #                        #  #",
    "#  #   f                f   #  #",
    "#  ###      ##xxxx##      ###  #",
    "#        #            #        #",
    "#g       #      g     #       g#",
    "################################",
  }
end

function scene.init() hero = Hero { pos = vec(640, 400) } end

local function souls_needed() return 3 + 2 * level * level end

local function finish(words)
  ending, world.paused = words, true
  storage.save("best", math.max(kills, storage.load("best") or 0))
  audio.play(stats.hearts > 0 and "win" or "lose")
end

-- Ghouls rise from the graves that are not too near, faster as the night goes on.
local function raise_ghouls(dt)
  local late = scene.time / NIGHT
  owed = math.min(owed + (2 + 28 * late ^ 2) * dt, 10)
  local grave = random.pick(map:objects("g")).pos
  if owed < 1 or world.count(Ghoul) >= CROWD or grave:distance(hero.pos) < 250 then return end
  local Sort = random.chance(0.07 * late) and Brute or random.chance(0.25 * late) and Runner or Ghoul
  Sort { pos = random.in_circle(grave, 10) }
  owed = owed - 1
end

function scene.update(dt)
  flow = world.flow(hero.pos, { radius = 12 })
  if world.paused then return end
  raise_ghouls(dt)
  if stats.hearts <= 0 then
    finish("Overrun")
  elseif scene.time >= NIGHT then
    finish("Dawn!")
  elseif souls >= souls_needed() then
    souls, level, world.paused = souls - souls_needed(), level + 1, true
    offers = { table.unpack(random.shuffle { table.unpack(UPGRADES) }, 1, 3) }
    audio.play("powerup")
  end
end

-- The nearest ghoul that no wall hides.
local function target()
  local best, least = nil, 320
  for _, ghoul in ipairs(world.within(hero.pos, least, Ghoul)) do
    local distance = ghoul.pos:distance(hero.pos)
    if distance < least and not world.raycast(hero.pos, ghoul.pos, { ignore = Ghoul }) then
      best, least = ghoul, distance
    end
  end
  return best
end

function Hero:shoot(ghoul)
  self.aim, last_shot = (ghoul.pos - self.pos):normalized(), scene.time
  for i = 1, stats.bolts do
    local way = self.aim:rotated(i // 2 * (i % 2 == 0 and 0.13 or -0.13))
    Bolt { pos = self.pos, vel = way * 620, pierce = stats.pierce }
  end
  audio.play("laser", { volume = 0.12, pitch = random.range(0.9, 1.2) })
end

-- It throws ghouls back and breaks crates, which opens new ways for the horde.
function Hero:blast()
  last_blast = scene.time
  for _, ghoul in ipairs(world.within(self.pos, BLAST_RADIUS, Ghoul)) do
    ghoul:hurt(3, (ghoul.pos - self.pos):normalized() * 700)
  end
  for _, crate in ipairs(map:objects("x")) do
    local column, row = map:cell(crate.pos)
    if map:get("tiles", column, row) and crate.pos:distance(self.pos) < BLAST_RADIUS * 0.7 then
      map:set("tiles", column, row, nil)
      particles.burst(crate.pos, "dust", { color = "#c98a55", shape = "square" })
    end
  end
  audio.play("explosion", { volume = 0.6 })
  camera.shake(10)
end

function Hero:update()
  self.vel = input.move() * stats.speed
  local ghoul = scene.time > last_shot + 1 / stats.rate and target()
  if ghoul then self:shoot(ghoul) end
  if input.pressed("blast") and scene.time > last_blast + BLAST_WAIT then self:blast() end

  if scene.time > last_hurt + 1 and world.within(self.pos, self.radius + 1, Ghoul)[1] then
    stats.hearts, last_hurt = stats.hearts - 1, scene.time
    audio.play("hurt")
    camera.shake(8)
  end
end

function Ghoul:update(dt) self.vel = self.vel:lerp(flow:direction(self.pos) * self.speed, 6 * dt) end

function Ghoul:hurt(damage, shove)
  self.health, self.vel = self.health - damage, shove
  if self.health > 0 then return end
  kills = kills + 1
  particles.burst(self.pos, { color = self.color, count = 8, radius = { 2, 4 }, speed = { 30, 140 } })
  Soul { pos = self.pos, vel = shove }
  self:remove()
end

function Bolt:hit(other)
  if other:is(Ghoul) then
    other:hurt(1, self.vel * 0.15)
    self.pierce = self.pierce - 1
  end
  if other.is_wall or self.pierce == 0 then self:remove() end
end

function Soul:update()
  local way = hero.pos - self.pos
  if way:length() < stats.reach then self.vel = way:normalized() * 380 end
  if way:length() > hero.radius then return end
  souls = souls + 1
  audio.play("pop", { volume = 0.15, pitch = 1 + souls / souls_needed() })
  self:remove()
end

function Brazier:update() particles.emit(self, "fire", { rate = 25, radius = 7, speed = { 10, 40 } }) end

function Hero:draw()
  local blink = scene.time < last_hurt + 1 and scene.tick % 8 < 4
  draw.line(self.aim * 6, self.aim * 21, "#8a5638", 4)
  draw.circle(self.aim * 21, 4, GOLD)
  draw.circle(0, 0, 13, blink and CORAL or "#2f6fd0")
  draw.circle(self.aim * -2, 8, blink and IVORY or BLUE)
  draw.circle(self.aim * -5, 3, IVORY)
end

function scene.backdrop()
  draw.z(-2)
  for i = 0, 32 * 18 - 1 do
    local x, y = i % 32 * 40, i // 32 * 40
    draw.rect(x + 1, y + 1, 38, 38, color.mix("#85889e", "#9a9cb0", 0.5 + random.noise(x / 57, y / 57)))
  end
  for _, grave in ipairs(map:objects("g")) do
    draw.rect(grave.pos.x - 12, grave.pos.y - 17, 24, 34, "#201828", { radius = 8 })
  end
end

function scene.draw()
  draw.ambient(color.mix("#3c4068", "#e0b0a0", (scene.time / NIGHT) ^ 8))
  draw.light(hero.pos, 460, "#fff0d0")
  for _, brazier in ipairs(world.bodies(Brazier)) do
    draw.light(brazier.pos, 250 + 25 * random.noise(scene.time * 5, brazier.id), "#d08030")
  end
  local wave = (scene.time - last_blast) / 0.35
  if wave < 1 then draw.ring(hero.pos, BLAST_RADIUS * wave ^ 0.4, color.fade("white", 1 - wave), 14) end
end

-- The HUD is not lit, so eyes that are drawn there shine in the dark.
local function draw_eyes()
  for _, ghoul in ipairs(world.bodies(Ghoul)) do
    local ahead = ghoul.vel:normalized() * ghoul.radius * 0.6
    for side = -0.7, 0.7, 1.4 do
      draw.circle(camera.to_screen(ghoul.pos + ahead:rotated(side)), ghoul.radius / 5, ghoul.eyes)
    end
  end
end

local function meter(x, name, share, tint)
  draw.text(name, x - 10, 20, { size = 18, color = tint, align = "right", valign = "middle" })
  draw.rect(x, 14, 140, 12, "#ffffff20", { radius = 6 })
  draw.rect(x, 14, 140 * math.min(share, 1), 12, tint, { radius = 6 })
end

local function offer_upgrades()
  local _, index = ui.menu { title = "Level " .. level, offers[1][1], offers[2][1], offers[3][1] }
  if not index then return end
  local _, stat, gain = table.unpack(offers[index])
  stats[stat], offers, world.paused = stats[stat] + gain, nil, false
end

function scene.hud()
  draw_eyes()
  draw.rect(0, 0, 1280, 40, "#10122080")
  draw.text(("♥"):rep(stats.hearts), 44, 20, { size = 26, color = CORAL, valign = "middle" })
  meter(480, "Level " .. level, souls / souls_needed(), BLUE)
  meter(740, "Blast", (scene.time - last_blast) / BLAST_WAIT, IVORY)
  meter(1000, "Dawn", scene.time / NIGHT, GOLD)
  if not input.touch_screen then
    draw.text("Arrows: run   ·   Space: blast   ·   Esc: pause", 640, 691, { size = 15, align = "center" })
  end

  if ending then
    ui.panel({ title = ending }, function()
      ui.label(("Slain: %d   ·   Best: %d"):format(kills, storage.load("best")), { align = "center" })
      if ui.button("Play again") then scene.restart() end
    end)
  elseif offers then
    offer_upgrades()
  elseif ui.pause { "Restart" } == "Restart" then
    scene.restart()
  end
end
