-- vec, color, geom and random.
local support = require "support"
local play, refuses = support.play, support.refuses

test("vec arithmetic", function()
  local game = play("a, b = vec(3, 4), vec(-1, 2)")
  for code, expected in pairs {
    ["a + b"] = vec(2, 6),
    ["a - b"] = vec(4, 2),
    ["a * 2"] = vec(6, 8),
    ["2 * a"] = vec(6, 8),
    ["a * b"] = vec(-3, 8),
    ["a / 2"] = vec(1.5, 2),
    ["-a"] = vec(-3, -4),
    ["{ a.x, a.y, a:unpack() }"] = { 3, 4, 3, 4 },
    ["{ a == vec(3, 4), a == b, a == 3 }"] = { true, false, false },
    ["a:length()"] = 5,
    ["a:length2()"] = 25,
    ["a:distance(vec(8, 16))"] = 13,
    ["a:normalized()"] = vec(0.6, 0.8),
    ["vec(0, 0):normalized()"] = vec(0, 0),
    ["a:limited(2.5)"] = vec(1.5, 2),
    ["a:limited(6)"] = vec(3, 4),
    ["a:dot(b)"] = 5,
    ["a:cross(b)"] = 10,
    ["vec(0, 1):angle()"] = math.pi / 2,
    ["(-vec(1, 0)):angle()"] = math.pi,
    ["vec(0, 0):angle()"] = 0,
    ["a:rotated(math.pi / 2)"] = vec(-4, 3),
    ["a:perpendicular()"] = vec(-4, 3),
    ["a:lerp(b, 0.25)"] = vec(2, 3.5),
    ["a:reflect(vec(0, -7))"] = vec(3, -4),
    ["vec.polar(math.pi / 6, 2)"] = vec(math.sqrt(3), 1),
    ["vec.zero"] = vec(0, 0),
    ["vec.polar(0)"] = vec(1, 0),
    ["'at ' .. a"] = "at vec(3, 4)",
    ["tostring(-vec(0, 0.5))"] = "vec(0, -0.5)",
  } do
    assert_near(game:eval(code), expected, 1e-12, code)
  end
end)

test("very long and very short vecs keep their length and direction", function()
  local game = play()
  for _, scale in ipairs { 1e-300, 1e-170, 1e170, 1e300 } do
    local v = ("(vec(3, 4) * %g)"):format(scale)
    assert_near(game:eval(v .. ":length()") / scale, 5, 1e-12, v)
    assert_near(game:eval(v .. ":distance(vec(0, 0))") / scale, 5, 1e-12, v)
    assert_near(game:eval(v .. ":normalized()"), vec(0.6, 0.8), 1e-12, v)
    assert_near(game:eval(v .. (":limited(%g)"):format(scale)) / scale, vec(0.6, 0.8), 1e-12, v)
  end
end)

test(
  "a vec is immutable and finite",
  function()
    refuses("function scene.init() ball = world.circle() end", {
      { "ball.pos.x = 1", "body.x" },
      { "ball.vel.y = 1", "body.vy" },
      { "vec(0 / 0, 1)", "x must be a finite number, not NaN" },
      { "vec(1, math.huge)", "y must be a finite number, not infinity" },
      { "vec(1)", "y must be a number, not nil" },
      { "local _ = vec(1, 1) / 0", "not finite" },
      { "local _ = vec(1e300, 1) * 1e300", "not finite" },
      { "local _ = vec(1, 1) + 1", "must be a vec, not 1" },
      { "local _ = vec(1, 1) * '2'", 'must be a number, not "2"' },
      { "vec(1, 1).length()", "call it with ':'" },
      { "vec(1, 1):dot { x = 1, y = 1 }", "must be a vec, not a table" },
    })
  end
)

test("colors", function()
  local game = play()
  for code, expected in pairs {
    ["color.rgb(1, 0.2, 0)"] = "#ff3300",
    ["color.rgb(1.5, -1, 0, 0.6)"] = "#ff000099",
    ["color.hsv(1 / 3, 1, 1)"] = "#00ff00",
    ["color.hsv(-1 / 3, 1, 1)"] = "#0000ff",
    ["color.hsv(0.5, 0, 0.4)"] = "#666666",
    ["color.mix('red', '#00f', 0.2)"] = "#cc0033",
    ["color.mix('red', 'blue', 7)"] = "#0000ff",
    ["color.fade('rebeccapurple', 0.2)"] = "#66339933",
    ["color.fade('#11223388', 0.5)"] = "#11223344",
    ["color.palette(3) == color.palette(13)"] = "true",
    ["color.palette(-1) == color.palette(9)"] = "true",
    ["color.palette(3) == color.palette(4)"] = "false",
    ["color.rgb(0.2, 0.4, 0.6, 0.8).b"] = "0.6",
  } do
    assert_equal(game:eval(("tostring(%s)"):format(code)), expected, code)
  end
  refuses("", {
    { "color.rgb(255, 0, 0)", "red must be from 0 to 1, not 255" },
    { "color.hsv(0 / 0, 1, 1)", "NaN" },
    { "color.fade('tomatoe', 1)", "did you mean 'tomato'?" },
    { "color.fade('#12345', 1)", "#12345" },
    { "color.rgb(0, 0, 0).r = 1", "cannot be changed" },
  })
end)

local CIRCLES = "function at(x, radius, mass) return { pos = vec(x, 0), radius = radius, mass = mass } end"

test("touching is not overlapping, and the penetration takes a out of b", function()
  local game = play(CIRCLES)
  assert_equal(game:eval("geom.overlaps(at(0, 4), at(10, 6))"), false)
  assert_equal(game:eval("geom.overlaps(at(0, 4), at(9.999, 6))"), true)
  assert_equal(game:eval("geom.penetration(at(0, 4), at(10, 6))"), nil)
  assert_near(game:eval("geom.penetration({ pos = vec(3, 4), radius = 9 }, at(0, 6))"), vec(6, 8))
  assert_near(game:eval("geom.penetration(at(5, 4), at(5, 6))"), vec(10, 0))
  assert_near(game:eval("geom.penetration(world.circle { x = 2, vx = 99 }, at(17, 10))"), vec(-5, 0))
end)

test("geom.separate shares the move by mass", function()
  local game = play(CIRCLES .. " function apart(a, b) return { geom.separate(a, b), a.pos.x, b.pos.x } end")
  assert_near(game:eval("apart(at(0, 10), at(12, 10))"), { true, -4, 16 })
  assert_near(game:eval("apart(at(0, 10, 1), at(12, 10, 3))"), { true, -6, 14 })
  assert_near(game:eval("apart(at(0, 10), at(20, 10))"), { false, 0, 20 })
  assert_near(game:eval("apart(world.circle { fixed = true }, world.circle { x = 12 })"), { true, 0, 20 })
  assert_near(game:eval("apart(at(0, 10), world.circle { x = 12, fixed = true })"), { true, -8, 12 })
  assert_near(game:eval("local a = at(0, 10) return apart(a, a)"), { false, 0, 0 })
end)

test("100,000 points in a donut are uniform by area", function()
  local least, most, inside, sectors = play():eval [[
    local center, least, most, inside, sectors = vec(300, -50), math.huge, 0, 0, {}
    for _ = 1, 100000 do
      local offset = random.in_donut(center, 100, 200) - center
      local distance, sector = offset:length(), math.floor(offset:angle() / math.pi * 6) % 12 + 1
      least, most = math.min(least, distance), math.max(most, distance)
      if distance < 150 then inside = inside + 1 end
      sectors[sector] = (sectors[sector] or 0) + 1
    end
    return least, most, inside, sectors
  ]]
  assert(least >= 100 - 1e-9 and most <= 200 + 1e-9)
  assert_near(inside / 100000, (150 ^ 2 - 100 ^ 2) / (200 ^ 2 - 100 ^ 2), 0.01)
  for sector = 1, 12 do
    assert_near(sectors[sector], 100000 / 12, 440, "five standard deviations")
  end
end)

test("the other random functions have the right ranges and odds", function()
  local game = play [[
    function share(happens)
      local count = 0
      for _ = 1, 10000 do count = count + (happens() and 1 or 0) end
      return count / 10000
    end
  ]]
  for code, odds in pairs {
    ["random.range(-2, 6) < 0"] = 1 / 4,
    ["math.abs(random.range(-2, 6) - 2) <= 4"] = 1,
    ["random.int(3, 5) == 3"] = 1 / 3,
    ["random.int(3, 5) == 5"] = 1 / 3,
    ["random.chance(0.1)"] = 0.1,
    ["random.chance(0)"] = 0,
    ["random.chance(1)"] = 1,
    ["random.pick { 'a', 'b', 'c', 'd' } == 'd'"] = 1 / 4,
    ["random.pick {} == nil"] = 1,
    ["table.concat(random.shuffle { 1, 2, 3 }) == '123'"] = 1 / 6,
    ["table.concat(random.shuffle { 1, 2, 3 }) == '231'"] = 1 / 6,
    ["math.abs(random.direction():length() - 1) < 1e-12"] = 1,
    ["random.direction().x > 0.5"] = 1 / 3,
    ["random.in_rect(10, 20, 100, 50).y > 60"] = 1 / 5,
    ["random.in_rect(vec(10, 20), 100, 50).x < 35"] = 1 / 4,
    ["random.in_circle(5, 5, 10):distance(vec(5, 5)) < 5"] = 1 / 4,
  } do
    local five_deviations = 5 * math.sqrt(odds * (1 - odds) / 10000)
    assert_near(game:eval(("share(function() return %s end)"):format(code)), odds, five_deviations, code)
  end
end)

test("the seed decides the numbers, which math.random shares", function()
  local function first(seed, before)
    return play("", { seed = seed }):eval(before .. " return random.range(0, 1)")
  end
  assert_equal(first(5, ""), first(5, ""))
  assert(first(5, "") ~= first(6, ""))
  assert(first(5, "") ~= first(5, "math.random()"))
end)

test(
  "a refused call takes no random numbers and moves nothing",
  function()
    refuses(CIRCLES .. " near = at(0, 5)", {
      { "random.in_donut(vec(0, 0), 200, 100)", "min_radius, 200, is above max_radius, 100" },
      { "random.in_donut(vec(0, 0), -1, 100)", "min_radius must be from 0" },
      { "random.in_circle(vec(0, 0), 0 / 0)", "NaN" },
      { "random.in_circle(nil, 5)", "a vec or two numbers" },
      { "random.in_rect(0, 0, -5, 5)", "the width" },
      { "random.range(0, math.huge)", "infinity" },
      { "random.int(5, 1)", "is above" },
      { "random.int(1, 2.5)", "whole number" },
      { "random.pick('abc')", "must be a table" },
      { "geom.overlaps(near, at(0, -1))", "radius" },
      { "geom.separate(near, { x = 0, y = 0, radius = 5 })", "pos must be a vec" },
      { "geom.separate(near, at(1, 5, 0))", "mass" },
    })
  end
)
