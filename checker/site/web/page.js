// The entry of every page. Without it the book is still whole, but nothing can be edited.

import { LiveCell } from "./cell.js";
import { progress, storage } from "./host.js";
import { enableSearch } from "./search.js";

const root = document.documentElement;
root.classList.add("live");

enableTheme();
markCurrentPage();
enableSearch();
for (const form of document.querySelectorAll("form.cell")) {
  new LiveCell(/** @type {HTMLFormElement} */ (form));
}
void showProgress();
// The student comes back from the editor and the terminal with new marks.
addEventListener("focus", () => void showProgress());

function enableTheme() {
  root.style.colorScheme = storage.get("theme") ?? "";
  document.getElementById("theme")?.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    root.style.colorScheme = chosen === system ? "" : chosen;
    storage.set("theme", root.style.colorScheme || null);
  });
}

function markCurrentPage() {
  const page = document.querySelector("article")?.dataset.page;
  const contents = document.getElementById("contents");
  const link = contents?.querySelector(`a[href="${page}.html"]`);
  if (contents && link instanceof HTMLElement) {
    link.setAttribute("aria-current", "page");
    contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
  }
}

async function showProgress() {
  const standings = await progress();
  root.classList.toggle("in-kit", standings !== null);
  for (const badge of document.querySelectorAll("span[data-standing]")) {
    const known = standings?.[badge.getAttribute("data-standing") ?? ""];
    if (known) {
      const score = known.score === null ? "" : `, ${known.score}/10`;
      badge.textContent = known.standing.replace("-", " ") + score;
      badge.className = known.standing;
    }
  }
}
