// Sprites and glyphs. Textures are premultiplied, so filtering leaves no dark fringe.
uniform sampler2D engine_picture;

in vec4 v_color;
in vec4 v_shape; // the centres of the frame's first and last texels, so its neighbours stay out
in vec2 v_uv;
// For a glyph under a user's shader, 64 more than the place in its whole text, from 0 to 1. For a
// smoothed frame of a sheet, (0, -1). Otherwise zero.
in vec2 v_local;
out vec4 engine_color;

// Not clamp, which is undefined if rounding crosses the bounds of a frame one texel wide.
vec2 engine_inside(vec2 at, vec2 margin) {
    return min(max(at, v_shape.xy + margin), v_shape.zw - margin);
}

// A mipmap mixes a frame with its neighbours. So a pixel is averaged from up to 4 by 4 samples of a
// finer one, whose margin from the frame's edge is then under half a pixel.
vec4 engine_frame_texel(vec2 at, vec2 across, vec2 down) {
    vec2 size = vec2(textureSize(engine_picture, 0));
    vec2 span = vec2(length(across * size), length(down * size)); // of the pixel, in texels
    vec2 frame = (v_shape.zw - v_shape.xy) * size + 1.0;
    float coarsest = floor(log2(min(frame.x, frame.y) / 4.0));
    float level = max(min(ceil(log2(max(max(span.x, span.y), 1.0) / 8.0)), coarsest), 0.0);
    vec2 margin = (level > 0.0 ? 2.0 * exp2(level) - 0.5 : 0.0) / size;
    vec2 taps = clamp(ceil(span / exp2(level + 1.0) - 0.01), 1.0, 4.0);

    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < taps.x * taps.y; i++) {
        float row = floor((i + 0.5) / taps.x);
        vec2 offset = (vec2(i - row * taps.x, row) + 0.5) / taps - 0.5;
        vec2 tap = engine_inside(at + across * offset.x + down * offset.y, margin);
        sum += textureLod(engine_picture, tap, level);
    }
    return sum / (taps.x * taps.y);
}

vec4 engine_texel(vec2 at) {
    // Before the branch, inside which derivatives would be undefined.
    vec2 across = dFdx(at);
    vec2 down = dFdy(at);
    vec4 plain = texture(engine_picture, engine_inside(at, vec2(0.0)));
    if (v_local.y < -0.5) return engine_frame_texel(at, across, down);
    return plain;
}

#ifdef USER_SHADER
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
