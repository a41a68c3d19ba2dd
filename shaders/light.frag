// One light's share of the light map. engine/render/paint/shadows.h explains the shadow map.
uniform sampler2D engine_picture; // every light's rays, 1024 to a row

in vec4 v_color;
in vec4 v_shape; // its first ray, how many it has, the reciprocal of its radius, and its softness
in vec2 v_local; // from the light, in pixels
in vec2 v_uv;    // the distance along its beam's axis, and the cosine of half the beam's width
out vec4 engine_color;

// The ray nearest to this direction. They are evenly spaced round the diamond |x| + |y| = 1.
vec4 engine_ray() {
    float slope = v_local.y / max(abs(v_local.x) + abs(v_local.y), 0.000001);
    float turn = (v_local.x < 0.0 ? 3.0 - slope : 1.0 + slope) * 0.25;
    int count = int(v_shape.y + 0.5);
    int ray = int(v_shape.x + 0.5) + (int(turn * v_shape.y + 0.5) & (count - 1));
    return texelFetch(engine_picture, ivec2(ray & 1023, ray >> 10), 0);
}

void main() {
    float away = length(v_local);
    float share = away * v_shape.z;
    float falloff = max(1.0 - share * share, 0.0);

    // How far it is from each of the penumbra's levels to the next, over at least one pixel.
    float inverse = 1.0 / (away + 3.0 * v_shape.w);
    float nearness = v_shape.w * inverse;
    vec4 levels = engine_ray();
    vec3 steps = (nearness - levels.yzw) / (levels.xyz - levels.yzw + nearness * inverse);
    float seen = dot(clamp(steps, 0.0, 1.0), vec3(0.4, 0.35, 0.25));

    // A beam fades out over the last 30% of 1 - cosine, which is about a sixth of the angle.
    float inside = (v_uv.x / max(away, 0.000001) - v_uv.y) / max(0.3 * (1.0 - v_uv.y), 0.000001);
    float beam = smoothstep(0.0, 1.0, inside);

    engine_color = v_color * (beam * falloff * falloff * seen * seen * (3.0 - 2.0 * seen));
}
