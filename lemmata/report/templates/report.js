"use strict";

const PAGE = 25;
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId("rows").textContent);
const columns = [...byId("outcomes").tHead.rows[0].cells];
let shown = PAGE;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  // Strings are appended as text, never as markup.
  made.append(...children);
  return made;
}

function tableRow(row) {
  const title = element("summary", "", element("span", "math", row.notation), element("code", "", row.statement));
  const details = element("details", "", title, element("pre", "", `${row.name}\n\n${row.evidence}`));
  const others = columns.slice(1).map((column) => element("td", column.className, row[column.dataset.key]));
  return element("tr", "", element("td", "", details), ...others);
}

function matches(row, wanted) {
  const fields = [row.notation, row.statement, row.name, row.source, row.evidence];
  return row.status === byId("status").value && fields.some((field) => field.toLowerCase().includes(wanted));
}

function showTheorems() {
  const wanted = byId("search").value.trim().toLowerCase();
  const found = rows.filter((row) => matches(row, wanted));
  byId("outcomes").tBodies[0].replaceChildren(...found.slice(0, shown).map(tableRow));
  byId("count").textContent = `${Math.min(shown, found.length)} of ${found.length} shown`;
  byId("more").hidden = found.length <= shown;
}

function sortBy(column) {
  const key = column.dataset.key;
  const sign = column.ariaSort === "ascending" ? -1 : 1;
  for (const other of columns) other.ariaSort = null;
  column.ariaSort = sign > 0 ? "ascending" : "descending";
  rows.sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  showTheorems();
}

function chooseLemma(graph, lemmas, number) {
  const isChosen = !lemmas[number].classList.contains("chosen");
  lemmas.forEach((lemma, other) => lemma.classList.toggle("chosen", isChosen && other === number));
  for (const arc of graph.querySelectorAll("path")) {
    arc.classList.toggle("uses", isChosen && Number(arc.dataset.user) === number);
    arc.classList.toggle("used", isChosen && Number(arc.dataset.used) === number);
  }
  const proof = graph.querySelector(".proof");
  proof.textContent = lemmas[number].dataset.proof;
  proof.hidden = !isChosen;
}

for (const column of columns) column.onclick = () => sortBy(column);
byId("search").oninput = byId("status").onchange = () => {
  shown = PAGE;
  showTheorems();
};
byId("more").onclick = () => {
  shown *= 4;
  showTheorems();
};
for (const graph of document.querySelectorAll(".graph")) {
  const lemmas = [...graph.querySelectorAll(".lemmas button")];
  lemmas.forEach((lemma, number) => (lemma.onclick = () => chooseLemma(graph, lemmas, number)));
}
showTheorems();
