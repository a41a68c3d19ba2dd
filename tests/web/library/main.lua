-- Prints what could depend on the C library, the size of a pointer, or the CPU.
function scene.init()
  for _ = 1, 200 do
    local x, y = random.range(0, 100), random.range(-9, 9)
    local line = ("%a "):rep(10)
    print(
      line:format(
        x ^ y,
        x % y,
        x // y,
        math.sin(x),
        math.tan(x),
        math.exp(y),
        math.log(x),
        math.log(x, 3),
        math.atan(x, y),
        math.asin(y / 9)
      )
    )
    print(x, ("%.17g %5.2f %e"):format(x, y, x), tonumber(tostring(x)) == x, math.random(1 << 60))
  end
  print(0 / 0, -(0 / 0), math.sqrt(-1), 1 / 0, -0.0, math.maxinteger, 2 ^ 63, 1e308 * 10)

  local keys = { b = 1, a = 2, [3] = 3, [-1.5] = 4, [true] = 5, [{}] = 6, [print] = 7, ["é"] = 8 }
  for key, value in pairs(keys) do
    print(key, value)
  end
  local list = {}
  for i = 1, 300 do
    list[i] = { rank = i * 7 % 5, i = i }
  end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  print(list[1].i, list[150].i, list[1], "Z" < "a", "é" < "z", ("é"):upper(), os.time(), os.date("%c"))
  print(draw.measure("Été, мир", { size = 23 }))

  -- The web's copy of the font is slimmed.
  local every_character = {}
  for code = 0x20, 0x2FFF do
    every_character[#every_character + 1] = "A" .. utf8.char(code)
  end
  print(draw.measure(table.concat(every_character) .. "😀"))
end
