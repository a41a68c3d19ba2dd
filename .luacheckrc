std = "lua54"
max_line_length = 110
self = false

-- The engine's globals are those that its annotation files define.
local lfs = require "lfs"
local api = {}
if lfs.attributes("scripts/api") then
  for name in lfs.dir("scripts/api") do
    if name:match("%.lua$") then
      for line in io.lines("scripts/api/" .. name) do
        api[#api + 1] = line:match("^([%a_]+) = ") or line:match("^function ([%a_]+)%(")
        api[#api + 1] = line:match("^function (math%.[%a_]+)")
      end
    end
  end
end
globals = api

-- Annotations declare functions without bodies, and document them at length.
files["scripts/api"] = { unused_args = false, ignore = { "241" }, max_comment_line_length = 140 }
files["**/*.d.lua"] = { unused_args = false, ignore = { "241" } }
files["tests"] = { read_globals = { "test", "launch" } }
files["tests/unit/script/scenarios"] = { read_globals = { "equal", "contains", "prepare", "failure" } }
