---@meta adapter.native
-- The debug adapter's bridge to the engine, written in engine/tools/adapter.

local native = {}

-- The editor

---Waits at most `seconds`.
---@return string? bytes Maybe empty. nil once the input has ended.
function native.receive(seconds) end

function native.send(bytes) end

---A table is an array if it has items or came from `array`. A function stands for null.
---@return string
function native.encode(value) end

---Null is nil in an object, and false in an array. Arrays have a metatable.
---@return any
---@return string? problem
function native.decode(text) end

---@return table
function native.array() end

---@return number seconds
function native.clock() end

-- Files

---@return string? path Absolute and free of links, if there is such a file.
function native.resolve(path) end

---@return table<integer, boolean>? lines Those that have code, if the file on disk compiles.
function native.code_lines(path) end

-- The game. The rest may be called only once this has succeeded.

---@param arguments string[]
---@param seed? integer
---@return boolean
function native.launch(program, arguments, seed, is_headless, is_realtime) end

---@return tools.Status status Only the mode, the ticks, start_revision, has_game, has_draft and is_replay.
function native.status() end

function native.set_mode(mode) end
function native.seek(tick) end

---A journalled event.
---@return string? results
---@return string? problem
function native.eval(code) end

---@return { file: string, line: integer, message: string }?
function native.error() end

---@return string? path Of the scene's folder, if it is on disk.
function native.folder() end

---@return integer? version
function native.source_version(file) end

---@return string?
function native.source_text(version) end

return native
