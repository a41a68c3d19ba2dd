-- Orrery as a Wayland client. Weston's screen is an X window, so it gets real keys and clicks.
local shell = require "e2e.shell"
local window = require "e2e.window"

local GLFW = assert(os.getenv("ORRERY_GLFW"), "run this through tests/systems/wayland.sh")

-- Weston puts a window anywhere. One of this size always covers the middle of the screen.
local SCENE = [[
scene.config { width = 700, height = 420, background = "red" }
function scene.update()
  if input.pressed("mouse1") then print(("click %.0f %.0f"):format(input.mouse:unpack())) end
  if scene.tick % 20 == 0 then print("old code") end
end
]]

-- A window is hidden by going to the second workspace, which needs Weston 10 or earlier.
local SETTINGS = [[
[shell]
num-workspaces=2
panel-position=none
background-color=0xff0000ff
startup-animation=none
]]

local function open_weston(folder)
  local weston = window.open(folder, {
    program = "weston",
    brief = true,
    screen = "800x600",
    env = { XDG_RUNTIME_DIR = folder.private },
    "--backend=x11-backend.so",
    "--use-pixman",
    "--config=" .. folder:path("weston.ini"),
    "--socket=wayland-0",
    "--width=800",
    "--height=600",
  })
  weston.process:expect_err("desktop%-shell%.so")
  weston:expect_pixel(400, 300, 0, 0, 255)
  return weston
end

-- Of the red rectangle that covers the middle of the screen.
local function top_left(weston)
  local function is_red(x, y) return ("%d %d %d"):format(weston:pixel(x, y)) == "255 0 0" end
  local left, top = 400, 300
  while left > 0 and is_red(left - 1, 300) do
    left = left - 1
  end
  while top > 0 and is_red(400, top - 1) do
    top = top - 1
  end
  return vec(left, top)
end

test("a click lands under a pointer that has not moved, and a hidden window runs on", function()
  local folder <close> = shell.folder { ["main.lua"] = SCENE, ["weston.ini"] = SETTINGS }
  local weston <close> = open_weston(folder)
  weston:xdotool("mousemove", 100, 100, "mousemove", 450, 330)

  local env = { XDG_RUNTIME_DIR = folder.private, WAYLAND_DISPLAY = "wayland-0", LD_LIBRARY_PATH = GLFW }
  local game <close> = folder:start { env = env }
  weston:expect_pixel(400, 300, 255, 0, 0)
  local corner = top_left(weston)
  local function expect_click_at(x, y)
    weston:xdotool("click", 1)
    assert_equal(game:expect("click (%d+ %d+)"), ("%d %d"):format(x - corner.x, y - corner.y))
  end
  expect_click_at(450, 330)

  local function hide()
    weston:key("super+F2")
    weston:expect_pixel(400, 300, 0, 0, 255)
  end
  hide()
  weston:xdotool("mousemove", 600, 350)
  folder:edit("main.lua", "old code", "new code")
  game:expect("new code\nnew code\nnew code\n")

  weston:key("super+F1")
  shell.wait_until(function() return top_left(weston) == corner end, "the workspace to slide in")
  expect_click_at(600, 350)

  hide()
  assert_equal(game:stop(), 0)
end)
