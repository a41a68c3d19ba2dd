-- The gallery of examples: pick one to play.
scene.config { api = 2, title = "Orrery", id = "gallery", background = "#0a0d1c" }
input.bind("play", "enter", "space", "pad_a")

local COLUMNS, WIDTH, HEIGHT, GAP, LEFT, TOP = 4, 288, 158, 16, 40, 108
local BLUE, CORAL, GOLD, MINT, LILAC = "#5cc8ff", "#ff7a70", "#ffd166", "#5fe0a8", "#b794ff"
local IVORY, SLATE, GREY = "#fff1e0", "#4a5480", "#8b94b3"

local EXAMPLES = {
  { name = "solar_system", about = "Fling planets into orbit" },
  { name = "serpent", about = "Eat moons, hide from flares", game = true },
  { name = "billiards", about = "Clear the table", game = true },
  { name = "merge", about = "Grow a melon", game = true },
  { name = "platformer", about = "Roll, jump and swing", game = true },
  { name = "rope_bridge", about = "Ropes, springs and a soft blob" },
  { name = "newtons_cradle", about = "One in, one out" },
  { name = "galton_board", about = "Chance makes a bell curve" },
  { name = "galaxy", about = "10,000 stars pull on each other" },
  { name = "swarm", about = "Up to 100,000 colliding circles" },
  { name = "bouncing_circles", about = "The simplest place to start" },
  { name = "penetration", about = "How circles are pushed apart" },
}

local chosen, last_move = 1, vec(0, 0)

-- Runs from -1 to 1 and back at a steady speed.
local function zigzag(t) return 2 * math.abs(t % 2 - 1) - 1 end

-- Each emblem draws itself at time `t`, in about 200 by 90 pixels around the origin.
local emblems = {}

function emblems.solar_system(t)
  draw.glow(0, 0, 40, "#ffb73380")
  draw.circle(0, 0, 11, GOLD)
  for i, tint in ipairs { CORAL, BLUE, LILAC } do
    local orbit, size = {}, vec(14 + 26 * i, 8 + 10 * i)
    for step = 0, 48 do
      orbit[step + 1] = vec.polar(step * math.pi / 24) * size
    end
    draw.path(orbit, color.fade(tint, 0.3), 1)
    draw.circle(vec.polar(2 * i - 2 * t / i ^ 1.5) * size, 3 + i, tint)
  end
end

function emblems.serpent(t)
  local function along(i) return vec(50 - 9 * i, 18 * math.sin(3 * t - i / 2)) end
  for i = 14, 0, -1 do
    draw.circle(along(i), 10 - i * 0.4, color.hsv(0.42 + i / 60, 0.6, 0.95))
  end
  draw.circle(along(0) + vec(3, -4), 2.2, "black")
  draw.circle(along(0) + vec(3, 4), 2.2, "black")
  draw.circle(82, 18 * math.sin(3 * t + 1.6), 5, IVORY)
end

function emblems.billiards(t)
  local shot = t % 2.4 - 1
  draw.rect(-90, -38, 180, 76, "#7d4c2f", { radius = 10 })
  draw.rect(-83, -31, 166, 62, "#0f6650", { radius = 4 })
  for i = 0, 5 do
    draw.circle(i % 3 * 80 - 80, i // 3 * 58 - 29, 6, "#07080f")
  end
  draw.circle(vec(10, -6) + vec(70, -23) * math.min(shot, shot / 9), 7, IVORY)
  if shot < 1 then draw.circle(vec(23, -10) + vec(57, -19) * math.max(0, shot), 7, CORAL) end
end

function emblems.merge(t)
  local phase = t % 2
  draw.path({ -50, -30, -50, 40, 50, 40, 50, -30 }, SLATE, 3)
  draw.circle(-27, 18, 20, LILAC)
  if phase < 1 then
    draw.circle(20, 25, 13, GOLD)
    draw.circle(20, -32 + 31 * phase ^ 2, 13, GOLD)
  else
    draw.circle(20, 15, math.min(23, 13 + 80 * (phase - 1)), CORAL)
  end
end

function emblems.platformer(t)
  local x = zigzag(t / 1.6)
  for i = -1, 1 do
    draw.line(i * 70 - 18, 32, i * 70 + 18, 32, MINT, 6)
  end
  draw.polygon({ 35, -42, 41, -33, 35, -24, 29, -33 }, GOLD)
  draw.circle(70 * x, 19 - 45 * math.abs(math.sin(x * math.pi)), 10, CORAL)
end

function emblems.rope_bridge(t)
  local sag = 22 + 7 * math.sin(3 * t)
  for i = -8, 8 do
    draw.circle(i * 11, 8 + sag * (1 - (i / 8) ^ 2), 5, "#d99a62")
  end
  draw.rect(-14 - sag / 2, sag * 1.5 - 48, 28 + sag, 50 - sag / 2, MINT, { radius = 20 })
  draw.circle(-7, sag * 1.3 - 27, 2.5, "black")
  draw.circle(7, sag * 1.3 - 27, 2.5, "black")
end

function emblems.newtons_cradle(t)
  local swing = 0.7 * math.sin(3.5 * t)
  for i = -2, 2 do
    local pivot, moving = vec(i * 20, -36), i == (swing > 0 and -2 or 2)
    local pos = pivot + vec(0, 62):rotated(moving and swing or 0)
    draw.line(pivot, pos, SLATE, 1.5)
    draw.circle(pos, 10, moving and GOLD or "#9fb0d9")
  end
  draw.line(-54, -36, 54, -36, SLATE, 4)
end

function emblems.galton_board(t)
  for row = 0, 2 do
    for peg = 0, row do
      draw.circle((peg - row / 2) * 16, row * 12 - 32, 2, GREY)
    end
  end
  for bin = -5, 5 do
    draw.line(bin * 14, 38, bin * 14, 38 - 32 * math.exp(-bin ^ 2 / 8), color.hsv(0.7 + bin / 30, 0.55, 1), 8)
  end
  draw.circle(8 * math.sin(t % 1 * 9) * (t % 1 + 0.3), t % 1 * 46 - 42, 3.5, GOLD)
end

function emblems.galaxy(t)
  draw.glow(0, 0, 36, "#ffc98a90")
  for i = 1, 260 do
    local pos = vec.polar(i % 2 * math.pi + i / 45 - t / 2 + 0.3 * math.sin(i * i), 3 + i / 3)
    draw.circle(pos * vec(1, 0.46), 1.1, color.mix(GOLD, BLUE, i / 130))
  end
end

function emblems.swarm(t)
  for i = 0, 359 do
    local x, y = i % 30 * 6 - 87, i // 30 * 6 - 33
    draw.circle(vec(x, y) + vec.polar(2 * t + x / 22 + y / 14, 6), 1.7, color.hsv(0.8 + y / 110, 0.65, 1))
  end
end

function emblems.bouncing_circles(t)
  for i = 1, 6 do
    local pos = vec(80 * zigzag(t / (1.6 + i / 3) + i * 0.7), 26 * zigzag(t / (1.6 - i / 8) + i * 0.4))
    draw.circle(pos, 5 + 1.6 * i, color.fade(color.palette(i), 0.25))
    draw.ring(pos, 5 + 1.6 * i, color.palette(i))
  end
end

function emblems.penetration(t)
  local x = -20 + 10 * math.sin(2 * t)
  draw.circle(x, 0, 28, color.fade(BLUE, 0.2))
  draw.circle(18, 0, 38, color.fade(CORAL, 0.2))
  draw.ring(x, 0, 28, BLUE)
  draw.ring(18, 0, 38, CORAL)
  draw.arrow(x + 28, 0, -20, 0, GOLD, 3)
end

local function corner(i)
  return vec(LEFT + (i - 1) % COLUMNS * (WIDTH + GAP), TOP + (i - 1) // COLUMNS * (HEIGHT + GAP))
end

local function under_mouse()
  for i = 1, #EXAMPLES do
    local at = input.mouse - corner(i)
    if at.x >= 0 and at.x < WIDTH and at.y >= 0 and at.y < HEIGHT then return i end
  end
end

local function lean(axis) return axis > 0.5 and 1 or axis < -0.5 and -1 or 0 end

function scene.update()
  local before, move = chosen, vec(lean(input.move().x), lean(input.move().y))
  if move.x ~= last_move.x then chosen = chosen + move.x end
  if move.y ~= last_move.y then chosen = chosen + move.y * COLUMNS end
  chosen = math.floor(chosen - 1) % #EXAMPLES + 1
  local clicked = input.pressed("mouse1") and under_mouse()
  if clicked or input.mouse_delta:length() > 0 then chosen = under_mouse() or chosen end
  last_move = move

  if chosen ~= before then audio.play("click", { volume = 0.3 }) end
  if clicked or input.pressed("play") then scene.switch(EXAMPLES[chosen].name .. ".lua") end
end

local function draw_card(example, is_chosen)
  draw.rect(0, 0, WIDTH, HEIGHT, is_chosen and "#1d2447" or "#131830", { radius = 12 })
  if is_chosen then draw.rect(0, 0, WIDTH, HEIGHT, GOLD, { radius = 12, outline = 2 }) end
  draw.text(example.name, 18, 106, { size = 18, color = is_chosen and GOLD or "#e8ecff" })
  draw.text(example.about, 18, 130, { size = 14, color = GREY })
  if example.game then draw.text("GAME", WIDTH - 18, 111, { size = 12, color = MINT, align = "right" }) end
  draw.translate(WIDTH / 2, 56)
  emblems[example.name](scene.time)
end

function scene.hud()
  draw.text("Orrery", LEFT, 30, { size = 42, color = IVORY })
  draw.text("Edit a game while it runs.", LEFT + 160, 52, { size = 18, color = GREY })
  for i, example in ipairs(EXAMPLES) do
    draw.push(corner(i))
    draw_card(example, i == chosen)
    draw.pop()
  end
  draw.text("Start a project of your own:", 624, 640, { size = 17, color = GREY, align = "right" })
  draw.text("orrery new my_game --from " .. EXAMPLES[chosen].name, 640, 640, { size = 17, color = MINT })
  local help = "Mouse, arrows: choose   ·   Click, Enter: play   ·   Shift+F1: come back here"
  draw.text(help, 640, 688, { size = 15, color = GREY, align = "center" })
end
