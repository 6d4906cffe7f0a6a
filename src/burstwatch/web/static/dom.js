// Small helpers. Text reaches the page only as text nodes, never as markup.

export const TYPES = ["I", "II", "III", "IIIs", "IV", "V"];
export const COLOURS = { I: "#ffd866", II: "#4df0ff", III: "#8dff7a", IIIs: "#8dff7a", IV: "#f3a9ff", V: "#8dff7a" };

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function badge(type) {
  const node = element("span", { className: "type" }, type);
  node.style.background = COLOURS[type];
  return node;
}

export function say(text, isError = false) {
  const messages = $("#messages");
  for (const old of messages.children) if (old.textContent === text || !old.className) old.remove();
  const message = messages.appendChild(element("p", { className: isError ? "error" : "" }, text));
  setTimeout(() => message.remove(), isError ? 9000 : 2500);
}

// A context in CSS pixels, on a cleared canvas that is sharp on any screen.
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = "#98a0b4";
  return { context, width, height };
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
