---@meta
-- Save data lives in [a folder](formats.md#save-data) that is named by the scene's `id`. What the scene sees of it
-- rewinds with the game. Loops, ghosts, replays and tests never write to disk.

---@class storage
storage = {}

---Saves a value; nil deletes it. The file is replaced whole or not at all. Shared tables and cycles are kept,
---but not metatables. It is written in the background, within about 0.1 s and before the game exits, so even a
---save on every tick is cheap. A failure to write gives a warning.
---@param name string Up to 64 bytes.
---@param value any A boolean, number, string, vec or colour, or tables of those: up to 100 deep and 64 MB.
function storage.save(name, value) end

---A copy of what was saved, or nil. A damaged file gives nil and a warning, and is kept.
---@param name string
---@return any
function storage.load(name) end
