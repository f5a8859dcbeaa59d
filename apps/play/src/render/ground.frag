// The grass below the horizon, and the sky above it.

uniform vec3 eye;

in vec3 sight;
out vec4 pixel;

void main() {
    vec3 ray = normalize(sight);
    float away = eye.y / max(-ray.y, 0.002);
    vec3 sky = mix(vec3(0.76, 0.86, 0.96), vec3(0.25, 0.5, 0.88), sqrt(max(ray.y, 0.0)));
    pixel = vec4(mix(grass(eye.xz + ray.xz * away), sky, smoothstep(150.0, 1800.0, away)), 1.0);
}
