// The search page lists every section with its prose. Searching hides those that lack a word.

const EXCERPT_CHARACTERS = 160;

export function enableSearch() {
  const query = document.getElementById("query");
  if (query instanceof HTMLInputElement) {
    query.addEventListener("input", () => search(query.value));
    if (document.querySelectorAll("article").length === 1) query.focus();
  }
}

/** @param {string} query */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const item of document.querySelectorAll("li")) {
    const { text } = item.dataset;
    if (text === undefined) continue;
    const heading = item.querySelector("a")?.textContent?.toLowerCase() ?? "";
    const prose = text.toLowerCase();
    item.hidden = !words.every((word) => heading.includes(word) || prose.includes(word));
    // Sections that are about the words come before those that only mention them.
    item.style.order = words.every((word) => heading.includes(word)) ? "0" : "1";
    const start = Math.max(0, prose.indexOf(words[0] ?? "") - EXCERPT_CHARACTERS / 3);
    const excerpt = item.querySelector("p");
    if (excerpt) excerpt.textContent = words.length && text ? `…${text.slice(start, start + EXCERPT_CHARACTERS)}…` : "";
    found += item.hidden ? 0 : 1;
  }
  document.getElementById("found")?.replaceChildren(words.length ? `Sections found: ${found}` : "");
}
