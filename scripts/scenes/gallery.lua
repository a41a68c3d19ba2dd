-- The gallery of examples: pick one to play.
scene.config { api = 2, title = "Orrery", id = "gallery", background = "#0a0d1c" }
input.bind("play", "enter", "space", "pad_a")

local COLUMNS, WIDTH, HEIGHT, GAP, LEFT, TOP = 6, 194, 166, 12, 28, 104
local BLUE, CORAL, GOLD, MINT, LILAC = "#5cc8ff", "#ff7a70", "#ffd166", "#5fe0a8", "#b794ff"
local IVORY, SLATE, GREY = "#fff1e0", "#4a5480", "#8b94b3"

local EXAMPLES = {
  { name = "solar_system", about = "Fling planets into orbit" },
  { name = "caves", about = "Jump, dash and climb", game = true },
  { name = "horde", about = "Last until dawn", game = true },
  { name = "slingshot", about = "Topple the towers", game = true },
  { name = "hill_climb", about = "Drive far, and flip", game = true },
  { name = "serpent", about = "Eat moons, dodge flares", game = true },
  { name = "billiards", about = "Clear the table", game = true },
  { name = "merge", about = "Grow a melon", game = true },
  { name = "platformer", about = "Roll, jump and swing", game = true },
  { name = "workshop", about = "Draw a machine" },
  { name = "rope_bridge", about = "Ropes, springs and a blob" },
  { name = "newtons_cradle", about = "One in, one out" },
  { name = "galton_board", about = "Chance makes a curve" },
  { name = "galaxy", about = "10,000 stars attract" },
  { name = "swarm", about = "Up to 100,000 circles" },
  { name = "bouncing_circles", about = "The place to start" },
  { name = "penetration", about = "How overlap is undone" },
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

function emblems.caves(t)
  local sheet = assets.sprite("caves/art/sheet.png", { width = 16, height = 16, pixel_art = true })
  local function tile(n, x, y, flip) draw.image(sheet, x, y, { frame = n, scale = 2, flip = flip }) end
  local x = 70 * zigzag(t / 1.2)
  local height = math.max(0, 38 - x * x / 60)
  for i, frame in ipairs { 14, 8, 23, 23, 14, 8 } do
    tile(frame, 32 * i - 112, 32)
  end
  tile(44, 80, -26)
  tile(height > 0 and 38 or 34 + math.floor(t * 11) % 4, x, -height, t / 1.2 % 2 < 1)
end

function emblems.horde(t)
  draw.glow(0, 0, 56, "#ffe0a060")
  draw.circle(0, 0, 8, BLUE)
  for i = 1, 26 do
    local way, far = vec.polar(i * 2.4), 1 - (t / 4 + i * 0.37) % 1 * 0.7
    local pos = way * vec(96, 44) * far
    draw.circle(pos, 6, color.fade("#4f8a62", math.min(1, 8 * (1 - far))))
    draw.circle(pos - way:rotated(0.7) * 3.5, 1.3, "#d8ff80")
    draw.circle(pos - way:rotated(-0.7) * 3.5, 1.3, "#d8ff80")
  end
  draw.circle(vec.polar(t // 0.4 * 2, 10 + t % 0.4 * 90), 3, GOLD)
end

function emblems.slingshot(t)
  local flight, fall = math.min(t % 2.5, 1), math.clamp(t % 2.5 - 1, 0, 0.5) ^ 2 * 6
  draw.path({ -78, 4, -70, 20, -70, 40, -70, 20, -62, 4 }, "#a8693f", 4)
  draw.circle(26, 32, 8, MINT)
  for i = 0, 1 do
    draw.push(vec(12 + 34 * i, 40), fall * i)
    draw.shape(geom.box(8, 46), "#d99a62", { pos = vec(-4, -23) })
    draw.pop()
  end
  draw.shape(geom.box(54, 8), "#d99a62", { pos = vec(26 + 5 * fall, 6 * fall - 10), angle = fall / 2.5 })
  if flight < 1 then draw.circle(-70 + 100 * flight, 4 - 130 * flight + 110 * flight ^ 2, 7, CORAL) end
end

function emblems.hill_climb(t)
  local function ground(x) return vec(x, 26 + 12 * math.sin(x / 36 + 3 * t)) end
  local road, rear, front = {}, ground(-20) - vec(0, 11), ground(20) - vec(0, 11)
  for x = -90, 90, 6 do
    road[#road + 1] = ground(x)
  end
  draw.path(road, MINT, 3)
  draw.push(rear:lerp(front, 0.5), (front - rear):angle())
  draw.circle(-2, -27, 7, IVORY)
  draw.shape(geom.box(62, 16, { radius = 6 }), CORAL, { pos = vec(0, -12) })
  draw.pop()
  draw.ring(rear, 7, GREY, 5)
  draw.ring(front, 7, GREY, 5)
end

function emblems.workshop(t)
  local blade = geom.box(66, 10, { radius = 5 })
  local mill = geom.compound { blade, { blade, angle = math.pi / 2 } }
  draw.shape(mill, LILAC, { pos = vec(-36, 6), angle = 2 * t })
  draw.circle(-36, 6, 3, GOLD)
  draw.shape(geom.polygon { 16, 4, 24, 4, 30, 32, 58, 32, 64, 4, 72, 4, 64, 40, 24, 40 }, CORAL)
  for i = 1, 7 do
    local flight = (t / 1.2 + i / 7) % 1
    draw.circle(-14 + (52 + 2 * i) * flight, -26 - 60 * flight + 112 * flight ^ 2, 3, BLUE)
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
  chosen = math.floor(chosen - 1) % #EXAMPLES + 1
  if move.y ~= last_move.y then
    local rows = math.ceil(#EXAMPLES / COLUMNS)
    chosen = math.min(math.floor(chosen - 1 + move.y * COLUMNS) % (rows * COLUMNS) + 1, #EXAMPLES)
  end
  local clicked = input.pressed("mouse1") and under_mouse()
  if clicked or input.mouse_delta:length() > 0 then chosen = under_mouse() or chosen end
  last_move = move

  if chosen ~= before then audio.play("click", { volume = 0.3 }) end
  if clicked or input.pressed("play") then scene.switch(EXAMPLES[chosen].name .. ".lua") end
end

local function draw_card(example, is_chosen)
  draw.rect(0, 0, WIDTH, HEIGHT, is_chosen and "#1d2447" or "#131830", { radius = 12 })
  if is_chosen then draw.rect(0, 0, WIDTH, HEIGHT, GOLD, { radius = 12, outline = 2 }) end
  draw.text(example.name, 14, 114, { size = 17, color = is_chosen and GOLD or "#e8ecff" })
  draw.text(example.about, 14, 138, { size = 13, color = GREY })
  if example.game then draw.text("GAME", WIDTH - 14, 120, { size = 11, color = MINT, align = "right" }) end
  draw.translate(WIDTH / 2, 60)
  draw.scale(0.88)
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
  draw.text("Start a project of your own:", 624, 648, { size = 17, color = GREY, align = "right" })
  draw.text("orrery new my_game --from " .. EXAMPLES[chosen].name, 640, 648, { size = 17, color = MINT })
  local help = "Mouse, arrows: choose   ·   Click, Enter: play   ·   Shift+F1: come back here"
  draw.text(help, 640, 688, { size = 15, color = GREY, align = "center" })
end
