// The distance field of a rounded box, which is also every circle, ring and stroke.
//
// A corner radius r that is given as -1 - r marks a solid: it is filled, and has a darker rim as
// wide as the depth. engine/render/software/raster_kernel.h does the same on the CPU.
in vec4 v_color;
in vec4 v_shape; // half size, corner radius, and depth of the paint from the edge; all in pixels
in vec2 v_local; // from the box's centre
out vec4 engine_color;

// The share of the pixel that is covered, and that share less the darkness of a rim.
vec2 engine_coverage() {
    float radius = max(v_shape.z, -1.0 - v_shape.z);
    vec2 corner = abs(v_local) - v_shape.xy + radius;
    float inside = radius - length(max(corner, 0.0)) - min(max(corner.x, corner.y), 0.0);
    float filled = clamp(inside + 0.5, 0.0, 1.0);
    float crisp = filled - clamp(inside + 0.5 - v_shape.w, 0.0, 1.0);
    // A negative depth is the reciprocal of a distance to fade in over.
    float soft = clamp((inside + 0.5) * -v_shape.w, 0.0, 1.0);
    float plain = v_shape.w < 0.0 ? soft * soft * (3.0 - 2.0 * soft) : crisp;
    return v_shape.z < -0.5 ? vec2(filled, filled - 0.3 * crisp) : vec2(plain);
}

#ifdef USER_SHADER
in vec2 v_uv;

vec4 source(vec2 uv) {
    vec2 coverage = engine_coverage();
    float shade = coverage.y < coverage.x ? coverage.y / coverage.x : 1.0;
    return engine_straight(v_color) * vec4(vec3(shade), 1.0);
}

void main() {
    engine_color = engine_premultiplied(effect(v_uv)) * engine_coverage().x;
}
#else
void main() {
    engine_color = v_color * engine_coverage().yyyx;
}
#endif
