// The distance field of a rounded box, which is also every circle, ring and stroke.
in vec4 v_color;
in vec4 v_shape; // half size, corner radius, and depth of the paint from the edge; all in pixels
in vec2 v_local; // from the box's centre
out vec4 engine_color;

float engine_coverage() {
    vec2 corner = abs(v_local) - v_shape.xy + v_shape.z;
    float inside = v_shape.z - length(max(corner, 0.0)) - min(max(corner.x, corner.y), 0.0);
    float crisp = clamp(inside + 0.5, 0.0, 1.0) - clamp(inside + 0.5 - v_shape.w, 0.0, 1.0);
    // A negative depth is the reciprocal of a distance to fade in over.
    float soft = clamp((inside + 0.5) * -v_shape.w, 0.0, 1.0);
    return v_shape.w < 0.0 ? soft * soft * (3.0 - 2.0 * soft) : crisp;
}

#ifdef USER_SHADER
in vec2 v_uv;

vec4 source(vec2 uv) {
    return engine_straight(v_color);
}

void main() {
    engine_color = engine_premultiplied(effect(v_uv)) * engine_coverage();
}
#else
void main() {
    engine_color = v_color * engine_coverage();
}
#endif
