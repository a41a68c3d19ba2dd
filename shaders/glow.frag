// Light from a body: a white-hot core, a bright corona at the rim, and a wide, faint halo.
in vec4 v_color;
in vec4 v_shape; // the halo's reach in radii, its strength, and the half size of a box's straight part
in vec2 v_local; // from the centre, in radii
in vec2 v_uv;    // x is haze: radii added to every distance, which above 1 leaves no core and no rim
out vec4 engine_color;

void main() {
    vec2 offset = max(abs(v_local) - v_shape.zw, 0.0);
    float squared = dot(offset, offset);
    float beyond = max(sqrt(squared) + v_uv.x - 1.0, 0.0);
    float fade = max(1.0 - beyond / (v_shape.x - 1.0), 0.0);
    float corona = 1.0 / (1.0 + 2.5 * beyond);
    float halo = (0.42 * corona * corona + 0.58 * fade / (1.0 + 0.7 * beyond)) * fade;
    halo *= min(v_shape.y, 0.85 + 0.15 * v_shape.y);
    float rim = corona * corona * corona;
    float heat = (0.92 - 0.7 * min(squared * squared, 1.0)) * rim * min(v_shape.y * v_shape.y, 1.0);

    // The weaker channels die away first, so that a yellow sun has an amber halo.
    vec3 purity = v_color.rgb / max(max(v_color.r, v_color.g), max(v_color.b, 0.001));
    vec3 hue = v_color.rgb * mix(purity * purity * purity * 0.85 + 0.15, vec3(1.0), corona * 0.7);
    // Noise of less than one level keeps the slow gradient from banding.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    // Covering a little of what is behind lets the glow show on a pale background too.
    engine_color = vec4(hue * halo + heat * v_color.a + noise / 255.0, v_color.a * min(halo, 1.0) * mix(0.5, 1.0, rim));
}
