-- What the tests of maps share.
local here = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
local support = dofile(here .. "/../api/support.lua")
local kit = dofile(here .. "/../draw/kit.lua")
support.kit = kit

-- Four tiles of 10 pixels: red, green, blue, and one that is white with a yellow top right quarter.
support.SHEET = kit.png(40, 10, function(x, y)
  if x >= 35 and y < 5 then return kit.YELLOW end
  return ({ kit.RED, kit.GREEN, kit.BLUE, kit.WHITE })[x // 10 + 1]
end)

-- A Tiled map of 2 by 2 cells, whose tileset is that sheet. `tiles` goes within the tileset.
function support.tmx(body, attributes, tiles)
  return ([[<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10" %s>
 <tileset firstgid="1" name="sheet" tilewidth="10" tileheight="10"><image source="sheet.png"/>%s</tileset>
 %s
</map>]]):format(attributes or "", tiles or "", body)
end

function support.layer(csv, attributes)
  return ('<layer width="2" height="2" %s><data encoding="csv">%s</data></layer>'):format(
    attributes or 'name="Ground"',
    csv
  )
end

-- A scene of 100 by 100 pixels, one tick in, whose layout makes `map` of the file "level".
function support.show(level, options, files)
  files = files or {}
  files.level, files["sheet.png"] = level, files["sheet.png"] or support.SHEET
  return kit.scene(
    ([[scene.config { api = 2 } Coin = kind { radius = 2, fixed = true, sensor = true, worth = 1,
      visible = false }
    function scene.layout() map = world.map("level", { %s }) end]]):format(options or ""),
    files
  )
end

-- An Aseprite file. Each frame is a list of chunks, and may have a `duration`.
function support.aseprite(width, height, frames, flags)
  local body = ""
  for _, frame in ipairs(frames) do
    local chunks = table.concat(frame)
    body = body
      .. string.pack("<I4I2I2I2xxI4", 16 + #chunks, 0xF1FA, #frame, frame.duration or 100, 0)
      .. chunks
  end
  local header = string.pack("<I4I2I2I2I2I2I4", 128 + #body, 0xA5E0, #frames, width, height, 32, flags or 1)
  return header .. ("\0"):rep(128 - #header) .. body
end

function support.chunk(type, format, ...)
  local data = string.pack("<" .. format, ...)
  return string.pack("<I4I2", 6 + #data, type) .. data
end

function support.ase_layer(name, options)
  local o = options or {}
  return support.chunk(
    0x2004,
    "I2I2I2xxxxI2Bxxxs2I4",
    (o.hidden and 0 or 1) | (o.background and 8 or 0),
    o.type or 0,
    o.level or 0,
    o.mode or 0,
    o.opacity or 255,
    name,
    0
  )
end

-- A square of one colour.
function support.ase_cel(layer, rgb, side, z_index)
  local pixels = string.char(rgb[1], rgb[2], rgb[3], 255):rep(side * side)
  return support.chunk(
    0x2005,
    "I2i2i2BI2i2xxxxxI2I2c" .. #pixels,
    layer,
    0,
    0,
    255,
    0,
    z_index or 0,
    side,
    side,
    pixels
  )
end

return support
