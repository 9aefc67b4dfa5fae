// Every page works without this. It keeps the parts marked data-live fresh, asks before what cannot be undone, and
// lets "/" reach the search box.
"use strict";

const REFRESH_MILLIS = 3000;
const CATCH_UP_MILLIS = 300;
const TIMEOUT_MILLIS = 10000;
const NOTICE_MILLIS = 10000;

// Replacing a part would take away the focus, a selection or what has been typed.
function isInUse(part) {
  const selection = getSelection();
  return (
    part.contains(document.activeElement) ||
    (!selection.isCollapsed && selection.containsNode(part, true)) ||
    [...part.querySelectorAll("input")].some((input) => input.value !== input.defaultValue)
  );
}

async function refresh() {
  const response = await fetch(location.pathname, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.type === "opaqueredirect") {
    // The login has ended.
    location.reload();
  } else if (response.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      if (!isInUse(part)) {
        part.replaceWith(fresh.getElementById(part.id));
      }
    }
  }
  return response.ok;
}

async function keepFresh() {
  if (!document.hidden) {
    document.getElementById("stale").hidden = await refresh().catch(() => false);
  }
  schedule();
}

// Each refresh counts some more of the charts' past.
function schedule() {
  const catchingUp = document.querySelector(".uncounted") && document.getElementById("stale").hidden;
  setTimeout(keepFresh, catchingUp ? CATCH_UP_MILLIS : REFRESH_MILLIS);
}

if (document.querySelector("[data-live]")) {
  schedule();
}

// Reloading must neither repeat a notice nor make one more key.
const notice = document.getElementById("notice");
if (notice) {
  history.replaceState(null, "", location.pathname);
  setTimeout(() => notice.classList.replace("good", "plain"), NOTICE_MILLIS);
}
const secret = document.getElementById("secret");
if (secret) {
  history.replaceState(null, "", secret.dataset.instead);
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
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
