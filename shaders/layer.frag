// Lays a picture with transparency over the viewport: a layer, or the light map.
uniform sampler2D engine_picture;
uniform vec4 engine_settings; // the opacity

in vec2 v_uv;
out vec4 engine_color;

#ifdef USER_SHADER
vec4 source(vec2 uv) {
    return engine_straight(texture(engine_picture, vec2(uv.x, 1.0 - uv.y)));
}

void main() {
    engine_color = engine_premultiplied(effect(vec2(v_uv.x, 1.0 - v_uv.y))) * engine_settings.x;
}
#else
void main() {
    engine_color = texture(engine_picture, v_uv) * engine_settings.x;
}
#endif
