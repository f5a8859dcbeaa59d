// One triangle over the whole view, which carries each pixel's line of sight.

uniform vec3 topLeft;
uniform vec3 rightward;
uniform vec3 downward;

in vec2 corner;
out vec3 sight;

void main() {
    sight = topLeft + rightward * (corner.x + 1.0) / 2.0 + downward * (1.0 - corner.y) / 2.0;
    gl_Position = vec4(corner, 0.0, 1.0);
}
