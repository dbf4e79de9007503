// Where the stops lie, with north up and no map behind them.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN, PIN] = [360, 170, 28, 10];
const KM_PER_DEGREE = 111.2;
const SCALES_KM = [500, 200, 100, 50, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1];

/** @typedef {{x: number, y: number, number: number, name: string}} Pin */

/**
 * Pushes apart pins that would hide each other.
 * @param {Pin[]} pins
 */
function spread(pins) {
  for (let pass = 0; pass < 10; pass++) {
    for (const a of pins) {
      for (const b of pins.filter((other) => other.number > a.number)) {
        const push = Math.max(0, 2 * PIN - Math.hypot(b.x - a.x, b.y - a.y)) / 2;
        const angle = Math.atan2(b.y - a.y, b.x - a.x);
        const [dx, dy] = [push * Math.cos(angle), push * Math.sin(angle)];
        [a.x, a.y, b.x, b.y] = [a.x - dx, a.y - dy, b.x + dx, b.y + dy];
      }
    }
  }
}

/** @type {(stops: Stop[]) => SVGElement | undefined} */
export function sketchMap(stops) {
  const shrink = Math.cos(((stops.find((stop) => stop.latitude !== null)?.latitude ?? 0) * Math.PI) / 180);
  const located = stops.flatMap(({ latitude, longitude, name }, at) =>
    latitude === null || longitude === null
      ? []
      : { x: longitude * shrink * KM_PER_DEGREE, y: -latitude * KM_PER_DEGREE, number: at + 1, name },
  );
  if (located.length < 2) return undefined;
  const range = (/** @type {number[]} */ values) => [Math.min(...values), Math.max(...values)];
  const [[west, east], [north, south]] = [
    range(located.map((pin) => pin.x)),
    range(located.map((pin) => pin.y)),
  ];
  const zoom = Math.min((WIDTH - 2 * MARGIN) / (east - west), (HEIGHT - 2 * MARGIN) / (south - north), WIDTH);
  const pins = located.map((pin) => ({
    ...pin,
    x: WIDTH / 2 + (pin.x - (west + east) / 2) * zoom,
    y: HEIGHT / 2 - 6 + (pin.y - (north + south) / 2) * zoom,
  }));
  spread(pins);
  const km = SCALES_KM.find((length) => length * zoom < WIDTH / 4) ?? 0.1;
  const mark = (/** @type {Pin} */ { x, y, number, name }) =>
    svg(
      "g",
      {},
      svg("title", {}, name),
      svg("circle", { cx: x, cy: y, r: PIN }),
      svg("text", { x, y: y + 4 }, String(number)),
    );
  return svg(
    "svg",
    {
      class: "sketch",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "A sketch map of the stops",
    },
    svg("path", { class: "scale", d: `M10 ${HEIGHT - 14}v4h${km * zoom}v-4` }),
    svg("text", { x: 16 + km * zoom, y: HEIGHT - 9 }, `${km} km`),
    svg("text", { x: WIDTH - 28, y: 18 }, "N ↑"),
    svg("polyline", { points: pins.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...pins.map(mark),
  );
}
