-- What the game prints, as output events. A tick has run to its end before the editor stops in it,
-- so its printing is held, and let out as the steps pass the lines that printed it.
local protocol = require "adapter.protocol"

local output = {}

local queue = {} ---@type { category: string, text: string }[]
local held ---@type { tick: integer, sent: integer, count: integer }? `count` is of the items in the queue.

---@param category "stdout"|"stderr"|"console"
---@param text string
function output.add(category, text) queue[#queue + 1] = { category = category, text = text } end

local function send(category, text) protocol.event("output", { category = category, output = text }) end

function output.flush()
  for _, item in ipairs(queue) do
    if item.text ~= "" then send(item.category, item.text) end
  end
  queue, held = {}, nil
end

---Sends what has come since the hold began, or all if there is none.
function output.flush_unheld()
  if not held then return output.flush() end
  while queue[held.count + 1] do
    local item = table.remove(queue, held.count + 1)
    send(item.category, item.text)
  end
end

---What is waiting is of this tick.
function output.hold(tick) held = { tick = tick, sent = 0, count = #queue } end

---The editor has come to a moment by which that many bytes of its tick had been printed.
function output.reach(tick, printed)
  if not held or tick < held.tick then return end
  if tick > held.tick then return output.flush() end

  for i = 1, held.count do
    local item = queue[i]
    local size = item.category == "stdout" and math.min(#item.text, printed - held.sent) or 0
    if size > 0 then
      send("stdout", item.text:sub(1, size))
      item.text, held.sent = item.text:sub(size + 1), held.sent + size
    end
  end
end

---Takes what is waiting, to be said in another way.
---@return string
function output.take()
  local texts = {}
  for i, item in ipairs(queue) do
    texts[i] = item.text
  end
  queue, held = {}, nil
  return table.concat(texts)
end

return output
