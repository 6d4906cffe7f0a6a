// Wires the page together: the address after `#`, the keys, and the regular look for news.

import { get } from "./api.js";
import { $, TYPES, element, say } from "./dom.js";
import { setUpFiles } from "./files.js";
import { showHealth } from "./health.js";
import { markOpen, neighbour, refreshList, refreshStations, setUpList } from "./list.js";
import * as review from "./review.js";
import { changeContrast, hideViewer, moveTo, setMode, setUpViewer, showEvent, showTime, view, zoom } from "./viewer.js";

const REFRESH_MS = 2000;
const TYPE_KEYS = { I: "1", II: "2", III: "3", IIIs: "g", IV: "4", V: "5" };

function go(step) {
  if (neighbour(step)) location.hash = `event/${neighbour(step).id}`;
}

const KEYS = {
  a: () => review.giveVerdict("accepted"),
  r: () => review.giveVerdict("rejected"),
  ...Object.fromEntries(TYPES.map((type) => [TYPE_KEYS[type], () => review.giveVerdict("accepted", type)])),
  j: () => go(1), ArrowDown: () => go(1),
  k: () => go(-1), ArrowUp: () => go(-1),
  u: review.undo,
  n: () => $("#note").focus(),
  d: () => (view.mode ? review.stopEditing() : setMode("draw")),
  l: review.toggleLane,
  Enter: review.saveLane,
  Escape: review.stopEditing,
  Delete: review.removeChosen, Backspace: review.removeChosen,
  "+": () => zoom(1 / 1.6), "=": () => zoom(1 / 1.6), "-": () => zoom(1.6), 0: () => moveTo(...view.home),
  "[": () => changeContrast(-0.4), "]": () => changeContrast(0.4),
  "?": () => $("#help").showModal(),
};

function onKey(press) {
  const key = press.key.length === 1 ? press.key.toLowerCase() : press.key;
  const typing = press.target.matches("input:not([type=range]), select") || $("dialog[open]");
  if (typing && ["Enter", "Escape"].includes(key) && !$("dialog[open]")) return press.target.blur();
  if (typing || press.metaKey || (press.ctrlKey !== press.altKey) || $("#events-page").hidden || !KEYS[key]) return;
  if (key === "Enter" && view.mode !== "lane") return;
  press.preventDefault();
  // A key that is held down may move or zoom, but not judge.
  if (!press.repeat || "jk+=-[]".includes(key) || key.startsWith("Arrow")) KEYS[key]();
}

async function route() {
  const [page, ...parts] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const onStations = page === "stations";
  [$("#stations-page").hidden, $("#events-page").hidden, $("#event-filters").hidden] = [!onStations, onStations, onStations];
  [$("#stations-tab").ariaCurrent, $("#events-tab").ariaCurrent] = onStations ? ["page", null] : [null, "page"];
  markOpen(page === "event" ? parts[0] : null);
  if (onStations) return showHealth();
  if (page === "time") return showTime(Number(parts[0]), Number(parts[1]), false, parts[2]);
  if (page !== "event") return openFirst();
  const event = await showEvent(parts[0]);
  if (event && event.id !== parts[0]) {
    history.replaceState(null, "", `#event/${event.id}`);
    markOpen(event.id);
  }
}

async function openFirst() {
  const [first] = await refreshList();
  history.replaceState(null, "", first ? `#event/${first.id}` : "#");
  return first ? route() : hideViewer();
}

// The open event is shown anew when it grows or more stations see it, unless someone is at work on it.
async function refresh() {
  if (document.hidden || $("#events-page").hidden || review.isSaving()) return;
  const [{ event: open }, place] = [view, location.hash];
  const events = await refreshList();
  if (!open || view.mode || view.chosen || place !== `#event/${open.id}`) return;
  const now = events.find((event) => event.id === open.id) ?? (await get(`events/${open.id}`).catch(() => ({}))).event;
  if (now && JSON.stringify(now) !== JSON.stringify(open) && !review.isSaving() && location.hash === place) await review.reopen(now.id);
}

async function keepFresh() {
  await refresh().catch((error) => say(error.message, true));
  setTimeout(keepFresh, REFRESH_MS);
}

for (const type of TYPES) {
  const button = element("button", { title: `Accept as Type ${type}` }, `${type} `, element("kbd", {}, TYPE_KEYS[type].toUpperCase()));
  $("#retype").appendChild(button).dataset.key = TYPE_KEYS[type];
  $("#draw-type").append(new Option(type));
}
for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => KEYS[button.dataset.key]();
$("#help-button").onclick = KEYS["?"];
$("#note").onchange = review.saveNote;
$("#draw-type").onchange = ({ target }) => target.blur();
$("#lane").onchange = ({ target }) => review.refit().then(() => target.blur());
$('[name="station"]').onpointerenter = refreshStations;
setUpList(() => ($("#events-page").hidden ? showHealth() : openFirst()));
setUpViewer({ changeBox: review.changeBox, addPoint: review.addPoint });
setUpFiles();
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
addEventListener("beforeunload", (leaving) => review.isSaving() && leaving.preventDefault());
addEventListener("unhandledrejection", ({ reason }) => say(reason.message, true));
route();
refreshStations();
keepFresh();
