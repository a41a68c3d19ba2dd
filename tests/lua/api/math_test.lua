local support = require "support"

test("clamp, lerp, round and sign", function()
  local game = support.play()
  for code, printed in pairs {
    ["math.clamp(5, 0, 3)"] = "3",
    ["math.clamp(-5, 0.5, 3)"] = "0.5",
    ["math.clamp(2, 0, math.huge)"] = "2",
    ["math.lerp(10, 20, 0.25)"] = "12.5",
    ["math.lerp(10, 20, -1)"] = "0.0",
    ["math.lerp(1e17, 0.1, 1)"] = "0.1",
    ["math.round(2.5)"] = "3",
    ["math.round(-2.5)"] = "-3",
    ["math.round(0.49999999999999994)"] = "0",
    ["math.round(math.maxinteger)"] = "9223372036854775807",
    ["math.round(1e300)"] = "1e+300",
    ["math.sign(-0.1)"] = "-1",
    ["math.sign(-0.0)"] = "0",
    ["math.sign(7)"] = "1",
  } do
    assert_equal(game:eval(("tostring(%s)"):format(code)), printed, code)
  end
end)

test(
  "other libraries' forms of them are refused",
  function()
    support.refuses("", {
      { "math.clamp(0, 5, 3)", "the order is value, min, max" },
      { "math.round(1.25, 1)", "only to whole numbers" },
      { "math.lerp(vec(0, 0), vec(1, 1), 0.5)", "number expected, got vec" },
    })
  end
)

test("a scene's own math.round wins, and reloads", function()
  local game = support.play("function math.round(x) return x + 1 end")
  assert_equal(game:eval("math.round(1)"), 2)
  game:edit("main.lua", "+ 1", "+ 2")
  assert_equal(game:eval("math.round(1)"), 3)
end)

test("random.noise is smooth, fills -1 to 1, follows the seed and draws no random number", function()
  local game = support.play()
  local hash = game:hash()
  local low, high, mean, steepest = game:eval [[
    local low, high, sum, steepest = 0, 0, 0, 0
    for i = 1, 20000 do
      local x, y = i * 0.731 - 5000, i % 141 * 0.9
      local value = random.noise(x, y)
      low, high, sum = math.min(low, value), math.max(high, value), sum + value
      steepest = math.max(steepest, math.abs(random.noise(x + 0.001, y) - value) / 0.001)
    end
    return low, high, sum / 20000, steepest]]
  assert(low >= -1 and low < -0.8 and high > 0.8 and high <= 1 and math.abs(mean) < 0.02 and steepest < 4)
  assert_equal(game:hash(), hash)
  assert_equal(game:eval("random.noise(vec(3, 0))"), support.play():eval("random.noise(3)"))
  assert(game:eval("random.noise(3)") ~= support.play("", { seed = 2 }):eval("random.noise(3)"))
end)
