// "Try it". Values stay text from the form to the wire and back, so no number is rounded.
"use strict";

const form = document.getElementById("try"), answer = document.getElementById("answer"), stop = document.getElementById("stop");
const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const chosenBody = () => form.querySelector("[data-media]:not([hidden])");
const maxShown = 200000; // characters of a response
let running;

// What is typed lasts as long as the tab. Credentials are shared by the pages.
const storageKey = (input) => (input.matches("[data-credential]") ? "" : location.pathname) + " " + input.name;

function showChosenBody() {
  for (const body of all("[data-media]")) body.hidden = form.elements.media !== undefined && form.elements.media.value !== body.dataset.media;
}

function restore() {
  for (const input of all("[name]")) {
    const value = stored("sessionStorage", storageKey(input));
    if (value !== null && (!input.options || [...input.options].some((option) => option.value === value))) input.value = value;
  }
  showChosenBody();
  form.parentElement.open = stored("sessionStorage", "try") === "true";
}

function showViolations(violations) {
  all(".violation").forEach((note) => note.remove());
  for (const input of all("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  violations.forEach((v, i) => {
    const body = chosenBody(), pointer = v.pointer ?? "";
    const input = v.in === "body"
      ? body && (all("[data-part]", body).find((file) => file.dataset.part === pointer.split("/")[1]) ?? body.querySelector("[data-body]"))
      : all("[data-parameter]").find((parameter) => parameter.name === v.in + " " + v.name);
    const place = input ? pointer : [v.in, v.name, pointer].filter(Boolean).join(" ");
    const note = element("p", { class: "violation", id: "violation-" + i }, (place ? place + ": " : "") + v.message);
    if (!input) return form.querySelector(".actions").before(note);
    input.setAttribute("aria-invalid", true);
    input.setAttribute("aria-describedby", ((input.getAttribute("aria-describedby") ?? "") + " " + note.id).trim());
    input.parentElement.after(note);
  });
}

// withFiles puts the chosen files before the other parts of a multipart body.
function withFiles(inputs, headers, contentType, rest) {
  const boundary = /boundary="?([^";]+)/.exec(contentType)[1], quoted = (text) => text.replace(/["\r\n]/g, encodeURIComponent);
  const parts = inputs.flatMap((input) => [...input.files].flatMap((file) => [
    `--${boundary}\r\nContent-Disposition: form-data; name="${quoted(input.dataset.part)}"; filename="${quoted(file.name)}"\r\n`,
    ...(headers?.[input.dataset.part] ?? []).map(([name, value]) => `${name}: ${value}\r\n`),
    `Content-Type: ${file.type || "application/octet-stream"}\r\n\r\n`, file, "\r\n",
  ]));
  return new Blob([...parts, rest[0] === 13 ? rest.subarray(2) : rest]);
}

// prepare has the server encode the form, and adds what only the browser holds: files and credentials.
async function prepare(signal) {
  const body = chosenBody(), editor = body?.querySelector("[data-body]"), text = editor?.files ? "" : editor?.value ?? "";
  const parts = body ? all("[data-part]", body) : [], hasBody = text.trim() !== "" || parts.some((input) => input.files.length);
  const texts = (within) => all(":scope > label > [data-parameter]", within).map((input) => input.value);
  const typed = { page: form.dataset.page, params: texts(form) };
  if (hasBody) Object.assign(typed, { mediaType: body.dataset.media, body: text.trim() ? text : "{}", partHeaders: texts(body) });
  const response = await fetch("request.json", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(typed), signal });
  if (!response.ok) throw new Error(await response.text());
  const encoded = await response.json();
  const sentFile = (v) => v.in === "body" && (editor?.files?.length || parts.some((input) => input.files.length && v.pointer === "/" + input.dataset.part));
  const request = { violations: (encoded.violations ?? []).filter((v) => !sentFile(v)), headers: new Headers(), cookies: [] };
  if (!encoded.target) return request;

  request.url = location.origin + encoded.target;
  for (const [name, values] of Object.entries(encoded.header ?? {})) {
    if (name === "Cookie") request.cookies = values.join("; ").split("; ");
    else values.forEach((value) => request.headers.append(name, value));
  }
  if (editor?.files?.length) {
    request.body = editor.files[0];
    request.headers.set("Content-Type", body.dataset.media.includes("*") ? request.body.type || "application/octet-stream" : body.dataset.media);
  } else if (hasBody) {
    request.body = Uint8Array.from(atob(encoded.body ?? ""), (c) => c.charCodeAt(0));
    if (parts.length) request.body = withFiles(parts, encoded.fileHeaders, request.headers.get("Content-Type"), request.body);
  }
  if (form.elements.prefer?.value) request.headers.append("Prefer", form.elements.prefer.value);
  for (const { value, dataset: { http, place, key } } of all("[data-credential]").filter((input) => input.value)) {
    if (http === "basic") request.headers.set("Authorization", "Basic " + btoa(String.fromCharCode(...new TextEncoder().encode(value.includes(":") ? value : value + ":"))));
    else if (http) request.headers.set("Authorization", http[0].toUpperCase() + http.slice(1) + " " + value.replace(/^bearer /i, ""));
    else if (place === "header") request.headers.set(key, value);
    else if (place === "cookie") request.cookies.push(key + "=" + value);
    else request.url += (request.url.includes("?") ? "&" : "?") + encodeURIComponent(key) + "=" + encodeURIComponent(value);
  }
  return request;
}

// transmit sends a request. A script cannot set the Cookie header, so the browser holds the cookies until the response starts.
async function transmit({ url, headers, body, cookies }, signal) {
  const nameOf = (cookie) => cookie.split("=")[0], set = (cookie) => (document.cookie = cookie + "; path=/; SameSite=Lax");
  const before = document.cookie.split("; ");
  // With credentials, a browser answers a Basic challenge with a dialog of its own, and hides the 401.
  const credentials = form.querySelector('[data-http="basic"]') && !cookies.length ? "omit" : "same-origin";
  cookies.forEach(set);
  try {
    return await fetch(url, { method: form.dataset.method, headers, body, signal, credentials, mode: "same-origin", cache: "no-store" });
  } finally {
    const untouched = cookies.filter((cookie) => document.cookie.split("; ").includes(cookie));
    for (const name of untouched.map(nameOf)) set(before.find((cookie) => nameOf(cookie) === name) ?? name + "=; max-age=0");
  }
}

// indent lays out valid JSON without reading its values.
function indent(json) {
  let depth = 0;
  const line = () => "\n" + "  ".repeat(depth);
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return depth++, token + line();
    if (token === "}" || token === "]") return depth--, line() + token;
    return token === "," ? "," + line() : token === ":" ? ": " : token.trim();
  });
}

async function showFile(response) {
  const blob = await response.blob();
  if (!blob.size) return;
  // With its own type, a page in the response could run under this origin.
  const href = URL.createObjectURL(blob.slice(0, blob.size, "application/octet-stream"));
  const name = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))?.[1] ?? "response";
  answer.querySelector(".file").append(element("a", { href, download: name }, `Download (${blob.size} bytes)`));
  if (blob.type.startsWith("image/")) answer.querySelector(".file").append(element("img", { src: href, alt: "The image in the response" }));
}

// showBody shows text as it arrives. It returns the body's value if that is JSON.
async function showBody(response) {
  const type = response.headers.get("Content-Type") ?? "", content = answer.querySelector(".content");
  if (!response.body) return;
  if (!/^text\/|json|xml|yaml|urlencoded|^multipart\//.test(type)) return showFile(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "", cut = false;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const follows = content.scrollHeight - content.scrollTop - content.clientHeight < 40;
    cut ||= text.length + chunk.value.length > maxShown;
    text = (text + chunk.value).slice(-maxShown);
    content.textContent = (cut ? "(Only the end is shown.)\n" : "") + text;
    if (follows) content.scrollTop = content.scrollHeight;
  }
  try {
    const value = JSON.parse(text);
    content.textContent = indent(text);
    content.scrollTop = 0;
    return value;
  } catch {} // it stays as it came
}

async function send() {
  running?.abort();
  const controller = (running = new AbortController()), status = answer.querySelector("[role=status]");
  const say = (text) => running === controller && (status.textContent = text);
  all("pre, .file", answer).forEach((part) => part.replaceChildren());
  answer.hidden = stop.hidden = false;
  status.dataset.status = "";
  showViolations([]);
  say("Sending…");
  let outcome = "";
  try {
    const request = await prepare(controller.signal), start = performance.now();
    if (!request.url) {
      showViolations(request.violations);
      return say("Not sent: the request cannot be written.");
    }
    const response = await transmit(request, controller.signal);
    outcome = `${response.status} ${response.statusText} · ${Math.round(performance.now() - start)} ms`;
    status.dataset.status = String(response.status)[0];
    say(outcome + " · receiving…");
    answer.querySelector(".headers").textContent = [...response.headers].map((header) => header.join(": ")).join("\n");
    answer.scrollIntoView({ block: "nearest" });
    const errors = (await showBody(response))?.errors;
    if (response.status === 400 || response.status === 422) showViolations(errors?.[0]?.in ? errors : request.violations);
    say(outcome);
  } catch (error) {
    say([outcome, controller.signal.aborted ? "Stopped" : "Failed: " + error.message].filter(Boolean).join(" · "));
  } finally {
    if (running === controller) {
      if (document.activeElement === stop) form.querySelector(".send").focus();
      stop.hidden = true;
      (form.querySelector("[aria-invalid]")?.parentElement ?? answer).scrollIntoView({ block: "nearest" });
    }
  }
}

if (form) {
  restore();
  form.parentElement.ontoggle = () => stored("sessionStorage", "try", String(form.parentElement.open));
  form.oninput = ({ target }) => {
    if (target.name) stored("sessionStorage", storageKey(target), target.value);
    showChosenBody();
  };
  form.onreset = () => {
    for (const input of all("[name]")) stored("sessionStorage", storageKey(input), null);
    showViolations([]);
    setTimeout(showChosenBody);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  stop.onclick = () => running.abort();
  // The examples call this server too.
  for (const panel of all("[data-origin]", document)) {
    for (const pre of all("pre", panel)) {
      const texts = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.data.includes(panel.dataset.origin));
      texts.currentNode.data = texts.currentNode.data.replace(panel.dataset.origin, location.origin);
    }
  }
}
