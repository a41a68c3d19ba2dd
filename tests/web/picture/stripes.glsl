uniform float width;

vec4 effect(vec2 uv) {
    return source(uv) * vec4(step(0.5, fract(scene_pixel.x / width)), uv.y, 0.5, 1.0);
}
