// A camera on the pitch, and the drawing of shapes through it in perspective.
import { add, clamp, dot, mix, toward } from "./vector.js";

/** @typedef {import("./vector.js").Point} Point */

/** Anything nearer than this many studs is cut off. */
const NEAR = 4;
/** Pixels above and below the pitch from overhead, for the scoreboard and the caption. */
const OVERHEAD_MARGIN = 62;

export class Viewport {
  /**
   * Every camera stands on the +Z side, so +X is to the right.
   * @param {CanvasRenderingContext2D} context @param {number} width @param {number} height
   * @param {string} camera @param {import("./file.js").Ground} ground @param {Point} focus
   */
  constructor(context, width, height, camera, ground, focus) {
    let [target, pitch] = [[0, 0, 0], Math.PI / 2];
    /** Studs from the camera to its target, and across the picture there. */
    let distance, across;
    if (camera === "overhead") {
      const down = Math.max(height - 2 * OVERHEAD_MARGIN, height / 2);
      across = Math.max(ground.length + 2 * ground.goal_depth + 14, (ground.width * width) / down);
      distance = across * 3;
    } else {
      const close = camera === "close";
      const [x, z] = close ? [0, 0] : [22, 12];
      const within = (/** @type {number} */ at, /** @type {number} */ half) => clamp(at, -half, half);
      target = [
        within(focus[0], Math.max(ground.length / 2 - x, 0)),
        close ? 2.5 + focus[1] * 0.5 : focus[1] * 0.25,
        within(focus[2], Math.max(ground.width / 2 - z, 0)) - (close ? 0 : 5),
      ];
      across = (close ? 52 : 84 + ground.length * 0.17) * clamp(width / height / 1.5, 0.6, 1.4);
      [pitch, distance] = close ? [0.3, 60] : [0.47, 100 + ground.length * 0.15];
    }
    this.context = context;
    this.size = [width, height];
    this.eye = add(target, [-target[0] / ground.length / 2, Math.sin(pitch), Math.cos(pitch)], distance);
    this.ahead = toward(this.eye, target);
    const [x, y, z] = this.ahead;
    this.right = camera === "overhead" ? [1, 0, 0] : toward([0, 0, 0], [-z, 0, x]);
    this.up = [-this.right[2] * y, this.right[2] * x - this.right[0] * z, this.right[0] * y];
    this.focal = (width * distance) / across;
  }

  /** Studs in front of the camera. @param {Point} point */
  depth(point) {
    return dot(add(point, this.eye, -1), this.ahead);
  }

  /** A point's place on the screen, and the pixels in a stud there. @param {Point} point */
  project(point) {
    const offset = add(point, this.eye, -1);
    const scale = this.focal / Math.max(dot(offset, this.ahead), NEAR);
    return [this.size[0] / 2 + dot(offset, this.right) * scale, this.size[1] / 2 - dot(offset, this.up) * scale, scale];
  }

  /** Whether a point is in view, or within `margin` studs of it. @param {Point} point */
  sees(point, margin = 0) {
    const [x, y, scale] = this.project(point);
    const inside = [x, y].every((at, axis) => at > -margin * scale && at < this.size[axis] + margin * scale);
    return inside && this.depth(point) > NEAR;
  }

  /** Adds to the path the part of a line, or of a closed shape, that is in front of the camera.
   * @param {Point[]} points */
  trace(points, closed = false) {
    const depths = points.map((point) => this.depth(point) - NEAR);
    let started = false;
    const visit = (/** @type {Point} */ point) => {
      const [x, y] = this.project(point);
      this.context[started ? "lineTo" : "moveTo"](x, y);
      started = true;
    };
    points.forEach((point, at) => {
      const next = (at + 1) % points.length;
      if (depths[at] > 0) visit(point);
      else started &&= closed;
      if ((closed || next > 0) && depths[at] > 0 !== depths[next] > 0) {
        visit(mix(point, points[next], depths[at] / (depths[at] - depths[next])));
      }
    });
  }

  /** @param {Point[]} corners @param {string} colour */
  fill(corners, colour) {
    this.context.beginPath();
    this.trace(corners, true);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /** Draws lines that are `studs` thick at the first point.
   * @param {Point[][]} lines @param {string} colour @param {number} studs */
  stroke(lines, colour, studs, least = 1) {
    this.context.beginPath();
    for (const line of lines) this.trace(line);
    this.context.strokeStyle = colour;
    this.context.lineWidth = Math.max(studs * this.project(lines[0][0])[2], least);
    this.context.stroke();
  }

  /** Draws a sphere. @param {Point} centre @param {number} radius @param {string} colour */
  sphere(centre, radius, colour) {
    const [x, y, scale] = this.project(centre);
    this.context.beginPath();
    this.context.arc(x, y, radius * scale, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }
}

/** Points on the grass along part of a circle. @param {Point} centre @param {number} radius */
export function arc(centre, radius, from = 0, to = 2 * Math.PI, steps = 120) {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = from + ((to - from) * step) / steps;
    return [centre[0] + Math.cos(angle) * radius, 0, centre[2] + Math.sin(angle) * radius];
  });
}
