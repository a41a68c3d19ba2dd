-- Prints the input that it gets, and shows how many times it has been saved.
scene.config {
  title = [[<script>alert("x")</script> & 'co']],
  id = "tested",
  page_buttons = false,
  width = 640,
  height = 360,
  background = "#102030",
}

local NAMES = { "a", "space", "left", "left_shift", "mouse1", "mouse2", "pad_a", "pad_rt" }
local SOUNDS = { n = audio.synth { wave = "sine", frequency = 1000, sustain = 1, decay = 0 }, m = "tone.wav" }
local data

function scene.init()
  data = storage.load("data") or { saves = 0, bytes = "\0\255é" }
  world.bounds()
  for _ = 1, 10 do
    world.circle { pos = random.in_rect(20, 20, 600, 320), vel = random.direction() * 200, visible = false }
  end
  print("loaded", data.saves, data.bytes == "\0\255é")
end

function scene.update()
  for _, name in ipairs(NAMES) do
    if input.pressed(name) then
      print("pressed", name, math.floor(input.mouse.x), math.floor(input.mouse.y))
    end
    if input.released(name) then print("released", name) end
  end
  if input.aim() ~= vec(0, 0) then print("aiming") end
  if input.pressed("t") then input.bind("map", "tab") end
  if input.pressed("k") then print("tick", scene.tick) end
  if input.pressed("e") then error("<b>broken</b>") end
  if input.pressed("d") then
    storage.save("data", nil)
    print("deleted")
  end
  if input.text ~= "" then print("typed", input.text) end
  if input.wheel ~= 0 then print("wheel", input.wheel) end
  if input.move().x > 0.99 then print("moving right") end
  for key, sound in pairs(SOUNDS) do
    if input.pressed(key) then audio.music(sound) end
  end
  if input.pressed("s") then
    data.saves = data.saves + 1
    storage.save("data", data)
    print("saved")
  end
  if input.pressed("q") then scene.quit() end
  while input.pressed("x") do
    data.saves = 0
  end
end

function scene.draw()
  draw.circle(320, 180, 50, data.saves == 0 and "#ff0000" or "#00ff00")
  draw.polygon({ 450, 100, 550, 100, 550, 120, 470, 120, 470, 180, 550, 180, 550, 200, 450, 200 }, "#0000ff")
end
