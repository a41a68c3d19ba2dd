---@meta
-- Paths are relative to the scene's folder, and cannot leave it. Saving a file that the scene has used reloads it.

---@class assets
assets = {}

---The contents of a UTF-8 text file. Lines end in "\n", and there is no byte order mark.
---@param path string
---@return string
function assets.text(path) end

---The value in a JSON file, as new tables. `null` is nil. An integer beyond 64 bits is an error.
---@param path string
---@return any
function assets.json(path) end

---The contents of any file, as they are.
---@param path string
---@return string
function assets.bytes(path) end

---Whether there is such a file.
---@param path string
---@return boolean
function assets.exists(path) end
