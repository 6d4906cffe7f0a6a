// The page of receivers. A value that calls for a look is coloured.

import { get } from "./api.js";
import { $, counted, element } from "./dom.js";
import { filters } from "./list.js";
import { seconds, stamp } from "./time.js";

const flagged = (text, isOdd) => element("span", { className: isOdd ? "warn" : "" }, text);
const signed = (offset) => `${offset > 0 ? "+" : ""}${offset} s`;

function shareSeen({ share_seen: share, events_expected: expected }) {
  if (share === null) return "–";
  return element("span", {}, element("meter", { value: share, low: 0.2, high: 0.5, optimum: 1 }), `${Math.round(100 * share)}% of ${expected}`);
}

function lastData({ last_data: last, station }) {
  const href = `#time/${seconds(last) - 1800}/${seconds(last)}/${encodeURIComponent(station)}`;
  return element("a", { href, title: "Show the last half hour" }, stamp(last).slice(0, 16));
}

// Each column's title, the field that it sorts by, its cell, and whether that is a number.
const COLUMNS = [
  ["Receiver", "station", (r) => `${r.station} ${r.receiver}`],
  ["MHz", "freq_low_mhz", (r) => `${r.freq_low_mhz.toFixed(0)}–${r.freq_high_mhz.toFixed(0)}`, true],
  ["Days", "days", (r) => r.days, true],
  ["Hours", "hours", (r) => r.hours.toFixed(1), true],
  ["Last data (UTC)", "last_data", lastData],
  ["Masked channels", "masked_channels", (r) => flagged(r.masked_channels.toFixed(0), r.masked_channels > r.channels / 8), true],
  ["Noisy channels", "noisy_channels", (r) => flagged(r.noisy_channels.toFixed(0), r.noisy_channels > r.channels / 8), true],
  ["Clock", "clock_offset_s", (r) => (r.clock_offset_s === null ? "–" : flagged(signed(r.clock_offset_s), Math.abs(r.clock_offset_s) > 10)), true],
  ["Bursts", "bursts", (r) => r.bursts, true],
  ["At night", "night_triggers", (r) => flagged(r.night_triggers, r.night_triggers > 0), true],
  ["Network events seen", "share_seen", shareSeen],
  ["Coordinates", "coordinates_doubt", (r) => flagged(r.coordinates_doubt, true)],
];
let [receivers, field, direction] = [[], "station", 1];

function render() {
  const value = (receiver) => receiver[field]?.toLowerCase?.() ?? receiver[field] ?? -Infinity;
  receivers.sort((a, b) => direction * ((value(a) > value(b)) - (value(a) < value(b))));
  const sortBy = (name) => {
    [direction, field] = [name === field ? -direction : -1, name];
    render();
  };
  $("#health thead tr").replaceChildren(...COLUMNS.map(([title, name, , isNumber]) =>
    element("th", { className: isNumber ? "number" : "", onclick: () => sortBy(name) }, title, name === field ? (direction > 0 ? " ↑" : " ↓") : "")));
  $("#health tbody").replaceChildren(...receivers.map((receiver) =>
    element("tr", {}, ...COLUMNS.map(([, , cell, isNumber]) => element("td", { className: isNumber ? "number" : "" }, cell(receiver))))));
}

export async function showHealth() {
  const { from, to } = filters();
  receivers = await get("health", { from, to });
  render();
  const summary = `${counted(receivers.length, "receiver")}.`;
  $("#chance").textContent = summary;
  const { days, shared_events_per_day: shared, chance_events_per_day: chance } = await get("chance", { from, to });
  if (days) $("#chance").textContent = `${summary} Events of two sites or more: ${shared} a day. By chance, with the sites slid in time: ${chance} a day. From ${counted(days, "day")}.`;
}
