// A click on a heading sorts its table: by the number that each cell starts with, or else by its text. Blanks go last.
for (const button of document.querySelectorAll("table.sorts th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement, body = heading.closest("table").tBodies[0];
    const isText = heading.classList.contains("text"), was = heading.getAttribute("aria-sort");
    const rises = was ? was === "descending" : isText;
    const key = (row) => {
      const text = row.cells[heading.cellIndex].textContent;
      return isText ? text : parseFloat(text.replaceAll(",", ""));
    };
    const isBlank = (value) => value === "" || Number.isNaN(value);
    const order = (a, b) => (isText ? a.localeCompare(b, undefined, { numeric: true }) : a - b) * (rises ? 1 : -1);
    const rows = [...body.rows].map((row) => [key(row), row]);
    rows.sort(([a], [b]) => isBlank(a) - isBlank(b) || order(a, b) || 0);
    body.append(...rows.map(([, row]) => row));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
  });
}
