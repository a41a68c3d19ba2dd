---@meta
-- Keys are named by their position on a US keyboard, so `"w"` is the same key in every layout. The functions of
-- `input` read the keyboard, the mouse and every gamepad; `input.pad(n)` reads one gamepad.

---"mouse1" is the left button, "mouse2" the right and "mouse3" the middle. "shift", "ctrl" and "alt" stand for both sides.
---@alias Key
---| ("a" | "b" | "c" | "d" | "e" | "f" | "g" | "h" | "i" | "j" | "k" | "l" | "m" | "n" | "o" | "p" | "q")
---| ("r" | "s" | "t" | "u" | "v" | "w" | "x" | "y" | "z" | "0" | "1" | "2" | "3" | "4" | "5" | "6" | "7")
---| ("8" | "9" | "space" | "enter" | "escape" | "tab" | "backspace" | "insert" | "delete" | "home" | "end")
---| ("page_up" | "page_down" | "left" | "right" | "up" | "down" | "minus" | "equal" | "left_bracket")
---| ("right_bracket" | "backslash" | "semicolon" | "apostrophe" | "grave" | "comma" | "period" | "slash")
---| ("caps_lock" | "menu" | "pause" | "shift" | "ctrl" | "alt" | "left_shift" | "right_shift" | "left_ctrl")
---| ("right_ctrl" | "left_alt" | "right_alt" | "left_super" | "right_super" | "f1" | "f2" | "f3" | "f4")
---| ("f5" | "f6" | "f7" | "f8" | "f9" | "f10" | "f11" | "f12" | "num_0" | "num_1" | "num_2" | "num_3")
---| ("num_4" | "num_5" | "num_6" | "num_7" | "num_8" | "num_9" | "num_period" | "num_divide")
---| ("num_multiply" | "num_minus" | "num_plus" | "num_enter" | "mouse1" | "mouse2" | "mouse3" | "pad_a")
---| ("pad_b" | "pad_x" | "pad_y" | "pad_lb" | "pad_rb" | "pad_back" | "pad_start" | "pad_guide" | "pad_ls")
---| ("pad_rs" | "pad_up" | "pad_right" | "pad_down" | "pad_left" | "pad_lt" | "pad_rt")

---@alias Axis "left_x" | "left_y" | "right_x" | "right_y" | "left_trigger" | "right_trigger"

---@class input
---@field mouse Vec Read-only. The mouse's position in world coordinates.
---@field mouse_screen Vec Read-only. The mouse's position on the logical screen.
---@field mouse_delta Vec Read-only. How far the mouse moved on the screen during this tick.
---@field wheel number Read-only. Notches scrolled during this tick. Positive is up, away from you.
---@field text string Read-only. What was typed on this tick.
---@field cursor boolean Whether the mouse pointer shows. Default true.
---@field dead_zone number A stick that is tilted less than this reads as 0. Default 0.2.
---@field touch_screen boolean Read-only. Whether the player is using a touch screen, and sees the on-screen controls.
---@field finger_size number Read-only. The least size that a finger can hit, on the logical screen; 0 without a touch screen.
input = {}

---Whether a key, button or action is held down.
---@param name Key|string A key, a button or an action.
---@return boolean
function input.down(name) end

---Whether it was pressed on this tick. Every tap counts once, however short.
---@param name Key|string
---@return boolean
function input.pressed(name) end

---Whether it was released on this tick. An action is released when the last of its held keys is.
---@param name Key|string
---@return boolean
function input.released(name) end

---The direction of movement from WASD, the arrows, the d-pad, the left stick or the on-screen stick. Its length is at most 1.
---@return Vec
function input.move() end

---The direction of the right stick. Its length is at most 1.
---@return Vec
function input.aim() end

---A stick from -1 to 1, or a trigger from 0 to 1.
---@param name Axis
---@return number
function input.axis(name) end

---Whether any pad is plugged in.
---@return boolean
function input.connected() end

---Binds keys and buttons to an action's name, for `down`, `pressed` and `released`. Any one of them triggers the
---action. It may be called at the top level; calling it again replaces the keys.
---A scene has up to 64 actions, of 16 keys each.
---@param action string
---@param ... Key
function input.bind(action, ...) end

---A finger on the screen.
---@class Touch
---@field id integer The same from when it lands until it is lifted.
---@field pos Vec In world coordinates.
---@field screen_pos Vec On the logical screen. It lies outside that in the letterbox's bars.
---@field pressed boolean It landed on this tick.
---@field released boolean It was lifted on this tick, which is its last in the list.
---@field control string? The on-screen control that it works: "stick", "aim", "pause" or a button's action.

---Each finger, in the order that they landed. The first that is on no control is also the mouse and "mouse1".
---@return Touch[]
function input.touches() end

---One player's pad.
---@param number integer From 1 to 4.
---@return Pad
function input.pad(number) end

---The functions of `input`, for one pad.
---@class Pad
local Pad = {}

---Whether a key, button or action is held down.
---@param name Key|string A key, a button or an action.
---@return boolean
function Pad.down(name) end

---Whether it was pressed on this tick.
---@param name Key|string
---@return boolean
function Pad.pressed(name) end

---Whether it was released on this tick.
---@param name Key|string
---@return boolean
function Pad.released(name) end

---The direction of movement from the d-pad or the left stick. Its length is at most 1.
---@return Vec
function Pad.move() end

---The direction of the right stick. Its length is at most 1.
---@return Vec
function Pad.aim() end

---A stick from -1 to 1, or a trigger from 0 to 1.
---@param name Axis
---@return number
function Pad.axis(name) end

---Whether it is plugged in.
---@return boolean
function Pad.connected() end
