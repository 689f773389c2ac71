// The page is complete without this script. It adds sorting, quick tips and saving of charts.
"use strict";

const LONG_TABLE_ROWS = 16;
const SHORTENED_TABLE_ROWS = 12;
const LONG_TEXT_CHARACTERS = 44;
const TIP_OFFSET_PX = 14;

function addAction(parent, label, act) {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "action";
  button.textContent = label;
  button.addEventListener("click", act);
  parent.append(button);
  return button;
}

// A number's cell has its exact value as its title. Cells without a value always come last.
function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const before = heading.getAttribute("aria-sort");
  const ascends = before ? before === "descending" : isText;
  const body = heading.closest("table").tBodies[0];
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (!isText && !(a.title && b.title)) return !a.title - !b.title;
    const order = isText ? collator.compare(a.textContent, b.textContent) : a.title - b.title;
    return ascends ? order : -order;
  };
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
  body.append(...[...body.rows].sort(compare));
}

// Offers a choice of variant where a table has several rows for each.
function addVariantChoice(table, choose) {
  const rows = [...table.tBodies[0].rows];
  const variants = new Set(rows.map((row) => row.cells[0].textContent));
  const byVariant = table.tHead.rows[0].cells[0].dataset.name === "variant";
  if (!byVariant || variants.size < 2 || rows.length <= 2 * variants.size) return;
  const select = document.createElement("select");
  select.setAttribute("aria-label", "Variant");
  select.append(new Option("Every variant", ""), ...[...variants].map((v) => new Option(v, v)));
  select.addEventListener("change", () => choose(select.value));
  table.parentNode.before(select);
}

function prepareTable(table) {
  const view = { variant: "", whole: false };
  const more = addAction(table.parentNode, "", () => show({ whole: !view.whole }));
  function show(change) {
    Object.assign(view, change);
    const all = [...table.tBodies[0].rows];
    const rows = all.filter((row) => !view.variant || row.cells[0].textContent === view.variant);
    const isLong = rows.length > LONG_TABLE_ROWS && !table.closest('[data-name="figures"]');
    for (const row of all) row.classList.add("left-out");
    for (const row of isLong && !view.whole ? rows.slice(0, SHORTENED_TABLE_ROWS) : rows) {
      row.classList.remove("left-out");
    }
    more.hidden = !isLong;
    more.textContent = view.whole ? "Show fewer rows" : `Show all ${rows.length} rows`;
  }
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => {
      sortBy(heading);
      show({});
    });
  }
  for (const cell of table.querySelectorAll("td.text")) {
    cell.classList.toggle("prose", cell.textContent.length > LONG_TEXT_CHARACTERS);
  }
  addVariantChoice(table, (variant) => show({ variant }));
  show({});
}

// The copy is taken while the chart still has the titles that a viewer shows on hover.
function prepareChart(figure) {
  const copy = figure.querySelector("svg").cloneNode(true);
  const style = document.createElementNS(copy.namespaceURI, "style");
  style.textContent = document.getElementById("chart-style").textContent;
  copy.prepend(style);
  addAction(figure.querySelector("figcaption"), "Save SVG", () => {
    const link = document.createElement("a");
    const source = new XMLSerializer().serializeToString(copy);
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
    link.download = `${figure.dataset.name}.svg`;
    link.click();
  });
  for (const area of figure.querySelectorAll(".hover")) {
    area.dataset.tip = area.textContent;
    area.replaceChildren();
  }
}

function showTip(event) {
  const tip = document.getElementById("tip");
  tip.textContent = event.target.dataset?.tip ?? "";
  tip.hidden = !tip.textContent;
  const place = (at, size, room) =>
    Math.max(0, at + TIP_OFFSET_PX + size > room ? at - TIP_OFFSET_PX - size : at + TIP_OFFSET_PX);
  tip.style.left = `${place(event.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${place(event.clientY, tip.offsetHeight, innerHeight)}px`;
}

document.querySelectorAll("table").forEach(prepareTable);
document.querySelectorAll("figure").forEach(prepareChart);
addEventListener("pointermove", showTip);
addEventListener("pointerdown", showTip);
addEventListener("scroll", () => (document.getElementById("tip").hidden = true));
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
