const table = document.getElementById("marks");
const rows = [...table.tBodies[0].rows];

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const sought = target.value.toLowerCase();
  for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(sought);
});

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => (isNaN(text(row)) ? -1 : Number(text(row)));
    const compare = (a, b) => (heading.cellIndex ? number(a) - number(b) : text(a).localeCompare(text(b)));
    table.tBodies[0].append(...rows.sort((a, b) => sign * compare(a, b)));
  });
}
