// The filters and the table of events, which follows the catalog as it changes.

import { get } from "./api.js";
import { $, TYPES, badge, counted, element } from "./dom.js";
import { duration, seconds, stamp } from "./time.js";
import { drawTimeline } from "./timeline.js";

const [PAGE, MOST] = [200, 2000];
const MARKS = { accepted: "✓", rejected: "✕" };
let [events, openId, limit, latest] = [[], null, PAGE, null];

export function filters() {
  const given = [...new FormData($("#filters"))].filter(([, value]) => value !== "");
  const types = [...document.querySelectorAll('#type-filter [aria-pressed="true"]')].map((chip) => chip.textContent);
  return { ...Object.fromEntries(given), type: types };
}

// A request that a later one has overtaken gives that one's answer.
export function refreshList() {
  const request = get("events", { ...filters(), limit }).then((found) => {
    if (request !== latest) return latest ?? events;
    if (!found.length || JSON.stringify(found) !== JSON.stringify(events)) {
      events = found;
      render();
    }
    return events;
  });
  return (latest = request);
}

export async function refreshStations() {
  const select = $('[name="station"]');
  const known = new Set([...select.options].map((option) => option.value));
  select.append(...(await get("stations")).filter((name) => !known.has(name)).map((name) => new Option(name, name)));
}

// The event `step` places from the open one, or the first if that is not listed.
export function neighbour(step) {
  const index = events.findIndex((event) => event.id === openId);
  return index < 0 ? events[0] : events[index + step];
}

// Shows a verdict at once, before the server has stored it.
export function changeListed(id, changes) {
  latest = null;
  events = events.map((event) => (event.id === id ? { ...event, ...changes } : event));
  render();
}

export function markOpen(id) {
  openId = id;
  highlight()?.scrollIntoView({ block: "nearest" });
}

function highlight() {
  drawTimeline(events, openId);
  const rows = [...$("#events tbody").rows];
  for (const row of rows) row.ariaSelected = row.dataset.id === openId;
  return rows.find((row) => row.dataset.id === openId);
}

function render() {
  $("#events tbody").replaceChildren(...events.map(row));
  $("#count").textContent = events.length === limit ? `${limit}+ events` : counted(events.length, "event");
  $("#more").hidden = events.length < limit || limit >= MOST;
  highlight();
}

function row(event) {
  const number = (text, title = "") => element("td", { className: "number", title }, text);
  const node = element(
    "tr",
    { onclick: () => (location.hash = `event/${event.id}`), title: event.note },
    element("td", {}, badge(event.type)),
    element("td", {}, stamp(event.start)),
    number(duration(seconds(event.end) - seconds(event.start))),
    number(event.stations.length, event.stations.join(", ")),
    number(event.score.toFixed(2)),
    element("td", { className: event.verdict, title: event.verdict }, MARKS[event.verdict] ?? ""),
  );
  Object.assign(node.dataset, { id: event.id, verdict: event.verdict });
  return node;
}

export function setUpList(onChange) {
  const changed = () => {
    limit = PAGE;
    onChange();
  };
  for (const type of TYPES) {
    const chip = $("#type-filter").appendChild(element("button", { type: "button", ariaPressed: false }, type));
    chip.onclick = () => {
      chip.ariaPressed = chip.ariaPressed !== "true";
      changed();
    };
  }
  for (const field of $("#filters").elements) {
    field.onchange = () => {
      // The least certain events lie on both sides of one half.
      if (field.name === "order") $('[name="min_score"]').value = field.value === "uncertain" ? 0 : 0.5;
      if (field.tagName === "SELECT") field.blur();
      changed();
    };
  }
  $("#filters").onsubmit = (submit) => submit.preventDefault();
  $("#more").onclick = () => {
    limit = Math.min(2 * limit, MOST);
    refreshList();
  };
  new ResizeObserver(highlight).observe($("#timeline"));
}
