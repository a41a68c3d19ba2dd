// Metaballs, for workshop.lua. The layer's alpha is the sum of the drops' blobs.
vec4 effect(vec2 uv) {
    float density = source(uv).a;
    vec3 color = mix(vec3(0.75, 0.94, 1.0), vec3(0.16, 0.56, 0.96), smoothstep(0.26, 0.56, density));
    return vec4(color, 0.9 * smoothstep(0.22, 0.28, density));
}
