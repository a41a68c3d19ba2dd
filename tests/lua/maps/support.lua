-- What the tests of maps share.
local here = debug.getinfo(1, "S").source:match("^@(.*)/") or "."
local support = dofile(here .. "/../api/support.lua")
support.kit = dofile(here .. "/../draw/kit.lua")
return support
