// Files in and out: uploads by button or drop, and exports.

import { request } from "./api.js";
import { $, counted, element, say } from "./dom.js";
import { filters, refreshList, refreshStations } from "./list.js";
import { seconds } from "./time.js";

const HOUR = 3600;

async function upload(files) {
  const results = [];
  for (const file of files) {
    say(`Searching ${file.name}…`);
    try {
      results.push(await (await request("files", { name: file.name }, { method: "POST", body: file })).json());
    } catch (error) {
      say(error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`, true);
    }
  }
  if (!results.length) return;
  say(`${counted(results.length, "file")} added`);
  // Files of different days cannot share a picture, so the hours round the first burst are shown.
  const first = results.find((result) => result.bursts.length) ?? results[0];
  const near = results.filter((result) => Math.abs(seconds(result.start) - seconds(first.start)) < 2 * HOUR);
  const [start, end] = [Math.min(...near.map((one) => seconds(one.start))), Math.max(...near.map((one) => seconds(one.end)))];
  history.pushState(null, "", `#time/${Math.floor(start)}/${Math.ceil(end)}/${encodeURIComponent(first.station)}`);
  dispatchEvent(new Event("hashchange"));
  await Promise.all([refreshList(), refreshStations()]);
}

// What the filters show, but never the rejected events, and for a monthly list no unreviewed candidates.
async function download(name) {
  const { order, status, min_score, ...chosen } = filters();
  const least = name.endsWith(".txt") ? Math.max(min_score ?? 0, 0.5) : min_score;
  const response = await request(`export/${name}`, { ...chosen, min_score: least, status: status === "accepted" ? status : "listed" });
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function setUpFiles() {
  $("#add-files").onclick = () => $("#file-input").click();
  $("#file-input").onchange = ({ target }) => upload([...target.files]).finally(() => (target.value = ""));
  $("#export").onchange = ({ target }) => {
    download(target.value);
    target.value = "";
    target.blur();
  };
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (drag) => {
      if (!drag.dataTransfer.types.includes("Files")) return;
      drag.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") upload([...drag.dataTransfer.files]);
    });
  }
}
