-- What engine/tools/tools.c calls.
local main = {}

function main.start() end
function main.event() end
function main.frame() end

return main
