// The addresses on the survey's slide: where the survey is, and where to hand it in.
"use strict";

(() => {
  // No student can reach an address that leads to the instructor's own computer.
  const isOwnComputer = /^(|(.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

  // The style sheet sizes an address by its length, so that it stands on one line.
  const measure = (address) => address.style.setProperty("--letters", address.textContent.length);

  // Every deck in this folder shares what was typed. A browser may forbid keeping it.
  function makeEditable(place, name) {
    const key = `phrasesim-slides-${new URL(".", location).pathname}-${name}`;
    const prompt = place.textContent;
    const show = (text) => {
      place.textContent = text || prompt;
      place.classList.toggle("blank", !text);
      measure(place);
    };
    const typed = () => (place.textContent === prompt ? "" : place.textContent.replace(/\s+/g, " ").trim());
    try {
      show(localStorage.getItem(key));
      place.oninput = () => (measure(place), localStorage.setItem(key, typed()));
    } catch {
      show("");
    }
    Object.assign(place, { contentEditable: true, spellcheck: false, role: "textbox", ariaLabel: prompt });
    place.onfocus = () => getSelection().selectAllChildren(place);
    place.onblur = () => (show(typed()), getSelection().removeAllRanges());
    place.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      place.blur();
    };
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("[contenteditable]").forEach((place, number) => makeEditable(place, `folder-${number}`));
    // A build that was not told the site's address shows the one that the deck was opened from.
    for (const link of document.querySelectorAll("a[data-here]")) {
      if (isOwnComputer) {
        link.removeAttribute("href");
        link.textContent = "Click here, and type the survey’s address";
        makeEditable(link, link.dataset.here);
      } else {
        link.textContent = link.href.replace("https://", "");
      }
    }
    document.querySelectorAll(".survey a").forEach(measure);
  });
})();
