local shell = require "shell"
local window = require "window"

test("a scene's sound reaches the device, at its pitch and on its side", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { width = 64, height = 64 }
      local TONE = audio.synth { wave = "sine", frequency = 250, sustain = 1, decay = 0 }
      function scene.init() audio.play(TONE, { pitch = 2, pan = -1, loop = true }) end
    ]],
  }
  local settings = "frequency=8000\nchannels=stereo\nsample-type=int16\ndither=false\n[wave]\nfile=%s\n"
  folder:write("openal.conf", settings:format(folder:path("heard.wav")))
  local env = { ALSOFT_DRIVERS = "wave", ALSOFT_CONF = folder:path("openal.conf") }
  local _ <close> = window.open(folder, { env = env, brief = true, screen = "200x200" })

  -- The last quarter of a second that was written: cycles on the left, and the peak on the right.
  local heard = "nothing"
  shell.wait_until(function()
    local samples = (folder:read("heard.wav") or ""):match("data....(.*)") or ""
    local frames, cycles, peak, before = #samples // 4, 0, 0, 0
    for frame = math.max(0, frames - 2000), frames - 1 do
      local left, right = string.unpack("<i2i2", samples, 4 * frame + 1)
      if before < 0 and left >= 0 then cycles = cycles + 1 end
      peak, before = math.max(peak, right), left
    end
    heard = ("%d cycles, and %d on the right"):format(cycles, peak)
    return math.abs(cycles - 125) <= 1 and peak < 100
  end, function() return "500 Hz on the left; heard " .. heard end)
end)
