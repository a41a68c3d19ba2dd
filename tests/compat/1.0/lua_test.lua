-- Lua as the sandbox has it, and the engine's own values.
local group = require("compat.suite").group()

-- `source` runs in scene.init, and again on a key after a reload.
local function case(name, source)
  group:recording(name, {
    scene = "local ROUND = 1\nlocal function run()\n" .. source .. [[

      end
      function scene.init() run() end
      function scene.update() if input.pressed("space") then run() end end]],
    play = function(game)
      game:step(2)
      game:edit("main.lua", "ROUND = 1", "ROUND = 2")
      game:tap("space")
      game:step(2)
    end,
  })
end

case(
  "pairs",
  [[
  local function values(t)
    local list = {}
    for _, value in pairs(t) do list[#list + 1] = value end
    return table.concat(list, " ")
  end
  local old, action, body, young = {}, function() end, world.circle { x = ROUND * 50 }, {}
  print(values { [young] = "young", [body] = "body", [action] = "function", [old] = "old", [true] = "true",
    [false] = "false", b = "b", ab = "ab", a = "a", B = "B", ["é"] = "é", [""] = "empty", ["10"] = "'10'",
      ["9"] = "'9'",
    ["a\0"] = "a0", [2.5] = 2.5, [-1] = -1, [math.huge] = "inf", [1 << 60] = "big", [0] = 0, "one", "two",
      "three" })
  local many = {}
  for i = 1, 60 do
    many[i % 2 == 0 and "a_long_common_prefix_" .. random.int(1, 999) or random.int(-99, 99)] = i
  end
  print(values(many))
  local key, value = next(many)
  while key do
    if value % 3 == 0 then many[key] = nil end
    key, value = next(many, key)
  end
  print(values(many))
  for k, v in pairs(many) do many[k] = v % 2 == 0 and -v or nil end
  print(values(many), values(setmetatable({}, { __pairs = function() return ipairs { "own" } end })))
  kept = many]]
)

case(
  "sort",
  [[
  local rows, calls, order = {}, 0, {}
  for i = 1, 50 * ROUND do rows[i] = { rank = random.int(1, 6), number = i } end
  table.sort(rows, function(a, b) calls = calls + 1 return a.rank < b.rank end)
  for i, row in ipairs(rows) do order[i] = row.number end
  print(calls, table.concat(order, " "))
  table.sort(order, function() return random.chance(0.5) end)
  print(table.concat(order, " "))
  local words = { "b", "é", "B", "ab", "", "a", "_" }
  table.sort(words)
  print(table.concat(words, ","), "a" < "B")]]
)

case(
  "random",
  [[
  print(scene.seed, math.random(), math.random(6), math.random(-5, 1 << 40), math.random(0))
  print(random.range(-1, 1), random.int(1, 1000), random.chance(0.5), random.pick { "a", "b", "c", "d" })
  print(table.concat(random.shuffle { 1, 2, 3, 4, 5, 6, 7, 8, 9 }))
  kept = { random.direction(), random.in_rect(1, 2, 30, 40), random.in_circle(vec(5, 5), 9),
    random.in_donut(vec.zero, 3, 4) }
  print(table.unpack(kept))
  particles.burst(vec.zero, "explosion")
  camera.shake(5)
  audio.play("coin")
  print(math.random(1000))
  math.randomseed(42 * ROUND)
  print(math.random(1000), os.time(), os.date("%Y-%m-%d %H:%M:%S"), os.clock())]]
)

case(
  "math",
  [[
  local FUNCTIONS = {
    power = function(x) return math.abs(x) ^ 1.7 end,
    square = function(x) return x ^ 2 end,
    modulo = function(x) return x % 0.7 + x // 0.3 + math.fmod(x, 1.1) end,
    arcs = function(x) return math.asin(x % 1) + math.acos(x % 1) end,
    angle = function(x) return math.atan(x, 3 - x) + math.atan2(1, x) end,
    logs = function(x) return math.log(x * x) + math.log(x * x, 2) + math.log(x * x,
      7) + math.log10(x * x) end,
    growth = function(x) return math.exp(x % 30) + math.pow(2, x % 9) + math.sqrt(x * x + 1) end,
    extras = function(x) return math.clamp(x, -3, 8) + math.lerp(2, x,
      0.3) + math.round(x) + math.sign(x) end,
    sin = math.sin, cos = math.cos, tan = math.tan,
  }
  for name, f in pairs(FUNCTIONS) do
    local bits = 0
    for i = 1, 300 do
      bits = bits * 31 + string.unpack("<i8", string.pack("<d",
        f((i * 0.37 * ROUND - 40) * 10 ^ (i % 9 - 4))))
    end
    print(name, bits)
  end
  print(math.round(-2.5), math.round(0.5), 7 // 2, -7 % 3, 2 ^ 53, 1 / 0, math.maxinteger + 1, 10 ^ 0.5,
    1e15, 1e100)]]
)

case(
  "strings",
  [[
  local text = ("the %d quick (brown (été)) foxes, 0x%X"):format(ROUND, 48879)
  print(text:find("(%a+) %("), text:match("%b()"), text:match("()%f[%w]fox()"), text:find("(", 1, true))
  print(text:gsub("%w+", string.upper, 3))
  print(text:gsub("(%a)(%a-)(%s)", "%3%2%1"), text:gsub("", "-", 4),
    text:gsub("%a+", { the = "a", foxes = false }))
  for word, mark in text:gmatch("([^%s,]+)(,?)", 12) do print(word, mark, utf8.len(word), #word) end
  print(("%5.2f|%-6s|%q|%g|%a|%e|%03d"):format(math.pi, "ab", "a\n\0", 1e20, 0.1, 1234.5, 7))
  print(tonumber("0x1p4"), tonumber(" 12 "), tonumber("z", 36), tonumber("1e"), 0.1 + 0.2, -0.0, 3.0, "1" + 2)
  print(("ab"):rep(3, ","), text:reverse():byte(1, 3), utf8.char(233, 8364),
    string.unpack("<i2z", "\1\2hi\0"))
  print(load("return ... * 2")(21), select(2, pcall(error, { 1 }))[1], pcall(error, "plain", 0))
  print(pcall(function() error("with a line") end))
  local counter = coroutine.wrap(function(n)
    local _ <close> = setmetatable({}, { __close = function() print("closed") end })
    return coroutine.yield(n + 1) * 2
  end)
  print(counter(1), counter(5))]]
)

case(
  "vecs_and_colors",
  [[
  local a, b = vec(3.1 * ROUND, -4), vec.polar(0.7, 2)
  kept = { a + b, a - b, a * b, a / b, -a * 2, a:normalized(), a:limited(2), a:rotated(1), a:perpendicular(),
    a:lerp(b, 0.3), a:reflect(b), a:length(), a:length2(), a:distance(b), a:dot(b), a:cross(b), a:angle() }
  print(table.unpack(kept))
  print("at " .. a, a == vec(a:unpack()), vec.zero:normalized(), (pcall(vec, 0 / 0, 1)))
  tints = { color.rgb(0.1, 0.5, 0.9), color.hsv(1.3, 0.6, 0.8, 0.5), color.mix("tomato", "#08f", 0.25),
    color.fade("#12345678", 0.5), color.palette(13), world.circle({ x = 50 * ROUND }).color }
  print(table.unpack(tints))
  print(tints[2].r, tints[2].a, draw.measure("Orrery été", { size = 24 }))]]
)

-- These stand where stock Lua has addresses. Where they start depends on the size of the API.
case(
  "serial_numbers",
  [[
  local function serial(object) return tonumber(("%p"):format(object)) end
  local first, action, thread = {}, function() end, coroutine.create(print)
  print(serial(action) - serial(first), serial(thread) - serial(first), tostring(first) == tostring(first))
  print((tostring(first):gsub("%x", "#")), (tostring(action):gsub("%x", "#")))]]
)
