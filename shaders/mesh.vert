// Triangles, placed in the viewport's pixels with y down.
uniform vec4 engine_view; // the viewport, as GL has it

layout(location = 0) in vec2 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 shape;
layout(location = 3) in vec2 local;
layout(location = 4) in vec2 uv;

out vec4 v_color;
out vec4 v_shape;
out vec2 v_local;
out vec2 v_uv;

void main() {
    v_color = vec4(color.rgb * color.a, color.a);
    v_shape = shape;
    v_local = local;
    v_uv = uv;
    gl_Position = vec4((position / engine_view.zw * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
