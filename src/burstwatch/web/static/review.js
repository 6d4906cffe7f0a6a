// Verdicts, boxes and lanes. Changes reach the server one after another, in the order in which they were made.

import { post } from "./api.js";
import { $, say } from "./dom.js";
import { changeListed, markOpen, neighbour, refreshList } from "./list.js";
import { iso, stamp } from "./time.js";
import { setMode, showEvent, showLane, showTime, view } from "./viewer.js";

const done = [];
let [queue, waiting] = [Promise.resolve(), 0];

export const isSaving = () => waiting > 0;

function inTurn(change) {
  waiting++;
  queue = queue.then(change).catch((error) => {
    say(`Not saved: ${error.message}`, true);
    return reopen(view.event?.id);
  }).catch(() => {}).finally(() => --waiting || refreshList());
}

async function save(path, body) {
  const result = await post(path, body);
  done.push(result.review);
  return result;
}

// Shows the same place again, as it now is.
export async function reopen(id) {
  history.replaceState(null, "", id ? `#event/${id}` : `#time/${Math.floor(view.start)}/${Math.ceil(view.end)}`);
  markOpen(id);
  await (id ? showEvent(id, true) : showTime(view.start, view.end, true));
}

export function giveVerdict(verdict, type) {
  const { event } = view;
  // A key pressed before the next event has appeared must not judge it unseen, nor the last one twice.
  if (!event || location.hash !== `#event/${event.id}`) return;
  const next = neighbour(1);
  changeListed(event.id, { verdict, type: type ?? event.type });
  const goesOn = next && next.id !== event.id;
  if (goesOn) location.hash = `event/${next.id}`;
  inTurn(async () => {
    await save(`events/${event.id}/verdict`, { verdict, type });
    say(`Type ${type ?? event.type} at ${stamp(event.start)} ${verdict}`);
    if (!goesOn && view.event === event) await reopen(event.id);
  });
}

export function saveNote() {
  const [{ event }, note] = [view, $("#note").value];
  if (event) inTurn(() => save(`events/${event.id}/verdict`, { note }).then(() => say("Note saved")));
}

export function changeBox({ station, receiver }, was, box) {
  const now = box && {
    station, receiver, type: box.type,
    start: iso(Math.min(box.start, box.end)), end: iso(Math.max(box.start, box.end)),
    freq_low_mhz: Math.min(box.low, box.high), freq_high_mhz: Math.max(box.low, box.high),
  };
  setMode("");
  const place = location.hash;
  inTurn(async () => {
    const { event } = await save("boxes", { was, now });
    say(!now ? "Box removed" : was ? "Box changed" : `Type ${box.type} drawn`);
    if (location.hash === place) await reopen(event);
  });
}

export function removeChosen() {
  if (view.chosen?.burst) changeBox(view.chosen.burst, view.chosen.burst, null);
}

export function undo() {
  inTurn(async () => {
    if (!done.length) return say("Nothing to undo");
    const { event } = await post(`reviews/${done.at(-1)}/undo`);
    done.pop();
    say("Undone");
    if (event && event !== view.event?.id) location.hash = `event/${event}`;
    else await reopen(event);
  });
}

export function toggleLane() {
  if (view.event?.type !== "II") return;
  if (view.mode === "lane") return stopEditing();
  setMode("lane");
  showLane(null, "Click along the middle of one lane, say which lane it is, and save.");
}

export function stopEditing() {
  const wasTracing = view.mode === "lane";
  setMode("");
  if (wasTracing) {
    showLane(null);
    reopen(view.event.id);
  }
}

export function addPoint(panel, point) {
  const points = [...(panel.is(view.lane) ? view.lane.points : []), point];
  showLane({ station: panel.station, receiver: panel.receiver, points, fitted: [], tracing: true }, "Click further along the lane.");
  refit();
}

const traced = () => ({ station: view.lane.station, receiver: view.lane.receiver, points: view.lane.points, lane: $("#lane").value });

export async function refit() {
  const { lane } = view;
  if (!lane || lane.points.length < 2) return;
  const result = await post(`events/${view.event.id}/lane`, { ...traced(), save: false }).catch((error) => error);
  if (view.lane !== lane) return;
  if (result.shock) showLane({ ...result.shock, points: lane.points, tracing: true });
  else showLane({ ...lane, caption: "", fitted: [] }, `No speed: ${result.message}`);
}

export function saveLane() {
  if (view.mode !== "lane" || !(view.lane?.points.length > 1)) return;
  const [{ id }, lane] = [view.event, traced()];
  inTurn(async () => {
    const { shock } = await save(`events/${id}/lane`, lane);
    say(`Speed saved: ${shock.speed_km_s.toFixed(0)} km/s`);
    if (view.event?.id === id) stopEditing();
  });
}
