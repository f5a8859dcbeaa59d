// The grass and its markings, for the ground and for the shadows on it.

// Half the length, half the width, the centre circle's radius, and half the goal's width.
uniform vec4 pitch;
// The penalty area's length, and half its width.
uniform vec2 area;

const float HALF_LINE = 0.22;

// How much of a pixel a line covers. Far away it fades rather than break up.
float chalk(float away) {
    float pixel = max(fwidth(away), 1e-4);
    float reach = max(HALF_LINE, pixel * 0.6);
    return clamp((reach - abs(away)) / pixel + 0.5, 0.0, 1.0) * sqrt(HALF_LINE / reach);
}

float box(vec2 point, vec2 corner) {
    return max(point.x - corner.x, point.y - corner.y);
}

vec3 grass(vec2 point) {
    vec2 folded = abs(point);
    vec2 fromGoal = vec2(pitch.x - folded.x, folded.y);
    float edge = box(folded, pitch.xy);
    float fromArea = box(fromGoal, area);
    float fromSpot = length(fromGoal - vec2(area.x * 2.0 / 3.0, 0.0));
    float fromCentre = length(point);
    float inner = max(chalk(point.x), chalk(fromCentre - pitch.z));
    inner = max(inner, chalk(fromArea));
    inner = max(inner, chalk(box(fromGoal, vec2(area.x / 3.0, pitch.w + area.x / 3.0))));
    inner = max(inner, chalk(fromSpot - pitch.z) * step(0.0, fromArea));
    inner = max(inner, chalk(length(folded - pitch.xy) - 3.0));
    inner = max(inner, 1.0 - smoothstep(0.4, 0.55, min(fromSpot, fromCentre)));
    float lines = max(chalk(edge), inner * step(edge, 0.0));

    vec2 mown = sin(point / pitch.x * 3.14159265 * 9.0);
    vec2 bands = clamp(mown / max(fwidth(mown), 0.04), -1.0, 1.0);
    vec2 tuft = floor(point * 5.0);
    float blades = fract(sin(dot(tuft, vec2(12.9898, 78.233))) * 43758.5453) - 0.5;
    float near = clamp(1.0 - length(fwidth(point)) * 4.0, 0.0, 1.0);
    float light = 1.0 + 0.06 * bands.x + 0.015 * bands.y + 0.09 * blades * near;
    vec3 green = mix(vec3(0.25, 0.55, 0.24), vec3(0.19, 0.45, 0.22), smoothstep(2.0, 4.0, edge));
    return mix(green * light, vec3(0.96), lines * 0.92);
}
