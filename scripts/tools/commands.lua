-- Everything that the tools can do, by name. Keys, buttons and the help all come from this table.
local native = require "tools.native"

local commands = {}

local host_keys = native.about().host_keys

---Whether a host, such as the playground, has buttons and keys of its own for the commands.
commands.is_hosted = host_keys ~= nil

---@class tools.Command
---@field name string
---@field label string For a button.
---@field about string For the help and the tip.
---@field key? string "f5" or "shift+f5"
---@field run fun()
---@field release? fun() For one that lasts while its key or button is held.
---@field is_on? fun(): boolean

---@type table<string, tools.Command>
commands.named = {}
local by_key, held = {}, {}

---@param list tools.Command[]
function commands.add(list)
  for _, command in ipairs(list) do
    commands.named[command.name] = command
    if command.key then by_key[command.key] = command end
  end
end

---"Shift+F5", or nil.
---@param command tools.Command
---@return string?
function commands.keys(command)
  if host_keys then return host_keys:match("%f[%w_]" .. command.name .. "=(%S+)") end
  return command.key and (command.key:gsub("%f[%w]%l", string.upper))
end

---@param name string
---@return string?
function commands.keys_of(name) return commands.keys(commands.named[name]) end

---@param name string
---@param is_down boolean
function commands.press(name, is_down)
  local command = commands.named[name]
  local action = command and command[is_down and "run" or "release"]
  if action then action() end
end

---The names of those that are switched on, each followed by a space.
---@return string
function commands.list_active()
  local names = {}
  for name, command in pairs(commands.named) do
    if command.is_on and command.is_on() then names[#names + 1] = name .. " " end
  end
  table.sort(names)
  return table.concat(names)
end

---@param event tools.Event Of a key.
---@return boolean is_taken
function commands.key_event(event)
  if event.type == "up" then
    local command = held[event.key]
    held[event.key] = nil
    if command and command.release then command.release() end
    return command ~= nil
  end
  local command = event.shift and by_key["shift+" .. event.key] or by_key[event.key]
  if command and not event.repeated then
    held[event.key] = command
    command.run()
  end
  return command ~= nil
end

return commands
