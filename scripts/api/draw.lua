---@meta
-- Shapes, text, images, shaders and particles. What is drawn lasts for one frame, so draw in `scene.backdrop`,
-- `scene.draw`, `scene.hud`, a kind's `draw`, or straight from `update`. Colours are white, and lines 2 wide, unless
-- given. The pen is the graphics state: transform, plane, z, blend mode, clip, shader and font. It is reset
-- for each drawing callback.

---@class draw
draw = {}

---A filled circle.
---@param pos Vec
---@param radius number
---@param color? Color
---@overload fun(x: number, y: number, radius: number, color?: Color)
function draw.circle(pos, radius, color) end

---A soft circle, which fades to nothing at its radius. For halos, lamps and shadows.
---@param pos Vec
---@param radius number
---@param color? Color
---@overload fun(x: number, y: number, radius: number, color?: Color)
function draw.glow(pos, radius, color) end

---A filled ellipse.
---@param pos Vec Its centre.
---@param size Vec Its whole width and height.
---@param color? Color
---@overload fun(x: number, y: number, width: number, height: number, color?: Color)
function draw.ellipse(pos, size, color) end

---The outline of a circle.
---@param pos Vec
---@param radius number
---@param color? Color
---@param width? number 0 is one pixel at any zoom.
---@overload fun(x: number, y: number, radius: number, color?: Color, width?: number)
function draw.ring(pos, radius, color, width) end

---Part of a ring, between two angles. With a width of twice the radius it is a slice of pie.
---@param pos Vec
---@param radius number
---@param from number
---@param to number
---@param color? Color
---@param width? number
---@overload fun(x: number, y: number, radius: number, from: number, to: number, color?: Color, width?: number)
function draw.arc(pos, radius, from, to, color, width) end

---A line with round ends.
---@param from Vec
---@param to Vec
---@param color? Color
---@param width? number 0 is one pixel at any zoom.
---@overload fun(x1: number, y1: number, x2: number, y2: number, color?: Color, width?: number)
function draw.line(from, to, color, width) end

---A line with a head at `to`.
---@param from Vec
---@param to Vec
---@param color? Color
---@param width? number
---@overload fun(x1: number, y1: number, x2: number, y2: number, color?: Color, width?: number)
function draw.arrow(from, to, color, width) end

---@class RectOptions
---@field radius? number Rounds the corners.
---@field outline? number Draws only a border this wide, inside the rectangle.

---A rectangle, from its top left corner.
---@param x number
---@param y number
---@param width number
---@param height number
---@param color? Color
---@param options? RectOptions
---@overload fun(corner: Vec, width: number, height: number, color?: Color, options?: RectOptions)
function draw.rect(x, y, width, height, color, options) end

---A rectangle that shades from one colour down to another.
---@param x number
---@param y number
---@param width number
---@param height number
---@param top Color
---@param bottom Color
---@overload fun(corner: Vec, width: number, height: number, top: Color, bottom: Color)
function draw.gradient(x, y, width, height, top, bottom) end

---@class PolygonOptions
---@field outline? number Draws only the edge, this wide.

---A filled shape, which may be concave.
---@param points Vec[] | number[] Vecs, or numbers in pairs.
---@param color? Color
---@param options? PolygonOptions
function draw.polygon(points, color, options) end

---@class DrawShapeOptions
---@field pos? Vec Where its origin goes. Default `vec(0, 0)`.
---@field angle? number Turns it about its origin. Default 0.
---@field outline? number Draws only the edge, this wide.

---A Shape, as a body shows it. In a kind's `draw`, `draw.shape(self.shape, self.color)` is the default look.
---@param shape Shape
---@param color? Color
---@param options? DrawShapeOptions
function draw.shape(shape, color, options) end

---A line through many points.
---@param points Vec[] | number[] Vecs, or numbers in pairs.
---@param color? Color
---@param width? number
function draw.path(points, color, width) end

---@class MeshOptions
---@field indices? integer[] Three points for each triangle, counted from 1. By default a fan about the first point.
---@field uvs? Vec[] | number[] Each point's place in the image, from `vec(0, 0)` to `vec(1, 1)`. By default it spans the bounding box.
---@field colors? Color | Color[] One for all, or one for each point. They tint the image.
---@field image? string | Sprite | Canvas What the triangles show.

---Triangles, with colours that blend across them, or an image. Their edges are not smoothed, so meshes meet with no seam.
---@param points Vec[] | number[] Vecs, or numbers in pairs.
---@param options? MeshOptions
function draw.mesh(points, options) end

---@class TextOptions
---@field size? number 20 by default.
---@field color? Color White by default.
---@field align? "left" | "center" | "right" The anchor: which point of each line is at `pos`. It does not align within `width`.
---@field valign? "top" | "middle" | "bottom" The vertical anchor: the whole text's top, middle or bottom is put at `pos`.
---@field font? string The path of a TrueType or OpenType file.
---@field width? number Wraps lines to this width.
---@field line_height? number Multiplies the distance between lines.

---UTF-8 text, by default from its top left corner. Other values are shown as `print` shows them.
---@param text any
---@param pos Vec
---@param options? TextOptions
---@overload fun(text: any, x: number, y: number, options?: TextOptions)
function draw.text(text, pos, options) end

---Sets the pen's defaults for `draw.text` and `draw.measure`. Options that are left out keep their values. With no
---arguments, it goes back to the engine's.
---@param options? TextOptions
function draw.font(options) end

---The width and height that `draw.text` would take. It works anywhere, at the top level too.
---@param text any
---@param options? TextOptions
---@return number width
---@return number height
function draw.measure(text, options) end

---@class ImageOptions
---@field scale? number | Vec A negative component mirrors it.
---@field angle? number Turns it about `pos`.
---@field color? Color Tints and fades it.
---@field frame? integer | number[] A frame number from 1, or a source rectangle `{ x, y, width, height }` in pixels.
---@field flip? boolean Mirrors left and right.
---@field pivot? Vec The point that lies at `pos`, from `vec(0, 0)` at the top left to `vec(1, 1)`.
---@field time? number Seconds into an animation; `scene.time` by default.

---A PNG, JPEG or Aseprite file, a sprite or a canvas, centred on `pos`. To number its frames, it is cut into squares as large as
---its shorter side; for any other grid, use `assets.sprite`.
---@param image string | Sprite | Canvas
---@param pos Vec
---@param options? ImageOptions
---@overload fun(image: string | Sprite | Canvas, x: number, y: number, options?: ImageOptions)
function draw.image(image, pos, options) end

---Saves the pen, then translates, rotates and scales by any arguments given.
---@param pos? Vec
---@param angle? number
---@param scale? number | Vec
---@overload fun(x: number, y: number, angle?: number, scale?: number | Vec)
function draw.push(pos, angle, scale) end

---Goes back to the pen that `draw.push` saved.
function draw.pop() end

---Moves what is drawn next.
---@param offset Vec
---@overload fun(x: number, y: number)
function draw.translate(offset) end

---Turns what is drawn next, clockwise.
---@param angle number
function draw.rotate(angle) end

---Scales what is drawn next.
---@param factor number | Vec
---@overload fun(x: number, y: number)
function draw.scale(factor) end

---Resets the transform, including the local coordinates of a kind's `draw`. Positions are then in world coordinates,
---or in screen coordinates on the "sky" and "hud" planes.
function draw.origin() end

---Sets the draw order: higher is in front, within a plane.
---@param z? number 0 by default.
function draw.z(z) end

---@alias Plane "sky" | "backdrop" | "bodies" | "front" | "hud"

---Sets the plane, or draw layer, of what is drawn next. From back to front they are "sky", "backdrop", "bodies",
---"front" and "hud". "sky" and "hud" use screen coordinates, and the others world coordinates; changing from one sort
---to the other resets the transform. In "bodies", drawing is sorted among the bodies by `z`.
---@param plane Plane
function draw.plane(plane) end

---@alias BlendMode "alpha" | "add" | "multiply" | "erase"

---Sets how what is drawn next mixes with what is under it. "erase" cuts holes in a layer or a canvas.
---@param mode? BlendMode "alpha" by default.
function draw.blend(mode) end

---Clips what is drawn next to a scissor rectangle, in screen coordinates. If a clip is already set, the two are
---intersected. With no arguments, it turns clipping off.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
---@overload fun(corner: Vec, width: number, height: number)
function draw.clip(x, y, width, height) end

---@alias Uniforms table<string, number | boolean | Vec | Color | table>

---Colours what is drawn next with a GLSL file. With no arguments, it turns the shader off.
---The file defines `vec4 effect(vec2 uv)`. For bodies, set their `shader` field instead.
---@param path? string
---@param uniforms? Uniforms Numbers, booleans, vecs, colours, lists of those, and for a sampler an image's path or a canvas.
function draw.shader(path, uniforms) end

---Passes this frame through a GLSL file. It covers the HUD too when called from `scene.hud`.
---@param path string
---@param uniforms? Uniforms
function draw.effect(path, uniforms) end

---@class BloomOptions
---@field strength? number 1 by default.
---@field threshold? number The brightness, from 0 to 1, above which things glow; 0.4 by default.

---Makes this frame's bright parts glow. It covers the HUD too when called from `scene.hud`.
---@param options? BloomOptions
function draw.bloom(options) end

---Lights this frame: all but the HUD is multiplied by this colour plus the lights. Black if there are only lights.
---@param color Color
function draw.ambient(color) end

---@class LightOptions
---@field angle? number The direction of a beam, as of a torch. It turns with the pen.
---@field spread? number The width of that beam, in radians; a full circle by default, or 0.6 if `angle` is given.
---@field shadows? boolean When false, it shines through everything.
---@field softness? number The size of its source, which sets how quickly shadows' edges spread; 16 by default.

---A light for this frame, which fades to nothing at its radius. Walls, solid tiles and solid bodies cast shadows, but
---for one that the light is inside.
---@param pos Vec
---@param radius number
---@param color? Color Its alpha dims it.
---@param options? LightOptions
---@overload fun(x: number, y: number, radius: number, color?: Color, options?: LightOptions)
function draw.light(pos, radius, color, options) end

---@class LayerOptions
---@field opacity? number From 0 to 1, which is the default.
---@field blend? BlendMode How the picture mixes with what is under it; by default as the pen does.
---@field shader? string A GLSL file to pass the picture through. Its `uv` spans the screen.
---@field uniforms? Uniforms For the shader.

---Composes what `action` draws as one picture, at the pen's plane and z. The pen is put back afterwards.
---@param options LayerOptions
---@param action fun()
---@overload fun(action: fun())
function draw.layer(options, action) end

---A picture that lasts, and rewinds with the game. It goes wherever an image does.
---@class Canvas
---@field width integer In pixels. Read-only.
---@field height integer In pixels. Read-only.
local Canvas = {}

---Adds what `action` draws, with a fresh pen whose origin is the canvas's top left corner. It works anywhere, at the
---top level too.
---@param action fun()
---@return Canvas
function Canvas:paint(action) end

---Makes it transparent, and forgets what was painted.
---@return Canvas
function Canvas:clear() end

---A new, transparent canvas, of at most 4,096 pixels a side.
---@param width integer
---@param height integer
---@return Canvas
function draw.canvas(width, height) end

---@class SpriteOptions
---@field width? integer A frame's width, in pixels. Without `height`, frames are square.
---@field height? integer A frame's height. With neither size, frames are squares as large as the image's shorter side.
---@field margin? integer Pixels round the whole sheet.
---@field spacing? integer Pixels between frames.
---@field frame? integer The one frame to show, counted along the rows from 1.
---@field tag? string Of an Aseprite file: the tag to play. `frame` and `frames` then count within it.
---@field layers? string | string[] Of an Aseprite file: the only layers or groups to show.
---@field frames? integer[] The frames to play; by default all.
---@field fps? number Frames a second; 10 if only `frames` is given.
---@field loop? boolean When false, it stays on its last frame.
---@field scale? number | Vec On a circle, 1 makes the frame's longer side its diameter.
---@field flip? boolean Mirrors left and right.
---@field pivot? Vec The point that lies at the position, from `vec(0, 0)` at the top left to `vec(1, 1)`.
---@field pixel_art? boolean Keeps its pixels sharp when it is enlarged.

---An image, a frame of a sheet or an animation. It is an immutable value, for `draw.image` and a body's `sprite`.
---@class Sprite
---@field path string? Its file, or nil if it is cut from a canvas. Read-only.
---@field width integer Of one frame, in pixels. Read-only.
---@field height integer Of one frame, in pixels. Read-only.
---@field count integer How many frames it has. Read-only.
---@field duration number Seconds to play once; 0 for a still. Read-only.
local Sprite = {}

---A copy with some options changed.
---@param options SpriteOptions
---@return Sprite
function Sprite:with(options) end

---A sprite from a PNG, JPEG or Aseprite file, or from a canvas. An Aseprite file plays its own frames.
---@param path string | Canvas
---@param options? SpriteOptions
---@return Sprite
function assets.sprite(path, options) end

---@alias ParticlePreset "sparks" | "explosion" | "fire" | "smoke" | "dust" | "confetti"

---@class ParticleOptions
---@field count? integer How many a burst makes.
---@field rate? number How many `emit` makes a second.
---@field color? Color | Color[] With a list, each particle fades from one colour to the next over its life.
---@field palette? Color[] Each particle takes one of these at random.
---@field radius? number | number[] A number, or `{ min, max }` for a random one.
---@field speed? number | number[] A number or `{ min, max }`.
---@field lifetime? number | number[] Seconds; a number or `{ min, max }`.
---@field spin? number | number[] Radians a second; a number or `{ min, max }`.
---@field angle? number The direction they fly in.
---@field spread? number The width of the cone, in radians; a full circle by default, unless `angle` is given.
---@field vel? Vec Added to each one's velocity.
---@field gravity? Vec Their acceleration. `world.gravity` does not affect them.
---@field damping? number How quickly they slow down.
---@field area? number | Vec They start within this radius, or a rectangle of this size.
---@field grow? number Multiplies the radius by the end: 0 shrinks away, 1 stays.
---@field fade? boolean Whether they fade out.
---@field shape? "circle" | "soft" | "square" How each one looks.
---@field sprite? string | Sprite | Canvas An image in place of the shape.
---@field blend? BlendMode The blend mode. With "add", overlapping particles brighten, as fire and sparks do.
---@field plane? Plane "bodies" by default. In "sky" and "hud", positions are on the screen.
---@field z? number Their draw order in that plane.

---Particles are only for show: they touch nothing, and take none of the game's random numbers.
---@class particles
particles = {}

---Throws out a puff of particles, once.
---@param pos Vec | Body
---@param preset? ParticlePreset
---@param options? ParticleOptions Changes to the preset.
---@overload fun(pos: Vec | Body, options: ParticleOptions)
---@overload fun(x: number, y: number, preset?: ParticlePreset | ParticleOptions, options?: ParticleOptions)
function particles.burst(pos, preset, options) end

---Makes a steady stream, for as long as it is called every tick.
---@param pos Vec | Body A body spreads them along its path.
---@param preset? ParticlePreset
---@param options? ParticleOptions Changes to the preset.
---@overload fun(pos: Vec | Body, options: ParticleOptions)
---@overload fun(x: number, y: number, preset?: ParticlePreset | ParticleOptions, options?: ParticleOptions)
function particles.emit(pos, preset, options) end

---How many particles are alive.
---@return integer
function particles.count() end

---Removes them all.
function particles.clear() end
