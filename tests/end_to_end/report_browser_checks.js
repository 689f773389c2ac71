// Appended to a report by report_browser_test.sh. It leaves its verdict in the page.
"use strict";
{
  const failures = [];
  const expect = (holds, what) => holds || failures.push(what);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const sheet = (name) => document.querySelector(`[data-name="${name}"]:is(details, figure)`);

  function checkNamesAreText() {
    expect(!window.injected, "a name ran as script");
    expect(all("img, b").length === 0 && document.scripts.length === 2, "a name became markup");
    expect(all("svg").length === all("figure").length, "a name became a drawing");
    expect(all("h1")[0].textContent.startsWith("</title><script>"), "the title is not as given");
    expect(sheet("preemptions").textContent.includes("<img src=x"), "a pod's name was lost");
    expect(all("[src], link:not([href^='data:']), a:not([href^='#'])").length === 0, "not offline");
    expect(all("a").every((link) => document.querySelector(link.hash)), "a link leads nowhere");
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
    const shown = all("tbody tr", sheet("differences")).filter((row) => row.offsetHeight);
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
    expect(all("figure").length > 10, "charts are missing");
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

  function checkWidth() {
    const page = document.documentElement;
    page.style.width = "360px";
    expect(document.body.scrollWidth <= 360, "the page is wider than a phone");
  }

  const checks = [checkNamesAreText, checkSorting, checkVariantChoice, checkHover, checkSaving];
  for (const check of [...checks, checkWidth]) {
    try {
      check();
    } catch (error) {
      failures.push(`${check.name}: ${error}`);
    }
  }
  document.body.textContent = `verdict: ${failures.join("; ") || "passed"}`;
}
