// What the mouse does on a panel: read out, move, zoom, fix or draw a box, put a point on a lane.

import { $ } from "./dom.js";
import { LEFT } from "./panel.js";
import { clock, iso } from "./time.js";

const [GRIP, LEAST_DRAG] = [6, 4];
const CURSORS = { start: "ew-resize", end: "ew-resize", high: "ns-resize", low: "ns-resize" };

// The smallest box under the pointer, with the edges that the pointer is on.
function grip(panel, x, y) {
  const found = panel.boxes.map((box) => {
    const edges = { start: panel.toX(box.start) - x, end: x - panel.toX(box.end), high: panel.toY(box.high) - y, low: y - panel.toY(box.low) };
    const nearer = (a, b) => (edges[a] > edges[b] ? a : b);
    const held = [nearer("start", "end"), nearer("high", "low")].filter((edge) => edges[edge] > -GRIP);
    return Math.max(...Object.values(edges)) < GRIP && { box, held };
  });
  return found.filter(Boolean).sort((a, b) => !a.held.length - !b.held.length || a.box.end - a.box.start - (b.box.end - b.box.start))[0];
}

// `actions` has redraw(), moveTo(start, end), zoom(factor, time), changeBox(panel, burst, box) and addPoint(panel, point).
export function handlePointer(panel, actions) {
  const { canvas, view } = panel;
  let drag = null;

  canvas.onpointerdown = ({ offsetX: x, offsetY: y, button, shiftKey, pointerId }) => {
    if (button || !panel.raster || x < LEFT - GRIP) return;
    const [time, mhz] = [panel.toTime(x), panel.toMhz(y)];
    if (view.mode === "lane") return actions.addPoint(panel, [iso(time), mhz]);
    canvas.setPointerCapture(pointerId);
    drag = { x, y, span: [view.start, view.end], ...grip(panel, x, y) };
    if (view.mode === "draw" || shiftKey) {
      Object.assign(drag, { box: { type: $("#draw-type").value, start: time, end: time, low: mhz, high: mhz }, held: ["end", "low"] });
    }
    view.chosen = drag.box;
    actions.redraw();
  };

  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!panel.raster) return;
    if (drag) drag.moved ||= Math.hypot(x - drag.x, y - drag.y) > LEAST_DRAG;
    if (drag?.moved && drag.held?.length) {
      if (!panel.boxes.includes(drag.box)) panel.boxes.push(drag.box);
      for (const edge of drag.held) drag.box[edge] = CURSORS[edge] === "ew-resize" ? panel.toTime(x) : panel.toMhz(y);
    } else if (drag?.moved) {
      const shift = panel.toTime(drag.x) - panel.toTime(x);
      actions.moveTo(...drag.span.map((time) => time + shift));
    } else {
      const held = grip(panel, x, y)?.held ?? [];
      canvas.style.cursor = view.mode || !held.length ? "crosshair" : held.length > 1 ? "move" : CURSORS[held[0]];
    }
    const db = panel.raster.dbAt(panel.toTime(x), y / canvas.clientHeight);
    view.cursor = panel.toTime(x) - panel.offset_s;
    $("#readout").value = `${clock(view.cursor)} UTC · ${panel.toMhz(y).toFixed(1)} MHz${db === null ? "" : ` · ${db.toFixed(1)} dB`}`;
    actions.redraw();
  };

  canvas.onpointerup = canvas.onpointercancel = () => {
    if (drag?.moved && drag.held?.length) actions.changeBox(panel, drag.box.burst, drag.box);
    drag = null;
  };

  canvas.onpointerleave = () => {
    view.cursor = $("#readout").value = "";
    actions.redraw();
  };

  canvas.onwheel = (wheel) => {
    if (!wheel.ctrlKey && !wheel.metaKey) return;
    wheel.preventDefault();
    actions.zoom(Math.exp(Math.min(Math.max(wheel.deltaY, -30), 30) / 120), panel.toTime(wheel.offsetX) - panel.offset_s);
  };
}
