// Sprites and glyphs. Textures are premultiplied, so filtering leaves no dark fringe.
uniform sampler2D engine_picture;

in vec4 v_color;
in vec4 v_shape; // the centres of the frame's first and last texels, so its neighbours stay out
in vec2 v_uv;
out vec4 engine_color;

vec4 engine_sample(vec2 at) {
    return texture(engine_picture, clamp(at, v_shape.xy, v_shape.zw)) * v_color;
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
    if (engine_is_glyph()) return engine_straight(v_color);
    vec4 frame = engine_frame();
    vec4 color = engine_straight(engine_sample(frame.xy + uv * frame.zw));
    return clamp(uv, -0.001, 1.001) == uv ? color : vec4(0.0);
}

void main() {
    vec4 frame = engine_frame();
    vec2 uv = engine_is_glyph() ? v_local - 64.0 : (v_uv - frame.xy) / frame.zw;
    float coverage = engine_is_glyph() ? texture(engine_picture, v_uv).a : 1.0;
    engine_color = engine_premultiplied(effect(uv)) * coverage;
}
#else
void main() {
    engine_color = engine_sample(v_uv);
}
#endif
