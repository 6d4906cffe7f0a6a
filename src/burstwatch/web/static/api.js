// Calls to the server. The token, if there is one, lives for as long as the tab.

import { $ } from "./dom.js";

function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value !== undefined));
}

function signIn() {
  const dialog = $("#sign-in");
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true })).then(() => {
    sessionStorage.token = $("#sign-in input").value.trim();
  });
}

export async function request(path, parameters = {}, options = {}) {
  const headers = { ...options.headers };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token.replace(/[^ -~]/g, "?")}`;
  const response = await fetch(`api/${path}?${query(parameters)}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.status === 401) return signIn().then(() => request(path, parameters, options));
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export const get = async (path, parameters) => (await request(path, parameters)).json();

export async function post(path, body = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await request(path, {}, options)).json();
}
