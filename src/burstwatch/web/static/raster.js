// A receiver's picture as the server sends it, coloured at any contrast.

import { request } from "./api.js";
import { iso } from "./time.js";

// Stops along Matplotlib's magma, which the plots use too.
const STOPS = [[0, 0, 4], [29, 17, 71], [81, 18, 124], [131, 38, 129], [183, 55, 121], [231, 82, 99], [252, 137, 97], [254, 196, 136], [252, 253, 191]];
const NO_DATA = [38, 41, 52];
const toDb = (byte) => (byte - 1) / 6 - 2;

function colour(share) {
  const place = Math.min(Math.max(share, 0), 0.9999) * (STOPS.length - 1);
  const [from, to] = STOPS.slice(Math.floor(place));
  return from.map((value, channel) => value + (to[channel] - value) * (place % 1));
}

export class Raster {
  static async load({ station, receiver }, start, end) {
    const response = await request("spectrogram", { station, receiver, start: iso(start), end: iso(end) });
    return new Raster(JSON.parse(response.headers.get("X-Raster")), new Uint8Array(await response.arrayBuffer()));
  }

  constructor(axes, bytes) {
    Object.assign(this, axes, { bytes, scale: axes.logarithmic ? Math.log : (mhz) => mhz });
    const sample = bytes.filter((byte, index) => byte && index % 7 === 0).sort();
    this.brightDb = Math.max(toDb(sample[Math.floor(0.995 * sample.length)] ?? 0), 3);
  }

  // From 0 at the top to 1 at the bottom, and back.
  toShare = (mhz) => (this.scale(this.high) - this.scale(mhz)) / (this.scale(this.high) - this.scale(this.low));
  toMhz = (share) => (this.logarithmic ? this.high * (this.low / this.high) ** share : this.high + (this.low - this.high) * share);

  dbAt(time, share) {
    const column = Math.floor(((time - this.start) / (this.end - this.start)) * this.columns);
    const byte = column >= 0 && column < this.columns && this.bytes[Math.floor(share * this.rows) * this.columns + column];
    return byte ? toDb(byte) : null;
  }

  image(topDb) {
    if (topDb !== this.topDb) {
      const shade = (byte) => (byte ? colour((toDb(byte) / topDb + 0.06) / 1.06) : NO_DATA);
      const table = new Uint32Array(new Uint8Array(Array.from({ length: 256 }, (_, byte) => [...shade(byte), 255]).flat()).buffer);
      const pixels = new Uint32Array(this.bytes.length);
      for (let index = 0; index < pixels.length; index++) pixels[index] = table[this.bytes[index]];
      this.canvas ??= new OffscreenCanvas(this.columns, this.rows);
      this.canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), this.columns), 0, 0);
      this.topDb = topDb;
    }
    return this.canvas;
  }

  // Round frequencies, about `most` of them at most.
  ticks(most) {
    const step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].find((one) => (this.high - this.low) / one <= most) ?? 5000;
    const even = Array.from({ length: 30 }, (_, index) => (Math.ceil(this.low / step) + index) * step);
    const all = this.logarithmic ? [1, 10, 100, 1000].flatMap((ten) => (most > 8 ? [1, 2, 3, 5, 7] : [1, 2, 5]).map((one) => one * ten)) : even;
    return all.filter((mhz) => mhz > this.low && mhz < this.high);
  }
}
