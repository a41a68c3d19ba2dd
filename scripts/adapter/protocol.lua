-- The base of the Debug Adapter Protocol: framing, responses and events, and checking arguments.
-- https://microsoft.github.io/debug-adapter-protocol/specification
local native = require "adapter.native"

local protocol = {
  ---What the client said of itself, in `initialize`.
  ---@type table<string, any>
  client = {},
}

local HEADER_LIMIT, MESSAGE_LIMIT = 1 << 10, 1 << 20

local last_seq = 0
local input, to_skip = "", 0

---Encodes as null.
function protocol.null() end

local function send(message)
  last_seq = last_seq + 1
  message.seq = last_seq
  local text = native.encode(message)
  native.send(("Content-Length: %d\r\n\r\n"):format(#text) .. text)
end

---@param body? table
function protocol.event(name, body) send { type = "event", event = name, body = body } end

local function response_to(request, success)
  return {
    type = "response",
    request_seq = math.type(request.seq) == "integer" and request.seq or 0,
    command = type(request.command) == "string" and request.command or "",
    success = success,
  }
end

---@param body? table
function protocol.respond(request, body)
  local response = response_to(request, true)
  response.body = body
  send(response)
end

---@param problem string
function protocol.respond_with_error(request, problem)
  local response = response_to(request, false)
  -- Braces in a format name its variables, so the text goes in one.
  local details = { id = 1, format = "{problem}", variables = { problem = problem } }
  response.message, response.body = problem, { error = details }
  send(response)
end

---Ends a request with an error response.
---@param problem string
function protocol.refuse(problem) error({ refusal = problem }) end

local function kind_of(value)
  if type(value) == "table" then return getmetatable(value) and "array" or "object" end
  return type(value) == "number" and math.tointeger(value) and "integer" or type(value)
end

---A member of an object, which must be of that kind. With a "?" after the kind it may be missing.
---@param kind string "string", "integer", "boolean", "object" or "array"
---@return any
function protocol.get(object, name, kind)
  if kind_of(object) ~= "object" then protocol.refuse(("expected an object with '%s'"):format(name)) end
  local value, wanted, is_optional = object[name], kind:match("^(%a+)(%??)$")
  if value == nil and is_optional == "?" then return nil end
  if kind_of(value) ~= wanted then
    protocol.refuse(("'%s' must be %s %s"):format(name, wanted:find("^[aio]") and "an" or "a", wanted))
  end
  return wanted == "integer" and math.tointeger(value) or value
end

---@param bytes string
function protocol.feed(bytes)
  local skipped = math.min(to_skip, #bytes)
  input, to_skip = input .. bytes:sub(skipped + 1), to_skip - skipped
end

local function reject(problem) protocol.respond_with_error({}, "malformed message: " .. problem) end

-- Returns the content of the next message, false if it was malformed, or nil if it has yet to come.
local function next_content()
  local _, header_end = input:find("\r\n\r\n", 1, true)
  if not header_end then
    if #input <= 2 * HEADER_LIMIT then return nil end
    input = input:sub(-HEADER_LIMIT)
    reject("the header is too long")
    return nil
  end

  local digits = input:sub(1, header_end):lower():match("content%-length: *(%d+) *\r\n")
  local size = digits and math.tointeger(tonumber(digits))
  if not size or size > MESSAGE_LIMIT then
    local rest = input:sub(header_end + 1)
    input, to_skip = "", size or 0
    protocol.feed(rest)
    reject(size and "it is larger than 1 MB" or "the header has no Content-Length")
    return false
  end

  if #input < header_end + size then return nil end
  local content = input:sub(header_end + 1, header_end + size)
  input = input:sub(header_end + size + 1)
  return content
end

---The next request that has come whole. Anything malformed before it is answered with an error.
---@return { command: string, arguments: any }?
function protocol.next_request()
  for content in next_content do
    local message, problem = native.decode(content or "{}")
    if not message then
      reject(problem)
    elseif
      message.type == "request"
      and type(message.command) == "string"
      and kind_of(message.seq) == "integer"
    then
      return message
    elseif content then
      protocol.respond_with_error(message, "malformed message: expected a request with a seq and a command")
    end
  end
end

---The protocol's lines may count from 0.
---@return integer
function protocol.line_offset() return protocol.client.linesStartAt1 == false and -1 or 0 end

return protocol
