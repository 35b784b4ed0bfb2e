// What the pages do in the browser: check answers, enlarge figures, and fit what is wide.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  // ---------- Answers, by the same rules as `page.check` ----------

  const plain = (text) =>
    text.toLowerCase().replace(/\s/g, "").replace(/^[()[\].'"“”‘’]+|[()[\].'"“”‘’]+$/g, "");

  function numbersIn(text, howMany) {
    text = text.replace(/[−–]/g, "-").replace(/[%()[\]]/g, " ").trim();
    if (howMany === 1) {
      const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(text);
      text = hasThousands ? text.replace(/,/g, "") : text.replace(",", ".");
    }
    return text.split(/[\s,;]+/).filter(Boolean).map((part) => {
      const [above, below = 1] = part.split("/");
      return Number(above) / Number(below);
    });
  }

  function judge(key, text) {
    if (!text.trim()) return "No answer yet.";
    let isRight;
    if (typeof key.value === "string") {
      isRight = plain(text) === plain(key.value);
    } else {
      const wanted = [key.value].flat(Infinity);
      const given = numbersIn(text, wanted.length);
      if (given.length !== wanted.length || given.some(Number.isNaN)) {
        return wanted.length === 1 ? "Give one number." : `Give ${wanted.length} numbers.`;
      }
      isRight = wanted.every((value, i) => Math.abs(given[i] - value) <= key.tolerance);
    }
    return isRight ? `Right. ${key.stated}` : `Not yet. ${key.hint}`;
  }

  function checkAnswers(form) {
    const output = form.querySelector("output");
    form.addEventListener("input", () => (output.textContent = ""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      output.textContent = judge(JSON.parse(form.dataset.key), form.elements.answer.value);
      output.classList.toggle("right", output.textContent.startsWith("Right"));
    });
  }

  // ---------- Figures ----------

  function enlarge(event) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const dialog = document.createElement("dialog");
    dialog.className = "enlarged";
    dialog.setAttribute("aria-label", "The figure, enlarged");
    dialog.innerHTML = "<button>Close</button>";
    dialog.append(event.currentTarget.querySelector("img").cloneNode());
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  // ---------- Whatever is wider than the page ----------

  const SCROLLERS = "pre, .table-box, .text_html, .pst-scrollable-table-container, div.math";
  const SMALLEST_FORMULA = 0.68;
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  // A table scrolls in a box of its own, so that its caption stays whole.
  function boxTable(table) {
    const box = document.createElement("div");
    box.className = "table-box";
    table.before(box);
    box.append(table);
    if (!table.caption) return;
    const caption = document.createElement("div");
    caption.className = "table-caption";
    caption.append(...table.caption.childNodes);
    table.deleteCaption();
    table.setAttribute("aria-label", caption.textContent);
    box.before(caption);
  }

  function shrink(box) {
    const table = box.querySelector(":scope > table");
    if (table) {
      table.classList.remove("tight");
      table.classList.toggle("tight", overflows(box));
    }
    const formula = box.matches(".math") && box.querySelector("mjx-math");
    if (formula) {
      box.style.fontSize = "";
      const share = (0.98 * box.clientWidth) / formula.getBoundingClientRect().width;
      if (share < 1) box.style.fontSize = `${Math.max(share, SMALLEST_FORMULA)}em`;
    }
  }

  function markEdges(box) {
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  }

  function fit() {
    const boxes = [...document.querySelector("article").querySelectorAll(SCROLLERS)];
    all(".scroll-cue").forEach((cue) => cue.remove());
    boxes.forEach(shrink);
    const wide = boxes.filter(overflows);
    boxes.forEach(markEdges);
    for (const box of wide) {
      box.tabIndex = 0;
      box.onscroll = () => markEdges(box);
      box.insertAdjacentHTML("beforebegin", '<div class="scroll-cue" aria-hidden="true"></div>');
    }
  }

  // ---------- The theme ----------

  // A link to a place in this page loads nothing, so the drawer that holds it would stay open.
  function closeDrawer(event) {
    if (event.target.closest("a[href]")) event.target.closest("dialog[open]")?.close();
  }

  // Paper is white whatever the screen is, and nothing on it can be unfolded.
  function preparePrinting() {
    const root = document.documentElement;
    const theme = root.dataset.theme;
    const folded = all("details.hide:not([open]), .claims details:not([open])");
    root.dataset.theme = "light";
    folded.forEach((details) => (details.open = true));
    const restore = () => {
      root.dataset.theme = theme;
      folded.forEach((details) => (details.open = false));
    };
    addEventListener("afterprint", restore, { once: true });
  }

  addEventListener("DOMContentLoaded", () => {
    all("form.answer").forEach(checkAnswers);
    all("a.enlarge").forEach((link) => link.addEventListener("click", enlarge));
    all("table.results").forEach(boxTable);
    document.addEventListener("click", closeDrawer);
    addEventListener("beforeprint", preparePrinting);
    if (!document.querySelector("article")) return;
    fit();
    let width = innerWidth;
    addEventListener("resize", () => {
      if (innerWidth !== width) fit();
      width = innerWidth;
    });
    // Printing opens every fold at once, and one fitting does for them all.
    let pending;
    const fitSoon = () => {
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(fit);
    };
    document.addEventListener("toggle", fitSoon, true);
    addEventListener("load", () => window.MathJax?.startup?.promise.then(fit));
  });
})();
