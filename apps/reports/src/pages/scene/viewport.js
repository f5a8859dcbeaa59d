// A camera, and the drawing of shapes through it in perspective.
import { add, dot, mix, toward } from "./vector.js";

/** @typedef {import("./vector.js").Point} Point */
/** `focal` is the pixels in a stud that is one stud away. @typedef {{eye: Point, target: Point, focal: number}} Lens */

/** Anything nearer than this many studs is cut off. */
const NEAR = 4;

/** Gives a canvas a pixel for each of the screen's, and its size in the page's own.
 * @param {HTMLCanvasElement} canvas */
export function prepareCanvas(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  return { context, width, height };
}

export class Viewport {
  /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height @param {Lens} lens */
  constructor(context, width, height, { eye, target, focal }) {
    this.context = context;
    this.size = [width, height];
    this.eye = eye;
    this.ahead = toward(eye, target);
    const [x, y, z] = this.ahead;
    this.right = y < -0.9999 ? [1, 0, 0] : toward([0, 0, 0], [-z, 0, x]);
    this.up = [-this.right[2] * y, this.right[2] * x - this.right[0] * z, this.right[0] * y];
    this.focal = focal;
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
