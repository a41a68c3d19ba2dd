local function start(source, files)
  files = files or {}
  files["main.lua"] = source or ""
  return launch { files = files }
end

-- Silence, as 8-bit mono at 8 kHz.
local function wav(seconds)
  local samples = ("\128"):rep(math.floor(seconds * 8000))
  local format = string.pack("<I2I2I4I4I2I2", 1, 1, 8000, 8000, 1, 8)
  return string.pack("<c4s4", "RIFF", string.pack("<c8s4c4s4", "WAVEfmt ", format, "data", samples))
end

test("a file plays for its length divided by its pitch", function()
  local game = start("", { ["boom.wav"] = wav(1.01) })
  game:eval("plain, fast = audio.play('boom.wav'), audio.play('boom.wav', { pitch = 2 })")
  assert_near(game:eval("plain.duration"), 1.01)
  game:step(30)
  assert_near({ game:eval("plain.time, fast.time, fast.playing") }, { 0.5, 1, true })
  game:step()
  assert_equal({ game:eval("plain.playing, fast.playing") }, { true, false })
  game:step(30)
  assert_equal(game:eval("plain.playing"), false)
end)

test("every preset plays, by name and as a synth", function()
  local game = start()
  local names = "blip bounce click coin explosion hit hurt jump laser lose pop powerup thud whoosh win"
  for name in names:gmatch("%a+") do
    assert(game:eval(("audio.play(%q).duration == audio.play(audio.synth %q).duration"):format(name, name)))
  end
end)

test("a synth is a value", function()
  local game = start("local low = audio.synth('coin', { frequency = 200, wave = 'sine' })")
  assert_equal({ game:eval("low.frequency, low.wave") }, { 200, "sine" })
  assert(game:eval("low.decay == audio.synth('coin').decay and low ~= audio.synth 'coin'"))
  assert(game:eval("audio.synth(low) == low and audio.synth { slide = 2 } == audio.synth { slide = 2 }"))
  assert_near(game:eval("audio.synth { attack = 0.1, sustain = 0.2, decay = 0.3 }.duration"), 0.6)
end)

test("a synth that was not edited keeps its live state, and one that was takes effect", function()
  local game = start([[
    local kept, edited = audio.synth "coin", audio.synth { frequency = 100 }
    function scene.init() kept, edited = audio.synth "hit", audio.synth "hit" end
  ]])
  game:edit("main.lua", "100", "200")
  assert(game:eval("kept == audio.synth 'hit'"))
  assert_equal(game:eval("edited.frequency"), 200)
end)

test("a voice can be changed, tweened, paused, sought and stopped", function()
  local game = start("", { ["hum.wav"] = wav(1) })
  game:eval("hum = audio.play('hum.wav', { loop = true }); timer.tween(hum, 1, { volume = 0.5 })")
  game:step(75)
  assert_near({ game:eval("hum.volume, hum.time") }, { 0.5, 0.25 })
  game:eval("hum.paused = true")
  game:step(10)
  assert_near(game:eval("hum.time"), 0.25)
  game:eval("hum.paused, hum.time = false, 0.75; hum.loop = false")
  game:step(14)
  assert(game:eval("hum.playing"))
  game:step(2)
  assert(not game:eval("hum.playing"))
  game:eval("hum:stop(); hum.pan = 5")
  assert_equal(game:eval("hum.pan"), 1)
end)

test("a fade ends on time, however often it is asked for", function()
  local game = start("function scene.update() if hum then hum:stop(0.5) end end")
  game:eval("hum = audio.play('win', { loop = true }); hum:stop(0.5)")
  game:step(29)
  assert(game:eval("hum.playing"))
  game:step()
  assert(not game:eval("hum.playing"))
end)

test("past 64 voices the oldest effects stop, and loops and music stay", function()
  local game = start()
  game:eval([[
    music, loop, shots = audio.music "win", audio.play("lose", { loop = true }), {}
    for i = 1, 1000 do shots[i] = audio.play "laser" end
  ]])
  assert(game:eval("music.playing and loop.playing and shots[939].playing and not shots[938].playing"))
  game:eval("audio.stop()")
  assert(not game:eval("music.playing or loop.playing or shots[1000].playing"))
end)

test("music carries on when asked for again, also by a restarted scene", function()
  local game =
    start("function scene.init() music = audio.music 'a.wav' end", { ["a.wav"] = wav(2), ["b.wav"] = wav(2) })
  game:step(30)
  game:eval("scene.restart()")
  game:step(30)
  assert_near(game:eval("audio.music('./a.wav', { volume = 0.5 }).time"), 1)
  assert_equal(game:eval("music.volume"), 0.5)
  game:eval("other = audio.music 'b.wav'")
  assert_equal({ game:eval("music.playing, other.playing") }, { false, true })
  game:eval("audio.music(nil)")
  assert(not game:eval("other.playing"))
end)

test("voices rewind, and ignore the time scale", function()
  local game = start("world.time_scale = 0; function scene.init() voice = audio.play 'win' end")
  game:step(100)
  assert(not game:eval("voice.playing"))
  game:rewind(70)
  assert_near({ game:eval("voice.playing, voice.time") }, { true, 0.5 })
end)

test("the master volume can be set and edited at the top level", function()
  local game = start("audio.volume = 0.5")
  game:edit("main.lua", "0.5", "0.25")
  assert_equal(game:eval("audio.volume"), 0.25)
end)

test("a new file takes over at once, and a broken one leaves the old with a message", function()
  local game = start("function scene.init() music = audio.music 'a.wav' end", { ["a.wav"] = wav(1) })
  game:write("a.wav", wav(2))
  assert_equal(game:eval("music.duration"), 2)
  for _, broken in ipairs { wav(3):sub(1, 5000), wav(3):sub(1, 20), "not a sound at all" } do
    game:write("a.wav", broken)
    assert(table.concat(game:notes()):find("a%.wav .*the old one stays"), table.concat(game:notes()))
    assert_equal({ game:eval("music.duration, audio.play('a.wav').duration") }, { 2, 2 })
  end
  game:write("a.wav", wav(3))
  assert_equal(game:eval("audio.play('a.wav').duration"), 3)
end)

for line, message in pairs {
  ["audio.play 'coin'"] = "main.lua:1: cannot play a sound at the top level",
  ["audio.music 'win'"] = "main.lua:1: cannot play music at the top level",
  ["audio.synth 'coim'"] = "did you mean 'coin'",
  ["audio.synth { freqency = 1 }"] = "did you mean 'frequency'",
  ["audio.synth { wave = 'sin' }"] = "did you mean 'sine'",
  ["audio.synth { decay = 1e9 }"] = "decay must be from 0 to 5",
  ["audio.synth('coin').decay = 1"] = "a synth cannot be changed",
  ["audio.volum = 1"] = "did you mean 'volume'",
  ["function scene.init() audio.play 'gone.ogg' end"] = "gone.ogg",
  ["function scene.init() audio.play 'main.lua' end"] = "main.lua is not a WAV, Ogg, FLAC or MP3",
  ["function scene.init() audio.play() end"] = "the sound must be",
  ["function scene.init() audio.play('hit', { pich = 2 }) end"] = "did you mean 'pitch'",
  ["function scene.init() audio.play('hit', { volume = 0 / 0 }) end"] = "volume must be a finite",
  ["function scene.init() audio.play('hit').stop() end"] = "call it with ':'",
} do
  test("an error for " .. line, function()
    assert_error(function() start(line) end, message)
  end)
end
