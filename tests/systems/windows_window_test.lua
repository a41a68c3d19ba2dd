-- orrery.exe under Wine, in a real window. Wine keeps to its first display, so there is one test.
local other = require "systems.other"
local shell = require "e2e.shell"
local window = require "e2e.window"

local SCENE = [[
scene.config { width = 1280, height = 720, background = "black" }
local Ball = kind { radius = 40, color = "red" }
local taps = 0
function scene.init() Ball { pos = vec(100, 300) } end
function scene.update()
  if input.pressed("space") then taps = taps + 1 end
  if input.pressed("mouse1") then
    print(("old click %.0f %.0f, %d taps"):format(input.mouse.x, input.mouse.y, taps))
  end
  if input.text:find("a") then print("typed a") end
  for key, format in ipairs { "ogg", "opus", "flac", "mp3", "wav" } do
    if input.pressed(tostring(key)) then audio.play("tone." .. format, { loop = true }) end
  end
end
]]

-- Each file is half a second of a sine, of these pitches.
local PITCHES = { 400, 600, 800, 1000, 1200 }

-- The amplitude of one pitch in the last tenth of a second that was played, by a Fourier sum.
local function amplitude(folder, pitch)
  local sound = folder:read("heard.wav") or ""
  if #sound < 100000 then return 0 end
  local channels, rate, _, frame_size, bits = string.unpack("<I2I4I4I2I2", sound, 23)
  assert(channels == 2 and bits == 16, "Wine passes on the speaker's own format")
  local count, sum = rate // 10, vec(0, 0)
  local first = (#sound - 44) // frame_size - count
  for i = 0, count - 1 do
    local angle = 2 * math.pi * pitch * i / rate
    local left = string.unpack("<i2", sound, 45 + (first + i) * frame_size) / 32768
    sum = sum + vec(math.cos(angle), math.sin(angle)) * left
  end
  return 2 * sum:length() / count
end

test("keys, clicks, a reload, the console and sound work, and the run replays on Linux", function()
  local folder <close> = shell.folder { ["main.lua"] = SCENE }
  shell.run(
    ("cp %s/* %s"):format(shell.quote(shell.root .. "/tests/systems/sounds"), shell.quote(folder.top))
  )
  folder:write(
    "alsa.conf",
    'pcm.default { type file; file "heard.wav"; format wav; slave.pcm { type null } }'
  )
  local env = { ALSA_CONFIG_PATH = folder:path("alsa.conf") }
  local game <close> = window.open(folder, other.command { env = env, "--record", "run.orrery", "--hash" })
  game:expect_pixel(100, 300, 255, 0, 0)
  game:key("space", "space", "a")
  game.process:expect("typed a")
  game:click(500, 400)
  game.process:expect("old click 500 400, 2 taps")

  folder:save("main.lua", (SCENE:gsub("old click", "new click"):gsub('"red"', '"lime"')))
  game:expect_pixel(100, 300, 0, 255, 0)
  game:click(600, 400)
  game.process:expect("new click 600 400, 2 taps")

  for key, pitch in ipairs(PITCHES) do
    assert(amplitude(folder, pitch) < 0.05)
    game:key(tostring(key))
    shell.wait_until(function() return amplitude(folder, pitch) > 0.15 end, pitch .. " Hz")
  end

  game:key("F2")
  game:type('print("sum", 20 + 22)')
  game:key("Return")
  game.process:expect("sum\t42")
  assert_equal(game.process:stop("INT"), 0)

  local status, replayed = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0)
  shell.assert_has(replayed, game.process:out():match("hash: %x+\n$"))
end)
