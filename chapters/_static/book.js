// What the pages do in the browser: check answers, switch and enlarge figures, and fit what is wide.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  // ---------- Answers, by the same rules as `page.check` ----------

  const plain = (text) =>
    text.toLowerCase().replace(/\s/g, "").replace(/^[()[\].'"“”‘’]+|[()[\].'"“”‘’]+$/g, "");

  const WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
  const NUMBER = /(?<![\w.])(-?\d*\.?\d+(?:e-?\d+)?)(?:\s*(?:\/|out of|of)\s*(\d*\.?\d+))?\s*(%)?/g;

  // Numbers that have labels, as in "P = A = 1.5" or "1.5 for P and A", are put in the labels' order.
  function numbersIn(text, howMany, labels) {
    text = text.toLowerCase().replace(/[−–]/g, "-");
    if (WORDS.includes(plain(text))) text = String(WORDS.indexOf(plain(text)));
    if (howMany === 1) {
      const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(text.trim());
      text = text.replaceAll(",", hasThousands ? "" : ".");
    }
    const words = labels.map((label) => `\\b${label.replace(/\W/g, "\\$&")}\\b`);
    const found = [...text.replace(/(?<=\d)x/g, " ").matchAll([NUMBER.source, ...words].join("|"))];
    const isLabel = (part) => part[1] === undefined;
    const runs = [];
    found.forEach((part, i) => (i && isLabel(part) === isLabel(found[i - 1]) ? runs.at(-1).push(part) : runs.push([part])));
    const named = new Map();
    for (let i = 1; i < runs.length; i += 2) {
      const [names, numbers] = isLabel(runs[i][0]) ? [runs[i], runs[i - 1]] : [runs[i - 1], runs[i]];
      names.forEach(([name], place) => named.set(name, numbers[place % numbers.length]));
    }
    return named.size ? labels.flatMap((label) => (named.has(label) ? [named.get(label)] : [])) : found.filter((part) => !isLabel(part));
  }

  function canMean(key, [, above, below = 1, sign], wanted) {
    const meanings = [above / below];
    if (sign) meanings.push(above / 100);
    else if (key.percent) meanings.push((100 * above) / below);
    if (key.isCount && Number(above) <= Number(below)) meanings.push(Number(above));
    return meanings.some((meaning) => Math.abs(meaning - wanted) <= key.tolerance);
  }

  function judge(key, text) {
    if (!text.trim()) return "No answer yet.";
    let isRight;
    if (typeof key.value === "string") {
      isRight = plain(text) === plain(key.value);
    } else {
      const labels = key.value.constructor === Object ? Object.keys(key.value) : [];
      const wanted = labels.length ? Object.values(key.value) : [key.value].flat(Infinity);
      const given = numbersIn(text, wanted.length, labels.map((label) => label.toLowerCase()));
      if (given.length !== wanted.length) {
        if (labels.length) return `Give a number for each of ${labels.join(", ")}.`;
        return wanted.length === 1 ? "Give one number." : `Give ${wanted.length} numbers.`;
      }
      isRight = wanted.every((value, i) => canMean(key, given[i], value));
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

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The whole figure is in view at first. On a phone, a tap then shows that part of it larger.
  function enlarge(event) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { src, alt } = event.currentTarget.querySelector("img");
    const image = element("img", { src, alt });
    const view = element("div", { className: "view", tabIndex: 0 }, image);
    const cue = element("span", { role: "status" });
    const zoom = element("button", { onclick: () => setZoom(!view.matches(".zoomed")) });
    const close = element("button", { onclick: () => dialog.close(), autofocus: true }, "Close");
    const bar = element("div", { className: "bar" }, cue, zoom, close);
    const dialog = element("dialog", { className: "enlarged", ariaLabel: "The figure, enlarged" }, bar, view);

    function setZoom(on, x = 0, y = 0) {
      view.classList.toggle("zoomed", on);
      zoom.textContent = on ? "Show all" : "Zoom in";
      cue.textContent = on ? "↔ Scroll to see the rest." : "Tap a part to zoom in.";
      view.scrollTo(x * view.scrollWidth - view.clientWidth / 2, y * view.scrollHeight - view.clientHeight / 2);
    }

    image.onclick = (tap) => setZoom(!view.matches(".zoomed"), tap.offsetX / image.width, tap.offsetY / image.height);
    // The theme takes Escape for its search box, which would keep the dialog open.
    dialog.onkeydown = (key) => key.stopPropagation();
    // The enlarged figure fills the screen like a page, so Back should close it.
    history.pushState("enlarged", "");
    const back = () => dialog.close();
    addEventListener("popstate", back);
    dialog.onclose = () => {
      removeEventListener("popstate", back);
      dialog.remove();
      if (history.state === "enlarged") history.back();
    };
    document.body.append(dialog);
    dialog.showModal();
    setZoom(false);
  }

  function offerEnlarging(link) {
    link.addEventListener("click", enlarge);
    link.append(element("span", { className: "enlarge-cue", ariaHidden: "true" }));
  }

  // ---------- Figures with settings: `page.switch` ----------

  const MOST_BUTTONS = 5;

  // Each kind of control has the number of the chosen option as its value.
  function control({ name: title, options, default: first, slides }, place) {
    const name = `control${place}`;
    const heading = element("span", { className: "name" }, title);
    if (slides) {
      const range = { type: "range", name, max: options.length - 1, defaultValue: first, ariaLabel: title };
      return element("label", {}, heading, element("input", range), element("b", { ariaHidden: "true" }));
    }
    if (options.length > MOST_BUTTONS) {
      const menu = options.map((text, value) => new Option(text, value, value === first, value === first));
      return element("label", {}, heading, element("select", { name }, ...menu));
    }
    const buttons = options.map((text, value) =>
      element("label", {}, element("input", { type: "radio", name, value, defaultChecked: value === first }), text));
    return element("div", { role: "radiogroup", ariaLabel: title }, heading, element("span", { className: "options" }, ...buttons));
  }

  function addSwitch(figure) {
    const { controls, results } = JSON.parse(figure.dataset.switch);
    const link = figure.querySelector("a.enlarge");
    const [svg, png] = figure.querySelectorAll(".downloads a");
    // The default stays in the page for printing, which waits for no file.
    const printed = link.querySelector("img");
    const image = printed.cloneNode();
    printed.className = "on-paper";
    link.prepend(image);
    const status = element("span", { className: "visually-hidden", role: "status" });
    const reset = element("button", { type: "button" }, "Back to the caption’s setting");
    const form = element("form", { className: "switch", autocomplete: "off" }, ...controls.map(control), status);
    link.before(form);
    link.after(element("p", { className: "back" }, reset));

    function show() {
      const inputs = controls.map((_, place) => form.elements[`control${place}`]);
      const chosen = inputs.map((input) => Number(input.value));
      const number = controls.reduce((sum, { options }, i) => sum * options.length + chosen[i], 0);
      const isDefault = controls.every((c, i) => c.default === chosen[i]);
      const setting = controls.map((c, i) => `${c.name}: ${c.options[chosen[i]]}. `).join("");
      controls.forEach(({ slides, options }, i) => {
        if (slides) inputs[i].nextSibling.textContent = inputs[i].ariaValueText = options[chosen[i]];
      });
      image.src = link.href = svg.href = `../figures/${figure.id}/${number}.svg`;
      svg.download = `${figure.id}-${number}.svg`;
      image.alt = isDefault ? printed.alt : `The same figure for another setting. ${setting}${results[number]}`;
      png.hidden = !isDefault;
      reset.disabled = isDefault;
      return results[number] || setting;
    }

    form.oninput = () => (status.textContent = show());
    form.onsubmit = (event) => event.preventDefault();
    reset.onclick = () => {
      form.reset();
      form.oninput();
      form.querySelector("select, :checked, [type=range]").focus({ preventScroll: true });
    };
    show();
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

  // A line may break between two values, but not inside "0.41 [0.30, 0.52]", "< 0.001" or "M < P".
  const VALUE = /[-−]?\d\.\d+\sto\s[-−]?\d\.\d+|[<>≤≥]\s[\d.]+|\S+(?:\s[<>=≈]\s\S+)+|[-−+]?[\d.,]*\d%?\s[[(][-−+\d.,%\s]+[\])]|\S*\d\S*|\S+\s[+×](?!\S)|[A-Z]\w*-[A-Z]\w*/;

  function keepValuesWhole(cell) {
    cell.classList.toggle("wordy", cell.textContent.length > 17);
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (texts.nextNode()) nodes.push(texts.currentNode);
    for (const node of nodes.filter((text) => !text.parentElement.closest("code, .math, a"))) {
      const parts = node.data.split(new RegExp(`(${VALUE.source})`));
      if (parts.length > 1) node.replaceWith(...parts.map((part, i) => (i % 2 ? element("span", { className: "whole" }, part) : part)));
    }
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

  // ---------- Search ----------

  // Sphinx would fetch each page for its snippet, which browsers forbid on file://.
  function addSnippet(item, words) {
    const [, name, anchor] = item.querySelector("a").getAttribute("href").match(/(.*?)\.html[^#]*#?(.*)/);
    const parts = window.PARAGRAPHS[name] ?? {};
    const paragraphs = parts[anchor] ?? Object.values(parts).flat();
    const pattern = new RegExp(`(${words.join("|")})`, "gi");
    const hits = (text) => new Set(text.toLowerCase().match(pattern)).size;
    const best = paragraphs.reduce((a, b) => (hits(b) > hits(a) ? b : a), (parts[anchor] ?? [""])[0]);
    const start = best.lastIndexOf(" ", best.search(pattern) - 90) + 1;
    const end = `${best} `.indexOf(" ", Math.min(start + 240, best.length));
    const text = `${start ? "… " : ""}${best.slice(start, end)}${end < best.length ? " …" : ""}`;
    const marked = text.split(pattern).map((part, i) => (i % 2 ? element("mark", {}, part) : part));
    item.append(element("p", { className: "context" }, ...marked));
  }

  function addSnippets() {
    const query = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();
    const typed = splitQuery(query).filter((word) => ![...stopwords].includes(word));
    const words = typed.flatMap((word) => [word, new Stemmer().stemWord(word)]);
    const fill = () => {
      // Beside a term's own entry, a hit on the whole glossary would quote some other term.
      all('ul.search:has(a[href*="glossary.html#"]) > li:has(> a[href$="glossary.html"])').forEach((item) => item.remove());
      all("ul.search > li:not(:has(.context))").forEach((item) => addSnippet(item, words));
    };
    if (!words.length) return;
    new MutationObserver(fill).observe(document.querySelector("#search-results"), { childList: true, subtree: true });
    fill();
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
    all("figure[data-switch]").forEach(addSwitch);
    all("a.enlarge").forEach(offerEnlarging);
    all("table.results").forEach(boxTable);
    all("article :is(td, .claim p, .claim li, [data-value])").forEach(keepValuesWhole);
    if (window.PARAGRAPHS) addSnippets();
    document.addEventListener("click", closeDrawer);
    addEventListener("beforeprint", preparePrinting);
    if (!document.querySelector("article")) return;
    fit();
    // The sidebar slides after the window has changed, so the article's own width is what counts.
    let width = document.querySelector("article").clientWidth;
    const refit = () => {
      if (document.querySelector("article").clientWidth !== width) fit();
      width = document.querySelector("article").clientWidth;
    };
    addEventListener("resize", refit);
    addEventListener("transitionend", refit);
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
