// Copies a picture to the viewport, through a user's shader or enlarged as pixel art.
uniform sampler2D engine_picture;

in vec2 v_uv;
out vec4 engine_color;

#ifdef USER_SHADER
vec4 source(vec2 uv) {
    return vec4(texture(engine_picture, vec2(uv.x, 1.0 - uv.y)).rgb, 1.0);
}

void main() {
    engine_color = vec4(engine_premultiplied(effect(vec2(v_uv.x, 1.0 - v_uv.y))).rgb, 1.0);
}
#else
uniform vec4 engine_view;

// Texels stay square and even at any scale: only a pixel that straddles two of them is blended.
void main() {
    vec2 size = vec2(textureSize(engine_picture, 0));
    vec2 at = v_uv * size;
    vec2 seam = floor(at + 0.5);
    at = seam + clamp((at - seam) * engine_view.zw / size, -0.5, 0.5);
    engine_color = vec4(texture(engine_picture, at / size).rgb, 1.0);
}
#endif
