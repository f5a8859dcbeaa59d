// Puts a unit mesh in its place, or lays it on the grass as its own shadow.

uniform mat4 viewProjection;
uniform vec3 sun;
uniform float flatten;

in vec3 position;
in vec3 normal;
// The fourth number is the finish.
in vec4 centre;
in vec3 axisX;
in vec3 axisY;
in vec3 axisZ;
in vec4 colour;

out vec3 world;
out vec3 facing;
out vec3 local;
out vec2 studs;
flat out vec4 paint;
flat out int finish;

void main() {
    mat3 axes = mat3(axisX, axisY, axisZ);
    vec3 squares = vec3(dot(axisX, axisX), dot(axisY, axisY), dot(axisZ, axisZ));
    world = centre.xyz + axes * position;
    world -= sun * (world.y / sun.y) * flatten;
    facing = axes * (normal / squares);
    local = position;
    studs = position.xz * sqrt(squares.xz);
    paint = colour;
    finish = int(centre.w);
    gl_Position = viewProjection * vec4(world, 1.0);
}
