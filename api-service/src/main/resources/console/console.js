// Every page works without this. It keeps the parts marked data-live fresh, asks before what cannot be undone, copies,
// and lets "/" reach the search box.
"use strict";

const REFRESH_MILLIS = 3000;
const CATCH_UP_MILLIS = 300;
const TIMEOUT_MILLIS = 10000;
const NOTICE_MILLIS = 10000;
const CONTROLS = "a, button";

// The login page and error pages have none.
const address = document.querySelector("main").dataset.address;

function isBeingEdited(part) {
  const inputs = [...part.querySelectorAll("input:not([type=hidden])")];
  return inputs.some((input) => input.value !== input.defaultValue || input.matches(":focus, [data-refused] *"));
}

// Replacing a part would take away a selection, or what is being typed.
function isInUse(part) {
  const selection = getSelection();
  return (!selection.isCollapsed && selection.containsNode(part, true)) || isBeingEdited(part);
}

function replaceKeepingFocus(part, fresh) {
  const nameOf = (control) => `${control.href ?? control.form?.action} ${control.textContent}`;
  const focused = [...part.querySelectorAll(CONTROLS)].find((control) => control === document.activeElement);
  const name = focused && nameOf(focused);
  part.replaceWith(fresh);
  [...fresh.querySelectorAll(CONTROLS)].find((control) => nameOf(control) === name)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.type === "opaqueredirect") {
    // The login has ended.
    if (!isBeingEdited(document)) {
      location.reload();
    }
  } else if (response.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      if (isInUse(part)) {
        part.classList.add("in-use");
      } else if (fresh.getElementById(part.id)) {
        replaceKeepingFocus(part, fresh.getElementById(part.id));
      } else {
        part.remove();
      }
    }
  }
  return response.ok;
}

async function keepFresh() {
  if (!document.hidden) {
    const refreshed = await refresh().catch(() => false);
    const held = document.querySelector(".in-use") !== null;
    document.getElementById("stale").hidden = refreshed;
    document.getElementById("held").hidden = !held;
    document.getElementById("live")?.replaceChildren(!refreshed ? "Not live" : held ? "Partly held" : "Live");
  }
  schedule();
}

// Each refresh counts some more of the charts' past.
function schedule() {
  const catchingUp = document.querySelector(".uncounted:not(.in-use *)") && document.getElementById("stale").hidden;
  setTimeout(keepFresh, catchingUp ? CATCH_UP_MILLIS : REFRESH_MILLIS);
}

if (address) {
  // Reloading must neither repeat a notice nor send a form again.
  history.replaceState(null, "", address);
  setTimeout(() => document.getElementById("notice")?.classList.replace("good", "plain"), NOTICE_MILLIS);
}

if (document.querySelector("[data-live]")) {
  schedule();
}

// The server also lets a form take effect once. But the browser would show only its second answer, without a new key.
let sentAt = -Infinity;
addEventListener("pageshow", () => (sentAt = -Infinity));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") {
    return;
  }
  if (performance.now() - sentAt < TIMEOUT_MILLIS || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
    return;
  }
  sentAt = performance.now();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) {
    const source = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers offer the clipboard only over HTTPS and on loopback.
      getSelection().selectAllChildren(source);
      button.textContent = document.execCommand("copy") ? "Copied" : "Copy the selected text";
    }
  }
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (search && event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
