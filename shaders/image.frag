// Sprites and glyphs. Textures are premultiplied, so filtering leaves no dark fringe.
uniform sampler2D engine_picture;

in vec4 v_color;
in vec4 v_shape; // the centres of the frame's first and last texels, so its neighbours stay out
in vec2 v_uv;
out vec4 engine_color;

// Not clamp, which is undefined if rounding crosses the bounds of a frame one texel wide.
vec4 engine_texel(vec2 at) {
    return texture(engine_picture, min(max(at, v_shape.xy), v_shape.zw));
}

#ifdef USER_SHADER
// Zero for a sprite. For a glyph, 64 more than the place in its whole text, from 0 to 1.
in vec2 v_local;

bool engine_is_glyph() {
    return v_local.x != 0.0;
}

vec4 engine_frame() {
    vec2 texel = 1.0 / vec2(textureSize(engine_picture, 0));
    return vec4(v_shape.xy - texel / 2.0, v_shape.zw - v_shape.xy + texel);
}

vec4 source(vec2 uv) {
    vec4 frame = engine_frame();
    // Read before any branch, inside which the choice of mipmap would be undefined.
    vec4 color = engine_straight(engine_texel(frame.xy + uv * frame.zw) * v_color);
    if (engine_is_glyph()) return engine_straight(v_color);
    return clamp(uv, -0.001, 1.001) == uv ? color : vec4(0.0);
}

void main() {
    vec4 frame = engine_frame();
    vec2 uv = engine_is_glyph() ? v_local - 64.0 : (v_uv - frame.xy) / frame.zw;
    float coverage = engine_texel(v_uv).a;
    engine_color = engine_premultiplied(effect(uv)) * (engine_is_glyph() ? coverage : 1.0);
}
#else
void main() {
    engine_color = engine_texel(v_uv) * v_color;
}
#endif
