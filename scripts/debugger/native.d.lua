---@meta debugger.native
-- Questions about a game's past, written in engine/tools/debugger. See engine/timeline/debugger.h.

local native = {}

---@class debugger.Moment
---@field tick integer
---@field stop? integer Without it, the end of the tick.
---@field retry? "load"|"eval"|"redraw" It is within a second attempt at what failed.

---@class debugger.Frame: tools.Place
---@field version? integer Of its file, at that time.
---@field is_outdated boolean It began before an edit to its function, and goes on in the old code.

---@class debugger.View
---@field activity string
---@field frames debugger.Frame[] The innermost first. None while the engine runs.
---@field answers (tools.Entry|false)[] One for each query.
---@field printed integer The bytes that the tick has printed so far.
---@field touched? tools.Entry[]

---@class debugger.Look
---@field [integer] { path: string, limit?: integer }
---@field touching? string At the physics: a subject, for what its body touches.
---@field shows? boolean The window is to show what had been drawn by then.

---@param moment debugger.Moment
---@param look debugger.Look
---@return debugger.View?
---@return string? problem
function native.look(moment, look) end

---The window shows whole frames again.
function native.end_look() end

---The end of what failed.
---@param of_console? boolean
---@return debugger.Moment?
function native.error_moment(of_console) end

---A subject is an expression, or "@" and a path.
---@return boolean can_be_evaluated
---@return string? problem
function native.check_subject(subject) end

---@class debugger.Goal
---@field is_backwards? boolean
---@field is_step? boolean
---@field steps_to_physics? boolean
---@field line_depth? integer
---@field return_depth? integer
---@field breakpoints? { file: string, line: integer, condition?: string }[]
---@field watches? string[] Subjects.
---@field watches_first_stop? boolean

---@class debugger.Finding: debugger.Moment
---@field reason "step"|"breakpoint"|"change"
---@field index integer Of the breakpoint or the watch.
---@field before? string
---@field after? string

---@class debugger.Search
local Search = {}

---@param seconds number
---@param last_tick? integer
---@return "running"|"found"|"empty"|"failed"
---@return any detail The tick that it has reached, a debugger.Finding, or why it failed.
function Search:run(seconds, last_tick) end

function Search:close() end

---@param from debugger.Moment
---@param goal debugger.Goal It must not change afterwards.
---@return debugger.Search
function native.search(from, goal) end

return native
