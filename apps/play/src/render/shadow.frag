// A shadow is the grass again, darker. It is not blended, so two that overlap look like one.

in vec3 world;
out vec4 pixel;

void main() {
    pixel = vec4(grass(world.xz) * vec3(0.58, 0.64, 0.72), 1.0);
}
