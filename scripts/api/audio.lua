---@meta
-- Sound files, music, and effects made from a few numbers. Sounds keep to unscaled time, so
-- `world.time_scale` does not slow them. They rewind and replay with the game.

---@class audio
---@field volume number Scales every sound. From 0 to 4; 1 by default.
audio = {}

---A ready-made effect.
---@alias SoundPreset
---| "blip"
---| "bounce"
---| "click"
---| "coin"
---| "explosion"
---| "hit"
---| "hurt"
---| "jump"
---| "laser"
---| "lose"
---| "pop"
---| "powerup"
---| "thud"
---| "whoosh"
---| "win"

---@class SoundOptions
---@field volume? number 1 by default; at most 4.
---@field pitch? number 1 by default. 2 is twice as fast, and an octave up.
---@field pan? number From -1, left, to 1, right.
---@field loop? boolean Repeat until stopped. False for `play`, and true for `music`.
---@field fade? number The fade-in time, in seconds. For `music`, the old music fades out over the same time.

---Plays a sound. Up to 64 play at once, and beyond that a new one stops another: first one that is fading out, then
---the oldest one-shot, then the oldest that loops or is paused. The music is never stopped for this.
---@param sound SoundPreset|Synth|string A preset's name, a synth, or a WAV, Ogg, FLAC or MP3 file.
---@param options? SoundOptions
---@return Voice
function audio.play(sound, options) end

---Loops a sound in place of the last music; nil stops it. Music that is already playing carries
---on, also through a restart.
---@param sound? SoundPreset|Synth|string
---@param options? SoundOptions
---@return Voice
function audio.music(sound, options) end

---Stops every sound, the music too.
---@param fade? number Seconds in which they fade out.
function audio.stop(fade) end

---@class SynthSettings
---@field wave? "square"|"saw"|"triangle"|"sine"|"noise" "square" by default.
---@field frequency? number The starting pitch, in hertz. Default 440.
---@field slide? number The pitch slide, in octaves a second. Positive rises and negative falls.
---@field attack? number Seconds to rise from silence to full volume. Default 0.
---@field sustain? number Seconds at full volume. Default 0.05.
---@field decay? number Seconds to fade to silence. Default 0.15.
---@field punch? number Extra loudness at the start of the sustain, from 0 to 1.
---@field duty? number The duty cycle: the fraction of a square wave's period that is high. Default 0.5.
---@field vibrato? number The vibrato's depth, in semitones up and down.
---@field vibrato_rate? number The vibrato's speed, in hertz. Default 6.
---@field jump? number An arpeggio: the pitch steps by this many semitones.
---@field jump_time? number Seconds before each step. Default 0.08.
---@field jumps? number How many steps there are. Default 1.
---@field retrigger? number Seconds after which the slide and the steps start again; 0 for never.
---@field lowpass? number The cutoff of a low-pass filter, in hertz; 0 for no filter.
---@field lowpass_slide? number Octaves a second by which `lowpass` rises.
---@field highpass? number The cutoff of a high-pass filter, in hertz; 0 for no filter.
---@field volume? number From 0 to 4. Default 1.

---A sound effect. It cannot be changed, and two with the same settings are equal.
---@class Synth: SynthSettings
---@field duration number Seconds. Read-only.

---Makes a sound effect from settings, a preset, or both. It plays nothing, so it may be called at the
---top level.
---@param base SoundPreset|Synth
---@param settings? SynthSettings
---@return Synth
---@overload fun(settings: SynthSettings): Synth
function audio.synth(base, settings) end

---A sound that was started. Its fields can be changed or tweened while it plays.
---@class Voice
---@field volume number From 0 to 4.
---@field pitch number 2 is twice as fast, and an octave up.
---@field pan number From -1, left, to 1, right.
---@field loop boolean When set to false, the sound plays to its end.
---@field paused boolean While true, it is silent and keeps its place.
---@field time number Seconds into the sound. Set it to skip.
---@field duration number Seconds, at a pitch of 1. Read-only.
---@field playing boolean False once it has ended or been stopped. Read-only.
local Voice = {}

---Stops the sound. Stopping it again does nothing.
---@param fade? number Seconds in which it fades out.
function Voice:stop(fade) end
