// Lays the blurred highlights over the picture, as light: it brightens, and never clips.
uniform sampler2D engine_picture;
uniform sampler2D engine_highlights;
uniform vec4 engine_settings; // the strength

in vec2 v_uv;
out vec4 engine_color;

void main() {
    vec3 picture = texelFetch(engine_picture, ivec2(v_uv * vec2(textureSize(engine_picture, 0))), 0).rgb;
    vec3 light = texture(engine_highlights, v_uv).rgb * engine_settings.x;
    engine_color = vec4(picture + (1.0 - picture) * light / (1.0 + light), 1.0);
}
