-- What the console shows: printing, the engine's remarks, and lines with their results.
local log = {
  ---@type { kind: string, text: string, lines?: string[], width?: number }[]
  entries = {},
}

local ENTRY_LIMIT, SIZE_LIMIT = 1000, 256 << 10

local size = 0

---@param kind "print"|"change"|"warning"|"error"|"input"|"result"
---@param text string
function log.add(kind, text)
  local entries = log.entries
  entries[#entries + 1] = { kind = kind, text = text }
  size = size + #text
  while #entries > ENTRY_LIMIT or size > SIZE_LIMIT and #entries > 1 do
    size = size - #table.remove(entries, 1).text
  end
end

function log.clear()
  log.entries, size = {}, 0
end

return log
