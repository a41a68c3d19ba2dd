local support = require "support"

test("watching changes no hash", function()
  local source = "function scene.update() if scene.seed > 0 then %s end end"
  local watched = support.play(source:format("scene.watch('t', scene.time) scene.watch('m', input.mouse)"))
  local plain = support.play(source:format(""))
  watched:step(5)
  plain:step(5)
  assert_equal(watched:hash(), plain:hash())
end)

test("a watch takes a number, a vec or nil, and there are 32 at most", function()
  support.refuses("function scene.init() for i = 1, 32 do scene.watch('w' .. i, 1 / 0) end end", {
    { "scene.watch(1, 1)", "the name" },
    { "scene.watch(('n'):rep(48), 1)", "limited to 47 bytes" },
    { "scene.watch('w1', 'text')", "a number, a vec or nil" },
    { "scene.watch('another', 1)", "limited to 32 watches" },
  })
  local game = support.play()
  game:eval("for i = 1, 100 do scene.watch('w' .. i, vec(i, 0)) scene.watch('w' .. i - 5, nil) end")
end)

test("tweak returns a colour, a vec or a boolean as it was given", function()
  local game = support.play()
  assert_equal({ game:eval("tweak('red'), tweak(vec(1, 2)), tweak(false)") }, { "red", vec(1, 2), false })
  assert(game:eval("tweak(color.rgb(1, 0, 0)) == color.rgb(1, 0, 0)"))
  support.refuses("", {
    { "tweak('rde')", "red" },
    { "tweak({})", "a number, a colour, a vec or a boolean" },
    { "tweak(5)", "the slider's least" },
    { "tweak(true, 0, 1)", "the value" },
  })
end)
