// Small circles as point sprites: one vertex each.
uniform vec4 engine_view; // the viewport, as GL has it

layout(location = 0) in vec4 circle; // centre and radius in pixels, and 1 if it is soft
layout(location = 1) in vec4 color;

flat out vec4 v_color;
flat out vec4 v_circle; // centre, reach, and the reciprocal of the distance that it fades over

void main() {
    vec2 center = vec2(circle.x, engine_view.w - circle.y);
    float reach = circle.z + 0.5;
    v_color = vec4(color.rgb * color.a, color.a);
    v_circle = vec4(center + engine_view.xy, reach, circle.w > 0.0 ? 1.0 / reach : 1.0);
    // Some drivers drop a point whose centre is outside. Moved in, it still covers what shows.
    center = clamp(center, vec2(0.25), engine_view.zw - 0.25);
    gl_Position = vec4(center / engine_view.zw * 2.0 - 1.0, 0.0, 1.0);
    gl_PointSize = 2.0 * reach;
}
