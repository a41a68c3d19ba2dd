-- Orrery built for another system, which $ORRERY_OTHER names and $ORRERY_EMULATOR runs.
local shell = require "e2e.shell"

local other = {
  program = assert(os.getenv("ORRERY_OTHER"), "run this through tests/systems/wine.sh or arm.sh"),
  emulator = assert(os.getenv("ORRERY_EMULATOR")),
}

-- Wine shows the whole disk as drive Z.
function other.windows_path(path) return "Z:" .. path:gsub("/", "\\") end

-- Arguments for Folder:run, Folder:start or window.open. `arguments.program` is another such program.
function other.command(arguments)
  return {
    program = other.emulator,
    cwd = arguments.cwd,
    env = arguments.env,
    arguments.program or other.program,
    table.unpack(arguments),
  }
end

-- Returns stdout and stderr. It has to succeed.
function other.run(folder, arguments)
  local status, out, err = folder:run(other.command(arguments))
  assert(status == 0, ("%s ended with %s:\n%s%s"):format(shell.join(arguments), status, out, err))
  return out, err
end

return other
