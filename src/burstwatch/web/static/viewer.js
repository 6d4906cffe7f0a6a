// An event, or any stretch of time, with every receiver that was scanned then.

import { get } from "./api.js";
import { $, badge, counted, surface } from "./dom.js";
import { LEFT, Panel } from "./panel.js";
import { handlePointer } from "./pointer.js";
import { clock, duration, iso, seconds, stamp, ticks } from "./time.js";

const [SHORTEST, LONGEST] = [15, 86400];
const sameBurst = (a, b) => ["station", "receiver", "type", "start", "freq_low_mhz"].every((name) => a[name] === b[name]);

export const view = {
  event: null, bursts: [], panels: [], start: 0, end: 1, home: [0, 1], contrast: 0, mode: "", chosen: null, lane: null,
  belongs: (burst) => !view.event || view.bursts.some((own) => sameBurst(own, burst)),
};
const actions = { redraw, moveTo, zoom };
let [latest, loading, frame] = [0, 0, 0];

// Only the panels in sight are loaded and drawn: an event may have a hundred.
const inSight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) target.panel.inSight = isIntersecting;
    load();
    redraw();
  },
  { root: $("#panels"), rootMargin: "120px" },
);

export function setUpViewer(moreActions) {
  Object.assign(actions, moreActions);
  new ResizeObserver(redraw).observe($("#panels"));
  $("#contrast").oninput = () => changeContrast(0);
}

// With `keep`, the zoom and the pictures stay as they are.
export async function showEvent(id, keep = false) {
  const asked = ++latest;
  const { event, bursts } = await get(`events/${encodeURIComponent(id)}`);
  const [start, end] = [seconds(event.start), seconds(event.end)];
  const margin = Math.min(Math.max(0.3 * (end - start), 100), 1800);
  if (asked !== latest || !(await show(asked, event, bursts, [start - margin, Math.min(end + margin, start + LONGEST)], keep))) return null;
  $("#title").replaceChildren(badge(event.type), ` ${stamp(event.start)} UTC`);
  const silent = event.silent_stations.length ? `, ${event.silent_stations.length} silent` : "";
  const band = `${event.freq_low_mhz.toFixed(0)}–${event.freq_high_mhz.toFixed(0)} MHz`;
  $("#summary").textContent = `${duration(end - start)} · ${band} · ${counted(event.stations.length, "station")}${silent} · score ${event.score.toFixed(2)}`;
  if (!keep || document.activeElement !== $("#note")) $("#note").value = event.note;
  if (event.type === "II") {
    if (!view.lane) showLane(null, "Tracing the lane…");
    get(`events/${event.id}/shock`).then((shock) => asked === latest && view.mode !== "lane" && showLane(shock));
  }
  return event;
}

export async function showTime(start, end, keep = false, station = null) {
  if (!(await show(++latest, null, station ? [{ station, peak_db: 1, score: 1 }] : [], [start, end], keep))) return;
  $("#title").textContent = `${stamp(iso(start))} to ${clock(end)} UTC`;
  $("#summary").textContent = counted(view.panels.flatMap((panel) => panel.boxes).length, "burst");
}

export function hideViewer() {
  latest++;
  Object.assign(view, { event: null, panels: [] });
  [$("#viewer").hidden, $("#empty").hidden] = [true, false];
}

async function show(asked, event, bursts, home, keep) {
  const [start, end] = keep ? [Math.min(view.start, home[0]), Math.max(view.end, home[1])] : home;
  const sources = await get("panels", { start: iso(start), end: iso(Math.min(end, start + LONGEST)) });
  if (asked !== latest) return false;
  Object.assign(view, { event, bursts, home, chosen: null }, keep ? {} : { start, end });
  if (!keep || event?.type !== "II") showLane(null);
  if (!keep) setMode("");
  setPanels(sources, keep);
  [$("#viewer").hidden, $("#empty").hidden, $("#verdicts").hidden] = [false, true, !event];
  $("#viewer").dataset.id = event?.id ?? "";
  $("#lane-mode").disabled = event?.type !== "II";
  $("#verdict").textContent = $("#verdict").className = event?.verdict ?? "";
  if (!keep) $("#draw-type").value = event?.type ?? "III";
  return true;
}

// Those that saw it come first, brightest on top; then those that should have; then the rest, by the Sun's height.
function setPanels(sources, keep) {
  const { event, bursts } = view;
  const rank = (source) => {
    const own = bursts.filter((burst) => burst.station === source.station && (burst.receiver ?? source.receiver) === source.receiver);
    if (own.length) return 1000 + Math.max(...own.map((burst) => burst.score * burst.peak_db));
    return (event?.silent_stations.includes(source.station) ? 500 : 0) + (source.sun_elevation_deg ?? 0);
  };
  const remarks = (source) => [
    event && rank(source) < 900 && (rank(source) > 400 ? "silent" : "no burst"),
    Math.abs(source.offset_s) > 5 && `clock ${Math.abs(source.offset_s)} s ${source.offset_s > 0 ? "fast" : "slow"}, corrected`,
    source.sun_elevation_deg !== null && `Sun ${source.sun_elevation_deg.toFixed(0)}°`,
  ].filter(Boolean);

  const before = keep ? view.panels : [];
  const place = (source) => before.findIndex((panel) => panel.is(source)) >>> 0;
  sources.sort((a, b) => place(a) - place(b) || rank(b) - rank(a));
  view.panels = sources.map((source) => {
    const panel = new Panel(source, view, remarks(source));
    const { raster, brightDb } = before[place(source)] ?? {};
    panel.node.panel = Object.assign(panel, { raster, brightDb });
    handlePointer(panel, actions);
    return panel;
  });
  const scrolled = keep ? $("#panels").scrollTop : 0;
  inSight.disconnect();
  $("#panels").replaceChildren(...view.panels.map((panel) => panel.node));
  $("#panels").scrollTop = scrolled;
  for (const panel of view.panels) inSight.observe(panel.node);
}

export function showLane(lane, text = "") {
  view.lane = lane;
  const source = lane && `${lane.station} ${lane.receiver}${lane.reviewed && !lane.tracing ? ", traced by a reviewer" : ""}`;
  $("#shock-text").textContent = $("#shock-text").title = lane?.caption ? `Shock: ${lane.caption} (${source})` : text;
  $("#shock").hidden = !$("#shock-text").textContent;
  if (lane?.lane) $("#lane").value = lane.lane;
  // The receiver that the lane is on moves to the top, unless someone is at work on the panels.
  const panel = view.panels.find((one) => one.is(lane));
  if (panel && !view.mode && !view.chosen && !$("#panels").scrollTop) {
    view.panels = [panel, ...view.panels.filter((other) => other !== panel)];
    $("#panels").prepend(panel.node);
    $("#panels").scrollTop = 0;
  }
  redraw();
}

export function setMode(mode) {
  view.mode = mode;
  $("#draw-mode").ariaPressed = mode === "draw";
  $("#lane-mode").ariaPressed = mode === "lane";
  $("#lane-tools").hidden = mode !== "lane";
}

export function changeContrast(step) {
  $("#contrast").valueAsNumber += step;
  view.contrast = $("#contrast").valueAsNumber;
  redraw();
}

export function zoom(factor, around = (view.start + view.end) / 2) {
  const length = view.end - view.start;
  const scale = Math.min(Math.max(length * factor, SHORTEST), LONGEST) / length;
  moveTo(around + (view.start - around) * scale, around + (view.end - around) * scale);
}

export function moveTo(start, end) {
  Object.assign(view, { start, end });
  redraw();
  clearTimeout(loading);
  loading = setTimeout(async () => {
    load();
    for (const source of await get("panels", { start: iso(view.start), end: iso(view.end) })) {
      if (!view.chosen) view.panels.find((panel) => panel.is(source))?.setBursts(source.bursts);
    }
    redraw();
  }, 120);
}

function load() {
  for (const panel of view.panels) if (panel.inSight) panel.load();
}

function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    for (const panel of view.panels) if (panel.inSight) panel.draw();
    const { context } = surface($("#axis"));
    const width = $("#panels").clientWidth - LEFT;
    context.fillText("UTC", 14, 17);
    context.textAlign = "center";
    for (const [time, label] of ticks(view.start, view.end, width / 85)) {
      const x = LEFT + ((time - view.start) / (view.end - view.start)) * width;
      context.fillRect(x, 0, 1, 5);
      if (x > LEFT + 20 && x < LEFT + width - 12) context.fillText(label, x, 17);
    }
  });
}
