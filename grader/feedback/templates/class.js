// Searches and sorts the table of students.
const table = document.getElementById("students");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const search = document.getElementById("search");
const collator = new Intl.Collator(undefined, {numeric: true});

// Letters such as ø and ł have no accent to take off.
const PLAIN = {ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ß: "ss", æ: "ae", œ: "oe", ı: "i"};

function fold(text) {
  const unaccented = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return unaccented.replace(/[øłđðþßæœı]/g, letter => PLAIN[letter]);
}

const students = [...body.rows].map(row => {
  const cells = [...row.cells].map(cell => fold(cell.textContent.trim()));
  return {row, cells, text: cells.join(" ")};
});

function filter() {
  const words = fold(search.value).split(/\s+/);
  for (const {row, text} of students) row.hidden = !words.every(word => text.includes(word));
  const shown = students.filter(({row}) => !row.hidden).length;
  document.getElementById("count").textContent = search.value ? `${shown} of ${students.length}` : "";
}

function sortBy(header, column) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  const compare = header.classList.contains("number") ? (a, b) => a - b : collator.compare;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  students.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
  body.replaceChildren();  // moving rows within a full table is slow
  body.append(...students.map(({row}) => row));
}

search.addEventListener("input", filter);
// On Back, the browser puts the search text in again just after this event.
addEventListener("pageshow", () => setTimeout(filter));
headers.forEach((header, column) => header.addEventListener("click", () => sortBy(header, column)));
