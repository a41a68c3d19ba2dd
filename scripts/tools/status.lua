-- The timeline's status. main.lua reads it afresh around each event and frame.
return require("tools.native").read_status({})
