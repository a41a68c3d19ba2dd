-- What the drawing tests share: small scenes, pixel checks, and files made from scratch.
local kit = {}

kit.BLACK, kit.WHITE = { 0, 0, 0 }, { 255, 255, 255 }
kit.RED, kit.GREEN, kit.BLUE, kit.YELLOW = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }, { 255, 255, 0 }

-- A scene of 100 by 100 black pixels, one tick in. Its code starts on line 1.
function kit.scene(code, files)
  local all = { ["main.lua"] = 'scene.config { width = 100, height = 100, background = "black" } ' .. code }
  for path, contents in pairs(files or {}) do
    all[path] = contents
  end
  local game = launch { files = all }
  game:step()
  return game
end

function kit.drawing(code, files) return kit.scene("function scene.draw() " .. code .. " end", files) end

function kit.pixel(game, x, y, expected, tolerance)
  assert_near({ game:pixel(x, y) }, expected, tolerance or 0, ("pixel %g, %g"):format(x, y))
end

-- The white on the screen: its area in pixels, and its centre.
function kit.ink(game)
  local area, moment = 0, vec(0, 0)
  for y = 0, 99 do
    for x = 0, 99 do
      local share = game:pixel(x, y) / 255
      area, moment = area + share, moment + vec(x + 0.5, y + 0.5) * share
    end
  end
  return area, moment / math.max(area, 1e-9)
end

function kit.has_note(game, text)
  local notes = table.concat(game:notes(), "\n")
  assert(notes:find(text, 1, true), ("no note has '%s' in:\n%s"):format(text, notes))
end

-- Each case is the body of scene.draw and a part of the error that it must give, on line 1.
function kit.refuses(cases, files)
  for _, case in ipairs(cases) do
    local message = assert_error(function() kit.drawing(case[1], files) end, case[2])
    assert(tostring(message):find("main.lua:1:", 1, true), message)
  end
end

local function chunk(name, data)
  local crc = 0xFFFFFFFF
  for byte in (name .. data):gmatch(".") do
    crc = crc ~ byte:byte()
    for _ = 1, 8 do
      crc = crc >> 1 ~ 0xEDB88320 & -(crc & 1)
    end
  end
  return string.pack(">I4", #data) .. name .. data .. string.pack(">I4", crc ~ 0xFFFFFFFF)
end

-- As one stored block, of at most 65,535 bytes.
function kit.zlib(data)
  local low, high = 1, 0
  for i = 1, #data do
    low = (low + data:byte(i)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\1\1" .. string.pack("<I2I2", #data, 0xFFFF - #data) .. data .. string.pack(">I2I2", high, low)
end

-- `paint(x, y)` gives { r, g, b[, a] }.
function kit.png(width, height, paint)
  local parts = {}
  for y = 0, height - 1 do
    parts[#parts + 1] = "\0"
    for x = 0, width - 1 do
      local pixel = paint(x, y)
      parts[#parts + 1] = string.char(pixel[1], pixel[2], pixel[3], pixel[4] or 255)
    end
  end
  return "\x89PNG\r\n\x1a\n"
    .. chunk("IHDR", string.pack(">I4I4BBBBB", width, height, 8, 6, 0, 0, 0))
    .. chunk("IDAT", kit.zlib(table.concat(parts)))
    .. chunk("IEND", "")
end

function kit.plain_png(width, height, pixel)
  return kit.png(width, height, function() return pixel end)
end

-- A TrueType font whose lines are one em high, with one letter: "A" is a block that stands on the
-- line's bottom, one em high and `width` ems wide, and advances by that much. `change` may alter its
-- tables, each { tag, contents }.
function kit.font(width, change)
  local wide, pack = math.floor(width * 1000), string.pack
  local glyph = pack(">i2i2i2i2i2I2I2BBBB", 1, 0, 0, wide, 1000, 3, 0, 1, 1, 1, 1)
    .. pack(">i2i2i2i2i2i2i2i2", 0, 0, wide, 0, 0, 1000, 0, -1000)
  local tables = {
    { "cmap", pack(">I2I2I2I2I4I2I2I2I2I2I2", 0, 1, 3, 1, 12, 6, 12, 0, 65, 1, 1) },
    { "glyf", glyph },
    { "head", pack(">I4I4I4I4I2I2", 0x10000, 0, 0, 0x5F0F3CF5, 0, 1000) .. ("\0"):rep(34) },
    { "hhea", pack(">I4i2i2i2", 0x10000, 1000, 0, 0) .. ("\0"):rep(24) .. pack(">I2", 2) },
    { "hmtx", pack(">I2i2I2i2", wide, 0, wide, 0) },
    { "loca", pack(">I2I2I2", 0, 0, #glyph // 2) },
    { "maxp", pack(">I4I2I2I2", 0x10000, 2, 4, 1) .. ("\0"):rep(22) },
  }
  if change then change(tables) end
  local directory, body = pack(">I4I2I2I2I2", 0x10000, #tables, 0, 0, 0), ""
  for _, entry in ipairs(tables) do
    directory = directory .. entry[1] .. pack(">I4I4I4", 0, 12 + 16 * #tables + #body, #entry[2])
    body = body .. entry[2] .. ("\0"):rep(-#entry[2] % 4)
  end
  return directory .. body
end

return kit
