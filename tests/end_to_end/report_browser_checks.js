// Appended to each page by report_browser_test.sh, which reads the verdict from the console.
// The frame's name says what it is: the page, its width and its theme.
"use strict";
addEventListener("load", () => {
  const [page, width, theme] = window.name.split(" ");
  const failures = [];
  const expect = (holds, what) => holds || failures.push(what);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const isShown = (element) => element.offsetHeight > 0;
  const sheet = (name) => document.querySelector(`[data-name="${name}"]:is(details, figure)`);

  function checkNamesAreText() {
    expect(!window.injected, "a name ran as script");
    expect(all("img, b").length === 0 && document.scripts.length === 2, "a name became markup");
    expect(all("svg").length === all("figure").length, "a name became a drawing");
    expect(all("h1")[0].textContent.startsWith("</title><script>"), "the title is not as given");
    expect(sheet("preemptions").textContent.includes("<img src=x"), "a pod's name was lost");
  }

  function checkSorting() {
    const table = sheet("differences").querySelector("table");
    const heading = table.querySelector('th[data-name="value"]');
    const values = () => all("tbody tr", table).map((row) => +row.cells[heading.cellIndex].title);
    const falls = (list) => list.every((value, i) => i === 0 || value <= list[i - 1]);
    expect(!falls(values()), "the table was sorted already");
    heading.click();
    expect(falls(values()), "a click did not sort by the exact values");
    heading.click();
    expect(falls(values().reverse()), "a second click did not reverse the order");
  }

  function checkVariantChoice() {
    const select = sheet("differences").querySelector("select");
    select.selectedIndex = 1;
    select.dispatchEvent(new Event("change"));
    const shown = all("tbody tr", sheet("differences")).filter(isShown);
    expect(shown.length && shown.every((row) => row.cells[0].textContent === select.value), "choice");
  }

  function checkHover() {
    const area = sheet("failed_attempts").querySelector(".hover");
    area.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX: 9, clientY: 9 }));
    const tip = document.getElementById("tip");
    expect(!tip.hidden && /onload=.*\nfailed attempts: \d/.test(tip.textContent), "no tip on hover");
  }

  function checkSaving() {
    let saved;
    HTMLAnchorElement.prototype.click = function () {
      saved = decodeURIComponent(this.href.slice(this.href.indexOf(",") + 1));
    };
    expect(all("figure").length > 0, "charts are missing");
    for (const figure of all("figure")) {
      saved = "";
      figure.querySelector("button").click();
      const svg = new DOMParser().parseFromString(saved, "image/svg+xml");
      const data = svg.querySelector("metadata")?.textContent.trim().split("\n") ?? [];
      const isWhole = !svg.querySelector("parsererror") && svg.querySelector("style");
      expect(isWhole && data.length > 1, `${figure.dataset.name} was not saved with its data`);
      expect(!/\b(nan|inf)\b/.test(saved), `${figure.dataset.name} has a mark without a place`);
    }
  }

  function checkRestoredChoice() {
    const select = sheet("differences").querySelector("select");
    select.value = "";
    dispatchEvent(new PageTransitionEvent("pageshow"));
    const rows = all("tbody tr", sheet("differences"));
    const names = new Set(rows.filter(isShown).map((row) => row.cells[0].textContent));
    expect(names.size > 1, "the table does not follow a restored menu");
  }

  function checkOffline() {
    expect(all("[src], link:not([href^='data:']), a:not([href^='#'])").length === 0, "not offline");
    expect(all("a").every((link) => document.querySelector(link.hash)), "a link leads nowhere");
  }

  function checkWidth() {
    for (const details of all("details")) details.open = true;
    expect(innerWidth === +width, `the frame is ${innerWidth} wide`);
    expect(document.documentElement.scrollWidth <= innerWidth, "the page is wider than the screen");
  }

  // In the widest of the usual fonts.
  function checkChartLabels() {
    for (const svg of all("svg")) {
      svg.style.fontFamily = "DejaVu Sans";
      const frame = svg.getBoundingClientRect();
      const labels = all("text", svg).map((text) => [text.textContent, text.getBoundingClientRect()]);
      const holds = (box, x, y) => x > box.left && x < box.right && y > box.top && y < box.bottom;
      for (const [i, [label, box]] of labels.entries()) {
        const middle = (box.top + box.bottom) / 2;
        expect(box.left > frame.left - 2 && box.right < frame.right + 2, `${label} is cut`);
        expect(!/^\d{4,}%$/.test(label), `an axis runs to ${label}`);
        for (const [other, over] of labels.filter((_, j) => j !== i)) {
          expect(!holds(over, box.left + 1, middle), `${label} overlaps ${other}`);
        }
      }
    }
  }

  function checkValuesWithoutPointer() {
    const tip = document.getElementById("tip");
    for (const figure of all("figure")) {
      const svg = figure.querySelector("svg");
      tip.textContent = "";
      svg.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
      expect(svg.tabIndex === 0 && /\d/.test(tip.textContent), `no keys in ${figure.dataset.name}`);
      expect(all("td", figure).some(isShown), `no table of values in ${figure.dataset.name}`);
    }
  }

  function checkTables() {
    for (const table of all(".sheets > details table")) {
      const name = table.closest("details").dataset.name;
      const headings = [...table.tHead.rows[0].cells];
      expect(!table.querySelector("thead button"), `${name} would print without its headings`);
      expect(all("td.bad", table).every(isShown), `${name} hides what got worse`);
      const pinned = headings.filter((cell) => getComputedStyle(cell).position === "sticky");
      if (innerWidth < 640 && !["variants", "runs"].includes(name)) {
        expect(pinned.length === 1 && pinned[0].dataset.name !== "variant", `${name} pins no name`);
      }
      for (const heading of headings.filter((cell) => cell.dataset.name.endsWith("_ns"))) {
        const texts = all("tbody tr", table).map((row) => row.cells[heading.cellIndex].firstChild.data);
        const units = new Set(texts.map((text) => text.split(" ")[1]).filter(Boolean));
        expect(units.size < 2, `${name} mixes units in ${heading.dataset.name}`);
      }
    }
  }

  // As WCAG defines it.
  function luminance(colour) {
    const linear = (part) => (part > 0.04045 ? ((part + 0.055) / 1.055) ** 2.4 : part / 12.92);
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => linear(part / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function checkTheme() {
    const paper = luminance(getComputedStyle(all(".findings li")[0]).backgroundColor);
    expect(paper < 0.1 === (theme === "dark"), `the page is not ${theme}`);
    for (const element of all("main :is(a, p, pre, h2, th, td, small, span, summary, text)")) {
      if (!element.textContent) continue;
      const style = getComputedStyle(element);
      const ink = luminance(element.localName === "text" ? style.fill : style.color);
      const contrast = (Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05);
      expect(contrast >= 4.5, `${element.localName}.${element.classList} is too faint`);
    }
  }

  const ofEveryPage = [checkOffline, checkWidth, checkChartLabels, checkTables, checkTheme];
  const ofUse = [checkValuesWithoutPointer, checkSaving];
  const ofHostile = [checkNamesAreText, checkSorting, checkVariantChoice, checkRestoredChoice, checkHover];
  for (const check of [...ofEveryPage, ...ofUse, ...(page === "hostile" ? ofHostile : [])]) {
    try {
      check();
    } catch (error) {
      failures.push(`${check.name}: ${error}`);
    }
  }
  console.log(`verdict on ${window.name}: ${[...new Set(failures)].join("; ") || "passed"}`);
});
