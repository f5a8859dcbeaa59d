// Puts one scene on the canvas, from the back to the front.
import { drawBall, drawBallShadow, drawPlayer, drawShadow, shirtOf } from "../scene/players.js";
import { Viewport, arc, prepareCanvas } from "../scene/viewport.js";
import { lensOf } from "./cameras.js";
import { drawMarker, drawNames } from "./labels.js";
import { drawStadium, goalsAndFlags } from "./stadium.js";

/** The width of the map in the corner, in pixels. It needs a screen four times as wide. */
const MAP_WIDTH = 160;

/** @param {number[]} channels */
const cssColour = (channels) => `rgb(${channels.join(" ")})`;

export class Renderer {
  /** @param {HTMLCanvasElement} canvas @param {import("./file.js").Header} header */
  constructor(canvas, { ground, clubs, cast }) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.ground = ground;
    this.shirts = clubs.map((club) => cssColour(club.shirt));
    this.kits = cast.map(({ name, number, side }) => {
      const club = clubs[side === "home" ? 0 : 1];
      const [shirt, shorts, keeper] = [club.shirt, club.shorts, club.keeper].map(cssColour);
      return { name, number, shirt, shorts, keeper };
    });
  }

  /** @param {import("./playback.js").Scene} scene @param {string} camera @param {boolean} named */
  draw(scene, camera, named) {
    const { context, ground, kits } = this;
    const { width, height } = prepareCanvas(context.canvas);
    const viewport = new Viewport(context, width, height, lensOf(camera, ground, scene.focus, width, height));
    const players = scene.players.filter((player) => viewport.sees(player.position, 9));
    const balls = scene.balls.filter((ball) => viewport.sees(ball.position, 60));
    drawStadium(viewport, ground, this.shirts);
    const isOverhead = camera === "overhead";
    for (const player of isOverhead ? [] : players) drawShadow(viewport, player);
    const followed = players.find((it) => it.index === scene.followed);
    if (followed) viewport.stroke([arc(followed.position, isOverhead ? 4.5 : 2.9)], "#ffe27a", 0.2, 2);
    for (const ball of balls) drawBallShadow(viewport, ball, ground.ball);
    for (const player of isOverhead ? players : []) drawMarker(viewport, player, kits[player.index]);
    const bodies = isOverhead ? [] : players;
    const drawables = [
      ...goalsAndFlags(viewport, ground).filter((drawable) => viewport.sees(drawable.at, ground.goal_width)),
      ...bodies.map((it) => ({ at: it.position, draw: () => drawPlayer(viewport, it, kits[it.index]) })),
      ...balls.map((it) => ({ at: it.position, draw: () => drawBall(viewport, it, ground.ball) })),
    ];
    drawables.sort((a, b) => viewport.depth(b.at) - viewport.depth(a.at)).forEach((drawable) => drawable.draw());
    if (named) drawNames(viewport, { ...scene, players, balls }, kits, isOverhead);
    if (!isOverhead && width >= 4 * MAP_WIDTH) this.drawMap(scene, width, height);
  }

  /** @param {import("./playback.js").Scene} scene @param {number} width @param {number} height */
  drawMap({ players, balls }, width, height) {
    const { context, ground } = this;
    const scale = MAP_WIDTH / Math.max(ground.length, ground.width);
    const [across, down] = [ground.length * scale, ground.width * scale];
    const [x, y] = [width - 16 - across / 2, height - 16 - down / 2];
    Object.assign(context, { fillStyle: "#0b1015b0", strokeStyle: "#ffffff60", lineWidth: 1 });
    context.beginPath();
    context.rect(x - across / 2, y - down / 2, across, down);
    context.fill();
    context.moveTo(x, y - down / 2);
    context.lineTo(x, y + down / 2);
    context.stroke();
    const mark = (/** @type {number[]} */ at, /** @type {number} */ radius, /** @type {string} */ colour) => {
      context.beginPath();
      context.arc(x + at[0] * scale, y + at[2] * scale, radius, 0, 2 * Math.PI);
      context.fillStyle = colour;
      context.fill();
    };
    for (const player of players) mark(player.position, 3, shirtOf(player, this.kits[player.index]));
    for (const ball of balls) mark(ball.position, 2.2, "#fff");
  }
}
