// Reloads the page when the contract is saved, and shows the findings of one that is broken.
"use strict";

async function checkRevision() {
  const { revision, findings } = await (await fetch("status.json", { cache: "no-store" })).json();
  // A reload would cut off a stream that is being read.
  if (revision !== document.documentElement.dataset.revision && !document.querySelector("#stop:not([hidden])")) {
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
  for (;;) {
    if (!document.hidden) await checkRevision().catch(() => {}); // the server may be restarting
    await new Promise((resolve) => setTimeout(resolve, 700));
  }
})();
