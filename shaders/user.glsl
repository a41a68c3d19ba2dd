// What a scene's shader can use, and the one function that it defines. See docs/drawing.md.
#define USER_SHADER

uniform float scene_time; // seconds
uniform vec2 scene_size;  // the logical screen
uniform vec4 engine_view;

// This pixel's place on the logical screen.
#define scene_pixel engine_pixel()

// What would be drawn at `uv`, which runs from (0, 0) at the top left to (1, 1).
vec4 source(vec2 uv);
vec4 effect(vec2 uv);

vec2 engine_pixel() {
    vec2 share = (gl_FragCoord.xy - engine_view.xy) / engine_view.zw;
    return vec2(share.x, 1.0 - share.y) * scene_size;
}

vec4 engine_straight(vec4 color) {
    return vec4(color.rgb / max(color.a, 0.0001), color.a);
}

vec4 engine_premultiplied(vec4 color) {
    color = clamp(color, 0.0, 1.0);
    return vec4(color.rgb * color.a, color.a);
}
