// Paints a surface with one of the finishes that `setpiece_stage::Finish` numbers.

uniform vec3 sun;
uniform vec3 eye;
uniform float opacity;

in vec3 world;
in vec3 facing;
in vec3 local;
in vec2 studs;
flat in vec4 paint;
flat in int finish;
out vec4 pixel;

const int FLAT = 1;
const int BALL = 2;
const int NET = 3;
const int CROWD = 4;
const int RING = 5;
const int DISC = 6;

float chance(vec2 seat) {
    return fract(sin(dot(seat, vec2(12.9898, 78.233))) * 43758.5453);
}

// `blur` is a pixel's size in studs.
vec3 crowd(float blur) {
    vec2 place = studs / vec2(1.7, 2.6);
    place.x += floor(place.y) * 0.5;
    vec2 seat = floor(place);
    vec2 within = fract(place) - 0.5;
    float who = chance(seat);
    vec3 coat = mix(vec3(0.16, 0.18, 0.24), vec3(0.9), chance(seat + 7.0));
    vec3 shirt = who < 0.5 ? paint.rgb * (0.6 + who) : coat;
    vec3 skin = mix(vec3(0.4, 0.26, 0.18), vec3(0.94, 0.78, 0.64), chance(seat + 3.0));
    vec3 terrace = vec3(0.15, 0.17, 0.23);
    float isThere = step(who, 0.9) * step(2.4, mod(studs.x, 34.0));
    vec3 fan = mix(terrace, shirt, isThere * step(abs(within.x), 0.4) * step(abs(within.y), 0.42));
    fan = mix(fan, skin, isThere * step(length(within * vec2(1.0, 1.2)), 0.2));
    return mix(fan, mix(terrace, paint.rgb, 0.25) + 0.14, clamp(0.25 + blur * 0.5, 0.0, 0.85)) * 0.85;
}

void main() {
    vec2 blur = fwidth(studs);
    float radius = length(local.xz);
    float radiusBlur = max(fwidth(radius), 1e-4);
    vec4 surface = paint;
    if (finish == NET) {
        vec2 cord = abs(fract(studs / 0.7) - 0.5) * 0.7;
        vec2 cover = clamp((0.035 - cord) / max(blur, 1e-4) + 0.5, 0.0, 1.0);
        surface.a *= mix(max(cover.x, cover.y) * 0.85, 0.27, clamp(length(blur) * 2.5 - 0.3, 0.0, 1.0));
    } else if (finish == CROWD) {
        surface.rgb = crowd(length(blur));
    } else if (finish == RING) {
        surface.a *= clamp((0.06 - abs(radius - 0.85)) / radiusBlur + 0.8, 0.0, 1.0);
    } else if (finish == DISC) {
        surface.a *= 1.0 - smoothstep(0.7, 1.0, radius);
    } else if (finish != FLAT) {
        vec3 outward = normalize(facing);
        float light = 0.62 + 0.12 * outward.y + 0.38 * max(dot(outward, sun), 0.0);
        if (finish == BALL) {
            // The dark panels are at the corners of an icosahedron.
            vec3 side = abs(normalize(local));
            vec3 near = side * 0.5257 + side.yzx * 0.8507;
            surface.rgb *= 1.0 - 0.85 * smoothstep(0.95, 0.96, max(near.x, max(near.y, near.z)));
            light += 0.2;
        }
        float rim = pow(1.0 - abs(dot(outward, normalize(eye - world))), 3.0);
        surface.rgb = surface.rgb * light + rim * 0.08;
    }
    surface.rgb = mix(surface.rgb, vec3(0.76, 0.86, 0.96), smoothstep(60.0, 1400.0, distance(eye, world)));
    pixel = vec4(surface.rgb, surface.a * opacity);
}
