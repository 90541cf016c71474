// Search, the theme and the tabs of examples. The pages read without this script.
"use strict";

// element makes an element. Its children that are strings stay text.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// stored reads a key, or writes it if given a value. A browser may forbid storage.
function stored(storage, key, value) {
  try {
    if (value === undefined) return window[storage].getItem("charter " + key);
    if (value === null) window[storage].removeItem("charter " + key);
    else window[storage].setItem("charter " + key, value);
  } catch {}
  return null;
}

function setUpTheme() {
  const root = document.documentElement, button = document.getElementById("theme");
  root.dataset.theme = stored("localStorage", "theme") ?? "";
  button.hidden = false;
  button.onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    stored("localStorage", "theme", root.dataset.theme);
  };
}

function setUpPanel(panel) {
  const figures = [...panel.querySelectorAll("figure")];
  const show = (chosen) => figures.forEach((figure, i) => {
    figure.hidden = i !== chosen;
    tabs[i].setAttribute("aria-pressed", i === chosen);
  });
  const tabs = figures.map((figure, i) => {
    const caption = figure.querySelector("figcaption"), tab = element("button", {}, caption.textContent);
    caption.hidden = true;
    tab.onclick = () => {
      show(i);
      if (panel.dataset.origin) stored("localStorage", "language", tab.textContent);
    };
    return tab;
  });
  panel.firstElementChild.append(...tabs);
  show(Math.max(tabs.findIndex((tab) => tab.textContent === stored("localStorage", "language")), 0));
  if (!navigator.clipboard) return;
  const copy = element("button", { class: "copy", "aria-live": "polite" }, "Copy");
  copy.onclick = async () => {
    await navigator.clipboard.writeText(panel.querySelector("figure:not([hidden]) pre").textContent);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  };
  panel.firstElementChild.append(copy);
}

// revealTarget opens what hides the field that the address names.
function revealTarget() {
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  for (let outer = target; outer; outer = outer.parentElement) if (outer.tagName === "DETAILS") outer.open = true;
  target?.scrollIntoView();
}

// searchable turns each page of the index, and each of its fields, into an entry.
function searchable(pages) {
  return pages.flatMap((page) => {
    const href = page.s + ".html", text = [page.t, page.l, page.d, page.i].join(" ").toLowerCase();
    const names = [page.t, page.d, page.i, page.l + " " + page.d].filter(Boolean).map((name) => name.toLowerCase());
    const entry = { href, label: page.l, title: page.t, detail: page.d ?? "", names, text, weight: page.i ? 0 : 20 };
    const owner = page.i ? page.l + " " + page.d : page.t;
    return [entry, ...(page.f ?? []).map((field) => ({ href, field, label: "field", title: field, detail: owner, names: [field.toLowerCase()], text, weight: 150 }))];
  });
}

// cost is lower for a better match, and Infinity for none. A field must itself have one of the words.
function cost(entry, query, words) {
  const own = entry.field ? entry.names[0] : entry.text;
  if (!words.some((word) => own.includes(word)) || !words.every((word) => own.includes(word) || entry.text.includes(word))) return Infinity;
  const has = (test) => entry.names.some((name) => name[test](query));
  const closeness = entry.names.includes(query) ? 0 : has("startsWith") ? 85 : has("includes") ? 100 : 130;
  return closeness + entry.weight + Math.min((entry.detail || entry.title).length, 60) / 4;
}

function setUpSearch() {
  const dialog = document.getElementById("search"), button = document.getElementById("open-search");
  const input = dialog.querySelector("input"), list = document.getElementById("results"), status = dialog.querySelector("p");
  const shown = 40;
  let entries, script, selected = 0;

  const select = (index) => {
    const options = [...list.children];
    selected = (index + options.length) % options.length;
    options.forEach((option, i) => option.setAttribute("aria-selected", i === selected));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    options[selected]?.scrollIntoView({ block: "nearest" });
  };
  const search = () => {
    if (!entries) return;
    const query = input.value.trim().toLowerCase(), words = query.split(/\s+/).filter(Boolean), found = [];
    for (const entry of entries) {
      const price = cost(entry, query, words);
      if (price < Infinity) found.push([price, entry]);
    }
    found.sort((a, b) => a[0] - b[0]);
    list.replaceChildren(...found.slice(0, shown).map(([, entry], i) => {
      const anchor = entry.field ? "#field-" + encodeURIComponent(entry.field.trim().replace(/\s+/g, "_")) : "";
      return element("a", { href: entry.href + anchor, role: "option", id: "result-" + i, tabindex: -1 },
        element("span", { class: "method", "data-method": entry.label }, entry.label), element("span", {}, entry.title), element("code", {}, entry.detail));
    }));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    status.textContent = (query ? found.length + " found · " : "") + "↑ ↓ to choose, Enter to open, Esc to close";
    select(0);
  };
  const open = () => {
    dialog.showModal();
    input.select();
    if (script) return;
    script = document.head.appendChild(element("script", { src: "search.js" }));
    script.onload = () => {
      entries = searchable(window.charterIndex ?? []);
      search();
    };
    script.onerror = () => {
      script = null;
      status.textContent = "The index could not be loaded.";
    };
  };

  button.hidden = false;
  button.onclick = open;
  input.oninput = search;
  dialog.onclick = (event) => {
    if (event.target === dialog || event.target.closest("a")) dialog.close();
  };
  input.onkeydown = (event) => {
    if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else if (event.key === "Enter" && !event.isComposing) list.children[selected]?.click();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", (event) => {
    const typing = event.target.matches?.("input, textarea, select") && event.target !== input; // which has the focus for a moment after Escape
    if (!dialog.open && (event.key === "k" && (event.ctrlKey || event.metaKey) || event.key === "/" && !typing)) {
      event.preventDefault();
      open();
    }
  });
}

setUpTheme();
setUpSearch();
document.querySelectorAll(".panel").forEach(setUpPanel);
addEventListener("hashchange", revealTarget);
if (location.hash) revealTarget();
{
  const navigation = document.getElementById("navigation"), current = navigation.querySelector("[aria-current]");
  if (current) navigation.scrollTop = current.offsetTop - navigation.clientHeight / 2;
}
