// Uses the studio at a link with a real pointer and keys, and prints how long each answer takes to be drawn.
import process from "node:process";
import { chromium } from "playwright-core";

const SAMPLES = 40;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(process.argv[2]);
await page.locator("#figures dt").first().waitFor();

/** @param {number[]} times */
const summary = (times) => [0.5, 0.9].map((share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)]);

/**
 * From each `event` that `act` sets off, until the frame that follows a change to the text of `shown` has been painted.
 * @param {string} event @param {string} shown @param {(sample: number) => Promise<void>} act
 */
async function time(event, shown, act) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const timer = await page.evaluateHandle(
      ([event, shown]) => ({
        done: new Promise((done) => {
          const element = /** @type {Element} */ (document.querySelector(shown));
          let [started, before] = [0, ""];
          const start = (/** @type {Event} */ it) => ([started, before] = [it.timeStamp, element.textContent]);
          addEventListener(event, start, { once: true, capture: true });
          new MutationObserver((_, observer) => {
            if (!started || element.textContent === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
          }).observe(element, { subtree: true, childList: true, characterData: true });
        }),
      }),
      [event, shown],
    );
    await act(sample);
    times.push(await timer.evaluate((it) => it.done));
  }
  return summary(times);
}

/** @param {string} label @param {string} shown */
async function dragSlider(label, shown) {
  const { x, y, width, height } = /** @type {DOMRect} */ (await page.getByLabel(label, { exact: true }).boundingBox());
  await page.mouse.move(x + width * 0.2, y + height / 2);
  await page.mouse.down();
  await page.waitForTimeout(500);
  const found = await time("pointermove", shown, (sample) => page.mouse.move(x + width * (0.3 + 0.05 * (sample % 8)), y + height / 2));
  await page.keyboard.press("Escape");
  await page.mouse.up();
  return found;
}

/** @type {Record<string, number[]>} */
const found = {};
const frames = await page.evaluate(async (count) => {
  /** @type {number[]} */
  const stamps = [];
  while (stamps.length <= count) stamps.push(await new Promise(requestAnimationFrame));
  return stamps.slice(1).map((stamp, at) => stamp - stamps[at]);
}, SAMPLES);
found["a frame"] = summary(frames);

await page.fill("#search", "powershot");
await page.press("#search", "Enter");
await page.locator("#move-name", { hasText: "PowerShot" }).waitFor();
found["dragging a move's speed"] = await dragSlider("speed slider", "#figures");

await page.fill("#search", "");
found["a key of a search"] = await time("keydown", "#count", (sample) => page.keyboard.press(sample % 2 ? "Backspace" : "v"));
await page.focus("#list");
found["choosing the next move"] = await time("keydown", "#move-name", (sample) => page.keyboard.press(sample % 8 < 4 ? "ArrowDown" : "ArrowUp"));
await page.hover("#list");
found["scrolling the list"] = await time("wheel", "#list", (sample) => page.mouse.wheel(0, sample % 2 ? 400 : -400));

await page.keyboard.press("2");
found["dragging a category's value"] = await dragSlider("dribble cooldown slider", "[aria-label=dribble] .members");

await browser.close();
process.stdout.write(JSON.stringify(found));
