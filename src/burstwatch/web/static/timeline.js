// The listed events over time: a row for each family, and a mark that is as strong as its score.

import { $, COLOURS, surface } from "./dom.js";
import { seconds, stamp, ticks } from "./time.js";

const ROWS = { II: 0, III: 1, IIIs: 1, V: 1, IV: 2, I: 3 };
const [LEFT, TOP, ROW] = [40, 6, 15];
const canvas = $("#timeline");
let marks = [];

export function drawTimeline(events, openId) {
  const { context, width, height } = surface(canvas);
  context.textBaseline = "middle";
  ["II", "III", "IV", "I"].forEach((name, row) => context.fillText(name, 14, TOP + (row + 0.45) * ROW));
  marks = [];
  if (!events.length) return;
  const first = Math.min(...events.map((event) => seconds(event.start)));
  const last = Math.max(...events.map((event) => seconds(event.end)));
  const margin = Math.max((last - first) * 0.02, 120);
  const toX = (time) => LEFT + ((time - first + margin) / (last - first + 2 * margin)) * (width - LEFT - 12);

  context.textAlign = "center";
  for (const [time, label] of ticks(first - margin, last + margin, width / 130)) {
    context.fillStyle = "#232734";
    context.fillRect(toX(time), TOP, 1, 4 * ROW);
    context.fillStyle = "#98a0b4";
    context.fillText(label, Math.min(toX(time), width - 36), height - 9);
  }
  for (const event of events) {
    const [x, y] = [toX(seconds(event.start)), TOP + ROWS[event.type] * ROW];
    const length = Math.max(toX(seconds(event.end)) - x, 3);
    context.globalAlpha = { rejected: 0.15, accepted: 1 }[event.verdict] ?? 0.2 + 0.7 * event.score;
    context.fillStyle = COLOURS[event.type];
    context.fillRect(x, y + 1, length, ROW - 4);
    marks.push({ event, x, y, length });
  }
  const open = marks.find((mark) => mark.event.id === openId);
  context.globalAlpha = 1;
  context.strokeStyle = "white";
  if (open) context.strokeRect(open.x - 2.5, open.y - 1.5, open.length + 5, ROW + 1);
}

function eventAt({ offsetX, offsetY }) {
  const distance = ({ x, y, length }) =>
    Math.hypot(Math.max(x - offsetX, offsetX - x - length, 0), (y + ROW / 2 - offsetY) / 2);
  return marks.filter((mark) => distance(mark) < 12).sort((a, b) => distance(a) - distance(b))[0]?.event;
}

canvas.onclick = (pointer) => {
  if (eventAt(pointer)) location.hash = `event/${eventAt(pointer).id}`;
};
canvas.onpointermove = (pointer) => {
  const event = eventAt(pointer);
  canvas.title = event ? `Type ${event.type}, ${stamp(event.start)}` : "";
};
