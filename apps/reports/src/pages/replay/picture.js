// Puts one scene on the canvas, from the back to the front.
import { drawBall, drawBallShadow, drawCounter, drawFigure, drawNames, drawShadow, shirtOf } from "./figures.js";
import { drawGround, groundProps } from "./ground.js";
import { Lens } from "./lens.js";

/** The width of the map in the corner, in pixels. It needs a screen four times as wide. */
const MAP_WIDTH = 160;

/** @param {number[]} channels */
const cssColour = (channels) => `rgb(${channels.join(" ")})`;

export class Picture {
  /** @param {HTMLCanvasElement} canvas @param {import("./file.js").Header} header */
  constructor(canvas, { ground, clubs, cast }) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.ground = ground;
    this.shirts = clubs.map((club) => cssColour(club.shirt));
    this.kits = cast.map(({ name, number, side }) => {
      const club = clubs[side === "home" ? 0 : 1];
      const [shirt, shorts, keeper] = [club.shirt, club.shorts, club.keeper].map(cssColour);
      return { name, number, shirt, shorts, keeper };
    });
  }

  /** @param {import("./stage.js").Scene} scene @param {string} camera @param {boolean} named */
  draw(scene, camera, named) {
    const { pen, ground, kits } = this;
    const { clientWidth: width, clientHeight: height } = pen.canvas;
    const [pixelsAcross, pixelsDown] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (pen.canvas.width !== pixelsAcross || pen.canvas.height !== pixelsDown) {
      Object.assign(pen.canvas, { width: pixelsAcross, height: pixelsDown });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });

    const lens = new Lens(pen, width, height, camera, ground, scene.focus);
    const figures = scene.figures.filter((figure) => lens.sees(figure.position, 9));
    const balls = scene.balls.filter((ball) => lens.sees(ball.position, 60));
    drawGround(lens, ground, this.shirts);
    const isOverhead = camera === "overhead";
    for (const figure of isOverhead ? [] : figures) drawShadow(lens, figure);
    for (const ball of balls) drawBallShadow(lens, ball, ground.ball);
    for (const figure of isOverhead ? figures : []) drawCounter(lens, figure, kits[figure.index]);
    const bodies = isOverhead ? [] : figures;
    const props = [
      ...groundProps(lens, ground).filter((prop) => lens.sees(prop.at, ground.goal_width)),
      ...bodies.map((it) => ({ at: it.position, draw: () => drawFigure(lens, it, kits[it.index]) })),
      ...balls.map((it) => ({ at: it.position, draw: () => drawBall(lens, it, ground.ball) })),
    ];
    props.sort((a, b) => lens.depth(b.at) - lens.depth(a.at)).forEach((prop) => prop.draw());
    if (named) drawNames(lens, figures, kits, isOverhead);
    if (!isOverhead && width >= 4 * MAP_WIDTH) this.drawMap(scene, width, height);
  }

  /** @param {import("./stage.js").Scene} scene @param {number} width @param {number} height */
  drawMap({ figures, balls }, width, height) {
    const { pen, ground } = this;
    const scale = MAP_WIDTH / Math.max(ground.length, ground.width);
    const [across, down] = [ground.length * scale, ground.width * scale];
    const [x, y] = [width - 16 - across / 2, height - 16 - down / 2];
    Object.assign(pen, { fillStyle: "#0b1015b0", strokeStyle: "#ffffff60", lineWidth: 1 });
    pen.beginPath();
    pen.rect(x - across / 2, y - down / 2, across, down);
    pen.fill();
    pen.moveTo(x, y - down / 2);
    pen.lineTo(x, y + down / 2);
    pen.stroke();
    const mark = (/** @type {number[]} */ at, /** @type {number} */ radius, /** @type {string} */ colour) => {
      pen.beginPath();
      pen.arc(x + at[0] * scale, y + at[2] * scale, radius, 0, 2 * Math.PI);
      pen.fillStyle = colour;
      pen.fill();
    };
    for (const figure of figures) mark(figure.position, 3, shirtOf(figure, this.kits[figure.index]));
    for (const ball of balls) mark(ball.position, 2.2, "#fff");
  }
}
