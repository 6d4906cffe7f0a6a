// Times are seconds since 1970 in the page, and ISO 8601 in the API.

export const seconds = (text) => Date.parse(text) / 1000;
export const iso = (time) => new Date(time * 1000).toISOString();
export const clock = (time) => iso(time).slice(11, 19);
export const stamp = (text) => text.slice(0, 19).replace("T", " ");

export function duration(length) {
  if (length < 100) return `${Math.round(length)} s`;
  return length < 6000 ? `${Math.round(length / 60)} min` : `${(length / 3600).toFixed(1)} h`;
}

const DAY = 86400;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const DAY_STEPS = [1, 2, 5, 10].map((days) => days * DAY);
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60];

function calendarTicks(start, end, most) {
  const step = MONTH_STEPS.find((months) => (end - start) / (months * 30.4 * DAY) <= most) ?? 120;
  const found = [];
  for (let month = 0, time = 0; time <= end; month += step, time = Date.UTC(1970, month) / 1000) {
    if (time >= start) found.push([time, iso(time).slice(0, step < 12 ? 7 : 4)]);
  }
  return found;
}

// Round times between two, each with its label, about `most` of them at most.
export function ticks(start, end, most) {
  const step = [...STEPS, ...DAY_STEPS].find((one) => (end - start) / one <= most);
  if (!step) return calendarTicks(start, end, most);
  const times = [];
  for (let time = Math.ceil(start / step) * step; time <= end; time += step) times.push(time);
  const label = (time) => (time % DAY ? clock(time).slice(0, step < 60 ? 8 : 5) : iso(time).slice(0, 10));
  return times.map((time) => [time, label(time)]);
}
