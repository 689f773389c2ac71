// The page is complete without this script. It adds sorting, quick tips, copying and saving.
"use strict";

const LONG_TABLE_ROWS = 16;
const SHORTENED_TABLE_ROWS = 12;
const LONG_TEXT_CHARACTERS = 44;
const LIST_OF_NAMES = /\w, \w/;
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
function addVariantChoice(table) {
  const rows = [...table.tBodies[0].rows];
  const variants = new Set(rows.map((row) => row.cells[0].textContent));
  const byVariant = table.tHead.rows[0].cells[0].dataset.name === "variant";
  if (!byVariant || variants.size < 2 || rows.length <= 2 * variants.size) return null;
  const select = document.createElement("select");
  select.autocomplete = "off";
  select.setAttribute("aria-label", "Variant");
  select.append(new Option("Every variant", ""), ...[...variants].map((v) => new Option(v, v)));
  table.parentNode.before(select);
  return select;
}

// A button would do, but that a browser prints no button in the heading of a later page.
function makeSortable(heading, act) {
  const label = heading.firstElementChild;
  label.tabIndex = 0;
  label.setAttribute("role", "button");
  label.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  });
  heading.addEventListener("click", act);
}

// The menu alone holds the choice, since a browser restores it after Back and sends no event.
function prepareTable(table) {
  const select = addVariantChoice(table);
  let whole = false;
  const more = addAction(table.parentNode, "", () => {
    whole = !whole;
    show();
  });
  function show() {
    const all = [...table.tBodies[0].rows];
    const rows = all.filter((row) => !select?.value || row.cells[0].textContent === select.value);
    const isLong = rows.length > LONG_TABLE_ROWS && !table.closest('[data-name="figures"]');
    const first = rows.filter((row, i) => i < SHORTENED_TABLE_ROWS || row.querySelector(".bad"));
    for (const row of all) row.classList.add("left-out");
    for (const row of isLong && !whole ? first : rows) row.classList.remove("left-out");
    more.hidden = !isLong || first.length === rows.length;
    more.textContent = whole ? "Show fewer rows" : `Show all ${rows.length} rows`;
  }
  for (const heading of table.tHead.rows[0].cells) {
    makeSortable(heading, () => {
      sortBy(heading);
      show();
    });
  }
  for (const cell of table.querySelectorAll("td.text")) {
    cell.classList.toggle("prose", cell.textContent.length > LONG_TEXT_CHARACTERS);
    cell.classList.toggle("list", LIST_OF_NAMES.test(cell.textContent));
  }
  select?.addEventListener("change", show);
  addEventListener("pageshow", show);
  show();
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
  followArrowKeys(figure.querySelector("svg"));
}

function showTip(area, x, y) {
  const tip = document.getElementById("tip");
  tip.textContent = area?.dataset?.tip ?? "";
  tip.hidden = !tip.textContent;
  const place = (at, size, room) =>
    Math.max(0, at + TIP_OFFSET_PX + size > room ? at - TIP_OFFSET_PX - size : at + TIP_OFFSET_PX);
  tip.style.left = `${place(x, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${place(y, tip.offsetHeight, innerHeight)}px`;
}

function followArrowKeys(svg) {
  const areas = [...svg.querySelectorAll(".hover")];
  const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
  let chosen = -1;
  function choose(index) {
    areas[chosen]?.classList.remove("chosen");
    chosen = index;
    areas[chosen]?.classList.add("chosen");
    const box = (areas[chosen] ?? svg).getBoundingClientRect();
    showTip(areas[chosen], box.right, box.top);
  }
  svg.tabIndex = 0;
  svg.addEventListener("blur", () => choose(-1));
  svg.addEventListener("keydown", (event) => {
    if (!(event.key in steps) || event.altKey) return;
    event.preventDefault();
    choose(Math.min(Math.max(chosen + steps[event.key], 0), areas.length - 1));
  });
}

function prepareListing(listing) {
  if (!navigator.clipboard) return;
  const copy = () => navigator.clipboard.writeText(listing.textContent);
  listing.after(addAction(listing.parentNode, "Copy", copy));
}

document.querySelectorAll(".sheets > details table").forEach(prepareTable);
document.querySelectorAll(".sheets pre").forEach(prepareListing);
document.querySelectorAll("figure").forEach(prepareChart);
for (const type of ["pointermove", "pointerdown"]) {
  addEventListener(type, (event) => showTip(event.target, event.clientX, event.clientY));
}
addEventListener("scroll", () => showTip(null, 0, 0));
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll(".sheets > details")) details.open = true;
});
