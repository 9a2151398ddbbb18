// The search page. It looks for whole words in `book`, which _ext/site_search.py writes.
// A model's name leads with the section that teaches it.
"use strict";

const LETTER = String.raw`[\p{L}\p{N}]`;
const GAP = String.raw`[^\p{L}\p{N}]{0,3}(?:and )?`; // "Wide & Deep", "wide_deep", "wide and deep"
const SNIPPET = { before: 80, after: 160 }; // characters around the first match

const wordsOf = (text) =>
  (text.toLowerCase().match(new RegExp(`${LETTER}+`, "gu")) ?? []).filter((word) => word !== "and");

// A word in either spelling, singular or plural. Short words, such as "as", keep their s.
const formsOf = (word) => `${word.replace(/(?<=...)s$/, "").replace(/i[sz]/g, "i[sz]")}s?`;

const whole = (source) => new RegExp(`(?<!${LETTER})(?:${source})(?!${LETTER})`, "giu");
const count = (pattern, text) => text.match(pattern)?.length ?? 0;
const pageOf = (section) => section.address.split("#")[0];

// Where the model of this name is taught. The library's key outranks another's written name.
function lessonsFor(words) {
  const pattern = new RegExp(`^${formsOf(words.join(""))}$`, "u");
  const isAsked = (name) => pattern.test(wordsOf(name).join(""));
  const models = [
    ...book.models.filter((model) => isAsked(model.key)),
    ...book.models.filter((model) => model.names.some(isAsked)),
  ];
  return models.map((model) => book.sections.find((own) => own.address === model.address));
}

// The sections that hold every pattern: first by the phrase in the heading, then in the text.
function sectionsWith(patterns, phrase) {
  const holdsAll = ({ heading, text }) => patterns.every((own) => count(own, `${heading} ${text}`));
  const coverage = (heading) => (heading.match(phrase)?.[0].length ?? 0) / heading.length;
  return book.sections.filter(holdsAll).sort((a, b) =>
    coverage(b.heading) - coverage(a.heading) || count(phrase, b.text) - count(phrase, a.text)
  );
}

// Return each page's best section, best first, and the pattern to mark in them.
function search(words) {
  const lessons = lessonsFor(words);
  // Only a query that finds nothing whole is taken for the beginnings of words.
  for (const ending of ["", `${LETTER}*`]) {
    const forms = words.map((word) => formsOf(word) + ending);
    const phrase = whole(forms.join(GAP));
    const patterns = lessons.length ? [phrase] : forms.map(whole);
    const found = [...lessons, ...sectionsWith(patterns, phrase)];
    const best = found.filter((own, at) =>
      at === found.findIndex((other) => pageOf(other) === pageOf(own))
    );
    if (best.length) return { best, marked: lessons.length ? phrase : whole(forms.join("|")) };
  }
  return { best: [] };
}

function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

function snippet(text, marked) {
  const at = Math.max(text.search(marked), 0);
  const start = at > SNIPPET.before ? text.lastIndexOf(" ", at - SNIPPET.before) + 1 : 0;
  const end = text.indexOf(" ", at + SNIPPET.after);
  const quoted = (start ? "… " : "") +
    (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  // Splitting on a group leaves the matches at the odd places.
  const pieces = quoted.split(new RegExp(`(${marked.source})`, marked.flags));
  const mark = (piece, at) => at % 2 ? make("span", { className: "highlighted" }, piece) : piece;
  return make("p", { className: "context" }, ...pieces.map(mark));
}

function show(query) {
  const words = wordsOf(query);
  const { best, marked } = words.length ? search(words) : { best: [] };
  const items = best.map(({ page, heading, address, text }) => {
    const link = make("a", { href: address }, heading === page ? page : `${page} › ${heading}`);
    return make("li", {}, link, snippet(text, marked));
  });
  const pages = best.length === 1 ? "1 page" : `${best.length || "no"} pages`;
  document.querySelector("#search-results ul").replaceChildren(...items);
  document.querySelector("#search-results p").textContent = query && `Found ${pages}.`;
}

const field = document.querySelector(".bd-search-container input");
field.value = new URLSearchParams(location.search).get("q") ?? "";
field.focus();
show(field.value);
// A new query needs no new page. It goes in the address, so that Back returns to it.
field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
  show(field.value);
});
