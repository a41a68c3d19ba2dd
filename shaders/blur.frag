// One step of the bloom's pyramid, down or up: four filtered taps of what is bright enough.
uniform sampler2D engine_picture;
uniform vec4 engine_settings; // the taps' offset, the threshold, and how much of the target to replace

in vec2 v_uv;
out vec4 engine_color;

vec3 tap(float x, float y) {
    vec3 color = texture(engine_picture, v_uv + engine_settings.xy * vec2(x, y)).rgb;
    float peak = max(max(color.r, color.g), max(color.b, 0.001));
    return color * max(peak - engine_settings.z, 0.0) / (peak * (1.0 - engine_settings.z));
}

void main() {
    vec3 sum = tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);
    engine_color = vec4(sum / 4.0, 1.0) * engine_settings.w;
}
