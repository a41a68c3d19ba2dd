---@meta orrery.ui
-- `local ui = require "orrery.ui"` gives menus and widgets that work with the mouse, keys, pads and touch. Call them in
-- `scene.hud`, on every tick that they should show. [Menus and touch](menus.md) has examples.

---@class UiStyle
---@field font? string The path of a font.
---@field size? number Of text. Default 24.
---@field title_size? number Default 38.
---@field width? number Of what a container holds, unless a label needs more. Default 340.
---@field height? number Of a widget. Default 54.
---@field gap? number Between widgets. Default 10.
---@field padding? number Inside a panel. Default 26.
---@field radius? number Of corners. Default 12.
---@field scale? number Multiplies every size. By default the screen's shorter side over 720, but at least 0.45.
---@field text? Color
---@field muted? Color Hints, values and what is disabled.
---@field accent? Color What has the focus, or is on.
---@field on_accent? Color Text on that.
---@field panel? Color
---@field border? Color A panel's edge.
---@field widget? Color A widget's background.
---@field track? Color The groove of a slider, toggle or field.
---@field dim? Color Covers the screen behind a modal container.
---@field move_sound? any Anything that `audio.play` takes, or false.
---@field choose_sound? any The same.

---@class ui
---@field style UiStyle The look of everything. Change its fields, at the top level or at any time.
local ui = {}

---Every call takes these. All but `style` are for an outermost container, or a widget that is in none.
---@class UiOptions
---@field pos? Vec On the screen. By default a container is centred, and lone widgets go one below another.
---@field pivot? Vec The point that lies at `pos`, from `vec(0, 0)` at the top left to `vec(1, 1)`. By default its centre.
---@field width? number
---@field style? UiStyle Changes to the style, for this and what it holds.
---@field focus? boolean When false, keys and pads pass it by, as suits a button that shows during play.
---@field id? string Tells it from others. It is otherwise known by `pos`, so one that moves needs this.

---@class UiContainerOptions: UiOptions
---@field title? string
---@field modal? boolean Dims the screen, and takes all input from the widgets before it.
---@field [integer] string | number

---@class UiWidgetOptions: UiOptions
---@field disabled? boolean

---@class UiLabelOptions: UiOptions
---@field size? number
---@field color? Color
---@field align? "left" | "center" | "right" "center" by default.

---@class UiSliderOptions: UiWidgetOptions
---@field step? number Values are this far apart. Without it, a key moves a twentieth of the range.

---@class UiFieldOptions: UiWidgetOptions
---@field max_length? integer The most characters. Default 64.
---@field placeholder? string Shows while it is empty.

---A panel with a button for each item of the list. Returns the item on the tick that it is chosen.
---@param items UiContainerOptions
---@return any item
---@return integer? index
function ui.menu(items) end

---A pause menu: "Resume", then what `action` adds, then the items. Escape, Pause, a pad's Start and the on-screen pause
---button open and close it, and it sets `world.paused`. Call it on every tick. Returns as `menu` does, and stays open.
---@param items? UiContainerOptions
---@param action? fun()
---@return any item
---@return integer? index
function ui.pause(items, action) end

---Whether it was pressed on this tick.
---@param label string | number
---@param options? UiWidgetOptions
---@return boolean
function ui.button(label, options) end

---A switch. Returns its new value.
---@param label string
---@param value boolean?
---@param options? UiWidgetOptions
---@return boolean value
---@return boolean changed
function ui.toggle(label, value, options) end

---Returns its new value.
---@param label string
---@param value number
---@param min? number Default 0.
---@param max? number Default 1.
---@param options? UiSliderOptions
---@return number value
---@return boolean changed
function ui.slider(label, value, min, max, options) end

---A line of text to edit. A pad or a finger gets a keyboard on the screen. Returns the new text, and whether Enter or
---"Done" was pressed.
---@param label string
---@param text string
---@param options? UiFieldOptions
---@return string text
---@return boolean done
function ui.field(label, text, options) end

---Text, wrapped to its container.
---@param text string | number
---@param options? UiLabelOptions
function ui.label(text, options) end

---A column on a background. It holds the widgets that `action` calls.
---@param options UiContainerOptions
---@param action fun()
---@overload fun(action: fun())
function ui.panel(options, action) end

---Widgets one below another.
---@param options UiContainerOptions
---@param action fun()
---@overload fun(action: fun())
function ui.column(options, action) end

---Widgets side by side, all as wide.
---@param options UiContainerOptions
---@param action fun()
---@overload fun(action: fun())
function ui.row(options, action) end

---Whether Escape or a pad's B was pressed on this tick, while widgets were showing.
---@return boolean
function ui.back() end

---Whether the pointer is on a widget or a container, so that the game can ignore a click. It works in `scene.update` too.
---@return boolean
function ui.hovered() end

return ui
