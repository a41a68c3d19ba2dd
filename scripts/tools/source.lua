-- Lines of the scene's files, in colour.
local native = require "tools.native"
local text = require "tools.text"
local theme = require "tools.theme"

local source = {}

local cached_version, cached_lines

---Numbered as Lua numbers them. Empty for a file that could not be read.
---@param version? integer
---@return string[]
function source.lines(version)
  if version ~= cached_version or not cached_lines then
    local contents = (native.source_text(version) or ""):gsub("^\u{feff}", "")
    local lines, from = {}, 1
    while from <= #contents do
      local stop = contents:find("[\r\n]", from) or #contents + 1
      local ending = contents:sub(stop, stop + 1)
      lines[#lines + 1] = contents:sub(from, stop - 1)
      from = stop + ((ending == "\r\n" or ending == "\n\r") and 2 or 1)
    end
    cached_version, cached_lines = version, lines
  end
  return cached_lines
end

local function tint_of(token)
  if token.kind == "literal" then return token.text:find("^[%d.]") and theme.amber or theme.green end
  return token.kind == "keyword" and theme.violet or token.kind == "symbol" and theme.dim or theme.text
end

---One line of Lua, cut to a width and centred on `y`.
function source.draw(line, x, y, width)
  line = text.fit(line, theme.mono, width)
  local runs, from = {}, 1
  for _, token in ipairs(native.tokens(line)) do
    local run, tint, stop = runs[#runs], tint_of(token), token.at + #token.text - 1
    local is_mid_character = token.text:find("^[\x80-\xbf]")
    if run and (run.tint == tint or is_mid_character) then
      run.stop = stop
    else
      runs[#runs + 1] = { tint = tint, stop = stop }
    end
  end
  runs[#runs + 1] = { tint = theme.faint, stop = #line }
  for _, run in ipairs(runs) do
    local piece = line:sub(from, run.stop)
    native.text(piece, theme.mono, x, y, run.tint)
    x, from = x + native.measure(piece, theme.mono), run.stop + 1
  end
end

return source
