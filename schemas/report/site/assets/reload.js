// Reloads the page when the contract is saved, and shows the findings of one that is broken.
"use strict";

// Chosen files cross a reload in IndexedDB, since sessionStorage holds only text. The next page takes them out again.
const choosers = [...document.querySelectorAll("input[type=file]")];
const chooserKey = (input) => input.closest("[data-media]").dataset.media + " " + (input.dataset.part ?? "");

// withStore runs use in one transaction, and resolves to the result of the request that it returns.
function withStore(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("charter");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite"), request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    };
  });
}

async function keepFiles() {
  const chosen = choosers.filter((input) => input.files.length).map((input) => [chooserKey(input), [...input.files]]);
  if (!chosen.length) return;
  const key = String(Math.random()); // other tabs share the store
  stored("sessionStorage", "files", key);
  await withStore((store) => store.put(new Map(chosen), key));
}

async function restoreFiles() {
  const key = stored("sessionStorage", "files");
  if (key === null) return;
  stored("sessionStorage", "files", null);
  const chosen = await withStore((store) => {
    const request = store.get(key);
    store.delete(key);
    return request;
  });
  for (const input of choosers) {
    const transfer = new DataTransfer();
    for (const file of chosen.get(chooserKey(input)) ?? []) transfer.items.add(file);
    input.files = transfer.files;
  }
}

function sayFilesAreLost() {
  choosers[0]?.form.prepend(element("p", { class: "note", role: "status" }, "The browser did not keep your files. Choose them again."));
}

async function checkRevision() {
  const { revision, findings } = await (await fetch("status.json", { cache: "no-store" })).json();
  // A reload would cut off a stream that is being read.
  if (revision !== document.documentElement.dataset.revision && !document.querySelector("#stop:not([hidden])")) {
    await keepFiles().catch(() => {}); // the next page says so
    location.reload();
    return new Promise(() => {});
  }
  const shown = document.getElementById("findings");
  if ((shown?.lastChild.textContent ?? "") === findings) return;
  shown?.remove();
  if (findings) {
    const title = element("b", {}, "The contract has errors. This is the last good version.");
    document.body.append(element("div", { id: "findings", role: "alert", tabindex: 0 }, title, element("pre", {}, findings)));
  }
}

// Asking holds no connection open, of which a browser allows a server only six.
(async () => {
  await restoreFiles().catch(sayFilesAreLost);
  for (;;) {
    if (!document.hidden) await checkRevision().catch(() => {}); // the server may be restarting
    await new Promise((resolve) => setTimeout(resolve, 700));
  }
})();
