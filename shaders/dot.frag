flat in vec4 v_color;
flat in vec4 v_circle;
out vec4 engine_color;

void main() {
    float inside = v_circle.z - distance(gl_FragCoord.xy, v_circle.xy);
    float coverage = clamp(inside * v_circle.w, 0.0, 1.0);
    if (v_circle.w < 1.0) coverage *= coverage * (3.0 - 2.0 * coverage);
    engine_color = v_color * coverage;
}
