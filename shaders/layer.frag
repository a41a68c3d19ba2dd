// A picture that was drawn on the processor, texel for pixel.
uniform sampler2D engine_picture;

in vec2 v_local;
out vec4 engine_color;

void main() {
    engine_color = texelFetch(engine_picture, ivec2(v_local), 0);
}
