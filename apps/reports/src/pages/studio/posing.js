// The handles on a posed body, which turn its joints.
import { add, clamp, dot, mix, toward } from "../scene/vector.js";
import { byId, make, spoken } from "./dom.js";
import { makeDraggable } from "./gesture.js";
import { rowEdit, rowsOf } from "./rows.js";
import { state } from "./store.js";

/** @typedef {import("../scene/vector.js").Point} Point */
/** @typedef {{viewport: import("../scene/viewport.js").Viewport, pose: import("../scene/drill.js").Pose}} Posed */

/** In the order of a pose's angles. */
const PARTS = ["head", "torso", "left_arm", "right_arm", "left_leg", "right_leg"];
const NUDGE_DEGREES = 5;
/** Pixels that turning through one degree costs, so that of two angles which look alike the nearer is taken. */
const TURN_COST = 0.02;

/** @type {Posed | undefined} */
let posed;

/**
 * Where a part's handle is for any two angles, with the rest of the body as it is. Also gives the axis
 * that the part swings about.
 * @param {Point[]} body @param {number} part
 */
function jointOf(body, part) {
  const [hips, neck] = [body[4], body[5]];
  const [up, right] = part === 1 ? [[0, 1, 0], [0, 0, 1]] : [toward(hips, neck), toward(body[6], body[8])];
  const forward = up.map((_, axis) => up[(axis + 1) % 3] * right[(axis + 2) % 3] - up[(axis + 2) % 3] * right[(axis + 1) % 3]);
  const [root, length] = [[neck, 1.5], [hips, 1.3]][part] ?? [body[2 + 2 * part], Math.hypot(...add(body[3 + 2 * part], body[2 + 2 * part], -1))];
  const [along, outward] = part < 2 ? [1, 1] : [-1, part % 2 ? 1 : -1];
  const place = (/** @type {number[]} */ degrees) => {
    const [swing, spread] = degrees.map((it) => (it * Math.PI) / 180);
    const swung = add(add([0, 0, 0], up, along * Math.cos(swing)), forward, Math.sin(swing));
    return add(/** @type {Point} */ (root), add(mix([0, 0, 0], swung, Math.cos(spread)), right, outward * Math.sin(spread)), Number(length));
  };
  return { place, right, forward };
}

/** @param {number} part */
function startTurning(part) {
  const [{ viewport, pose }, row] = [/** @type {Posed} */ (posed), state.row?.at ?? 0];
  const { place, right, forward } = jointOf(pose.body, part);
  // A flat pointer cannot give two angles, so it gives the one that the camera sees better.
  const seen = Math.abs(dot(viewport.ahead, right)) >= Math.abs(dot(viewport.ahead, forward)) ? 0 : 1;
  let angles = rowsOf("pose")[row][PARTS[part]] ?? pose.angles[part];
  const edit = () => rowEdit("pose", row, { [PARTS[part]]: angles });
  return {
    drag(/** @type {PointerEvent} */ { clientX, clientY, shiftKey }) {
      const [axis, { left, top }] = [shiftKey ? 1 - seen : seen, byId("canvas").getBoundingClientRect()];
      const cost = (/** @type {number} */ degrees) => {
        const [x, y] = viewport.project(place(angles.with(axis, degrees)));
        return Math.hypot(x + left - clientX, y + top - clientY) + TURN_COST * Math.abs(degrees - angles[axis]);
      };
      const every = Array.from({ length: 361 }, (_, at) => at - 180);
      angles = angles.with(axis, every.reduce((best, degrees) => (cost(degrees) < cost(best) ? degrees : best)));
      return edit();
    },
    nudge(/** @type {number} */ across, /** @type {number} */ up) {
      angles = [across, up].map((by, axis) => clamp(angles[axis] + by * NUDGE_DEGREES, -180, 180));
      return edit();
    },
  };
}

const handles = PARTS.map((name, part) => {
  const handle = make("button", { type: "button", className: "limb", ariaLabel: `Turn the ${spoken(name)}`, hidden: true });
  makeDraggable(handle, () => startTurning(part));
  return byId("limbs").appendChild(handle);
});

/** Puts the handles on a body that has just been drawn, or takes them away. @param {Posed | undefined} shown */
export function placeLimbHandles(shown) {
  posed = shown;
  handles.forEach((handle, part) => {
    handle.hidden = !shown;
    if (!shown) return;
    const angles = shown.pose.angles[part];
    const point = jointOf(shown.pose.body, part).place(angles);
    const [x, y] = shown.viewport.project(point);
    Object.assign(handle.style, { left: `${x}px`, top: `${y}px`, zIndex: String(Math.round(1000 - 10 * shown.viewport.depth(point))) });
    handle.dataset.says = `${spoken(PARTS[part])} ${angles.map(Math.round).join("°, ")}°`;
    handle.classList.toggle("set", PARTS[part] in (rowsOf("pose")[state.row?.at ?? 0] ?? {}));
  });
}
