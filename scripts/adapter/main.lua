-- What engine/tools/adapter/adapter.c calls: it takes the editor's requests, and hears from the game.
local breakpoints = require "adapter.breakpoints"
local control = require "adapter.control"
local native = require "adapter.native"
local output = require "adapter.output"
local protocol = require "adapter.protocol"
local values = require "adapter.values"

local get, refuse = protocol.get, protocol.refuse

local main = { hear = output.add, quit = control.quit, forget_game = control.forget_game }

local CAPABILITIES = {
  supportsConfigurationDoneRequest = true,
  supportsConditionalBreakpoints = true,
  supportsDataBreakpoints = true,
  supportsStepBack = true,
  supportsEvaluateForHovers = true,
  supportsExceptionInfoRequest = true,
  supportsTerminateRequest = true,
  supportsCancelRequest = true,
}

-- After the game has ended, the editor has this long to send `disconnect`.
local FAREWELL_SECONDS = 5

local launch -- its arguments, once it has succeeded
local is_configured, is_started, is_disconnected = false, false, false
local ended_at

local function start_if_ready()
  if is_started or not (launch and is_configured) then return end
  is_started = true
  control.start(launch.stopOnEntry == true and control.is_debugging)
end

local function end_game()
  if ended_at or not launch then return end
  ended_at = native.clock()
  output.flush()
  protocol.event("exited", { exitCode = control.exit_status or 0 })
  protocol.event("terminated")
end

-- A handler returns the body of its response, and maybe a function to call once that has been sent.
-- These may come at any time.
local setup = {}

function setup.initialize(arguments)
  if get(arguments, "pathFormat", "string?") == "uri" then
    refuse("only the pathFormat 'path' is supported")
  end
  protocol.client = arguments
  return CAPABILITIES, function() protocol.event("initialized") end
end

function setup.launch(arguments)
  if launch then refuse("a game has been launched already") end
  local program, seed = get(arguments, "program", "string"), get(arguments, "seed", "integer?")
  local is_headless, is_realtime =
    get(arguments, "headless", "boolean?"), get(arguments, "realtime", "boolean?")
  local scene_arguments = get(arguments, "args", "array?") or {}
  for _, argument in ipairs(scene_arguments) do
    if type(argument) ~= "string" then refuse("'args' must be an array of strings") end
  end

  if not native.launch(program, scene_arguments, seed, is_headless, is_realtime) then
    local problem = output.take():gsub("^orrery: ", ""):gsub("\n$", "")
    refuse(problem ~= "" and problem or 'cannot open a window; try "headless": true')
  end
  if native.status().has_game then native.set_mode("paused") end
  launch, control.is_debugging = arguments, arguments.noDebug ~= true
  return nil, start_if_ready
end

function setup.configurationDone()
  is_configured = true
  return nil, start_if_ready
end

function setup.setBreakpoints(arguments)
  local body = breakpoints.set_lines(arguments)
  return body, control.breakpoints_changed
end

function setup.setDataBreakpoints(arguments)
  return breakpoints.set_data(arguments), control.breakpoints_changed
end

-- An error always stops the game, so there are no filters to set.
function setup.setExceptionBreakpoints() end

function setup.threads() return { threads = { { id = control.THREAD, name = "the game" } } } end

function setup.cancel(arguments)
  local progress_id = get(arguments, "progressId", "string?")
  return nil, function() control.cancel(progress_id) end
end

function setup.terminate() return nil, end_game end

function setup.disconnect() is_disconnected = true end

local function motion(step, is_backwards, body)
  return function()
    if not control.moment then refuse("the game is running") end
    return body, function() control.go(step, is_backwards) end
  end
end

-- These need a game.
local play = {
  continue = motion(nil, false, { allThreadsContinued = true }),
  reverseContinue = motion(nil, true),
  next = motion("over"),
  stepIn = motion("into"),
  stepOut = motion("out"),
  stepBack = motion("back", true),
  pause = function() return nil, control.pause end,
}

local function answer(request)
  local command = request.command
  local handler = setup[command] or play[command] or values[command]
  if not handler then refuse(("'%s' is not supported"):format(command)) end
  if not setup[command] and not launch then refuse("no game has been launched") end
  if not setup[command] and ended_at then refuse("the game has ended") end
  return handler(get(request, "arguments", "object?") or {})
end

local function handle(request)
  local succeeded, result, afterwards = pcall(answer, request)
  if not succeeded then
    return protocol.respond_with_error(
      request,
      type(result) == "table" and result.refusal or tostring(result)
    )
  end
  protocol.respond(request, result)
  if afterwards then afterwards() end
end

---@param seconds number
---@return boolean goes_on
function main.serve(seconds)
  local bytes = native.receive(control.is_searching() and 0 or seconds)
  protocol.feed(bytes or "")
  for request in protocol.next_request do
    handle(request)
    if is_disconnected then return false end
  end

  if ended_at then
    if native.status().mode ~= "stopped" then native.set_mode("paused") end
    return bytes ~= nil and native.clock() - ended_at < FAREWELL_SECONDS
  end
  if is_started then control.update() end
  if control.exit_status then end_game() end
  return bytes ~= nil
end

function main.ticked()
  if is_started and not ended_at then control.ticked() end
end

---The game is closed by now.
---@return integer status Of the process.
function main.finish()
  if not is_disconnected then end_game() end
  return 0
end

return main
