// One receiver's spectrogram with its boxes and lane, on the time axis that all panels share.

import { COLOURS, element, surface } from "./dom.js";
import { Raster } from "./raster.js";
import { seconds } from "./time.js";

export const LEFT = 44;

export class Panel {
  // `view` is the viewer's state. Boxes and points are kept by the station's own clock.
  constructor(source, view, remarks) {
    Object.assign(this, source, { view, canvas: element("canvas") });
    this.setBursts(source.bursts);
    const name = element("h2", {}, `${this.station} ${this.receiver}`, ...remarks.map((text) => element("span", {}, text)));
    this.node = element("div", { className: "panel" }, this.canvas, name);
  }

  setBursts(bursts) {
    this.boxes = bursts.map((burst) => ({
      burst, type: burst.type, start: seconds(burst.start), end: seconds(burst.end), low: burst.freq_low_mhz, high: burst.freq_high_mhz,
    }));
  }

  is = (other) => other?.station === this.station && other?.receiver === this.receiver;
  toX = (time) => LEFT + ((time - this.offset_s - this.view.start) / (this.view.end - this.view.start)) * (this.canvas.clientWidth - LEFT);
  toTime = (x) => this.view.start + this.offset_s + ((x - LEFT) / (this.canvas.clientWidth - LEFT)) * (this.view.end - this.view.start);
  toY = (mhz) => this.raster.toShare(mhz) * this.canvas.clientHeight;
  toMhz = (y) => this.raster.toMhz(Math.min(Math.max(y / this.canvas.clientHeight, 0), 1));

  async load() {
    const span = [this.view.start + this.offset_s, this.view.end + this.offset_s];
    if (String(span) === this.asked) return;
    this.asked = String(span);
    const result = await Raster.load(this, ...span).catch((error) => error);
    if (String(span) !== this.asked) return;
    this.problem = result.message;
    if (!this.problem) {
      this.raster = result;
      this.brightDb ??= result.brightDb;
    }
    this.draw();
    this.node.dataset.loaded = "";
  }

  draw() {
    const { context, width, height } = surface(this.canvas);
    const { raster, view } = this;
    context.textBaseline = "middle";
    if (!raster) return context.fillText(this.problem ?? "", LEFT + 8, height / 2);
    context.textAlign = "right";
    context.fillText("MHz", LEFT - 6, 8);
    for (const mhz of raster.ticks(height / 34)) {
      if (this.toY(mhz) > 20 && this.toY(mhz) < height - 5) context.fillText(mhz, LEFT - 6, this.toY(mhz));
    }
    context.rect(LEFT, 0, width - LEFT, height);
    context.clip();
    const [left, right] = [this.toX(raster.start), this.toX(raster.end)];
    context.imageSmoothingEnabled = right - left < 3 * raster.columns;
    context.drawImage(raster.image(this.brightDb / 2 ** view.contrast), left, 0, right - left, height);

    for (const box of this.boxes) this.drawBox(context, box);
    if (this.is(view.lane)) this.drawLane(context, view.lane);
    if (view.cursor) {
      context.fillStyle = "#ffffff60";
      context.fillRect(this.toX(view.cursor + this.offset_s), 0, 1, height);
    }
  }

  drawBox(context, box) {
    const [left, right, top, bottom] = [this.toX(box.start), this.toX(box.end), this.toY(box.high), this.toY(box.low)];
    const chosen = box === this.view.chosen;
    const strong = chosen || !box.burst || this.view.belongs(box.burst);
    context.strokeStyle = context.fillStyle = COLOURS[box.type];
    context.lineWidth = chosen ? 2.5 : strong ? 1.4 : 1;
    context.setLineDash(strong ? [] : [3, 4]);
    context.strokeRect(left, Math.max(top, 1), right - left, Math.min(bottom, this.canvas.clientHeight - 1) - Math.max(top, 1));
    context.setLineDash([]);
    const label = strong && box.burst ? `${box.type} ${box.burst.score.toFixed(2)}` : box.type;
    const [x, y] = [right - left > 50 ? Math.max(left, LEFT) + 4 : right + 4, Math.min(bottom, this.canvas.clientHeight) - 9];
    if (right < LEFT) return;
    Object.assign(context, { textAlign: "left", lineWidth: 3, strokeStyle: "#000c", lineJoin: "round" });
    context.strokeText(label, x, y);
    context.fillText(label, x, y);
  }

  drawLane(context, { points, fitted, tracing }) {
    const place = ([time, mhz]) => [this.toX(seconds(time)), this.toY(mhz)];
    context.beginPath();
    for (const point of fitted) context.lineTo(...place(point));
    for (const [strokeStyle, lineWidth] of [["#000a", 3.5], [COLOURS.II, 1.5]]) Object.assign(context, { strokeStyle, lineWidth }).stroke();
    Object.assign(context, { fillStyle: "white", strokeStyle: "black", lineWidth: 0.7 });
    for (const point of points) {
      context.beginPath();
      context.arc(...place(point), tracing || points.length < 20 ? 3.5 : 1.7, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }
}
