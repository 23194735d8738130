// Lists and filters the results, and unpacks plots. Only one page of rows is ever in the document.
// Text from a results file reaches the document through textContent alone.
"use strict";

const PAGE_SIZE = 20;
const PREFORMATTED = ["Backtrace", "Log", "Rerun"];
const SEARCHED = ["Failed cases", "Skipped cases", "Cause"];

const byId = (id) => document.getElementById(id);
const { stacks, texts, rows } = JSON.parse(byId("listing").textContent);
const lowerTexts = texts.map((text) => text.toLowerCase());
const results = rows.map(([stack, kind, test, status, outcome, gist, ...details]) => ({
  stack: String(stack),
  kind: String(kind),
  suite: texts[test].split("/", 1)[0],
  outcome: texts[outcome],
  searched: [test, status, gist, ...details.filter((_, i) => i % 2 && SEARCHED.includes(texts[details[i - 1]]))],
  test, status, gist, details,
}));
const filters = byId("filters").elements;
const plotsByName = new Map([...document.querySelectorAll("[data-svg]")].map((plot) => [plot.dataset.name, plot]));

let matches = [];
let firstShown = 0;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

async function showPlot(plot, target) {
  const packed = Uint8Array.from(atob(plot.dataset.svg), (character) => character.charCodeAt(0));
  target.shownPlot = plot;
  const svg = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (target.shownPlot === plot) target.innerHTML = svg; // unless a later choice overtook this one
}

function copyButton(source) {
  const button = element("button", "", "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(source); // all that a page served over plain HTTP may do
    await navigator.clipboard?.writeText(source.textContent);
  };
  return button;
}

function detailOf(result) {
  const facts = element("dl", "facts");
  for (let i = 0; i < result.details.length; i += 2) {
    const [name, text] = [texts[result.details[i]], texts[result.details[i + 1]]];
    const value = element("dd", "", text);
    if (PREFORMATTED.includes(name)) {
      const block = element("pre", "", text);
      value.replaceChildren(copyButton(block), block);
    }
    facts.append(element("dt", "", name), value);
  }
  const detail = element("div", "detail");
  detail.append(facts);
  const plot = plotsByName.get(`error/${texts[result.test]}`);
  if (plot) showPlot(plot, detail.appendChild(element("div", "drawing")));
  return detail;
}

function rowOf(result) {
  const row = element("details", result.outcome);
  row.appendChild(element("summary", "")).append(
    element("span", "status", texts[result.status]),
    element("span", "test", texts[result.test]),
    element("span", "stack", stacks[result.stack]),
    element("span", "gist", texts[result.gist]),
  );
  row.addEventListener("toggle", () => row.append(detailOf(result)), { once: true });
  return row;
}

function showPage(first) {
  firstShown = first;
  const shown = matches.slice(first, first + PAGE_SIZE);
  const [from, to, all] = [first + 1, first + shown.length, matches.length].map((n) => n.toLocaleString("en"));
  byId("rows").replaceChildren(...shown.map(rowOf));
  byId("count").textContent = shown.length ? `${from} to ${to} of ${all}` : "No result matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= matches.length;
}

// A word is looked for once in each distinct text, rather than once in each result.
function wordFilter(word) {
  const inText = lowerTexts.map((text) => text.includes(word));
  const inStack = stacks.map((label) => label.toLowerCase().includes(word));
  return (result) => result.searched.some((text) => inText[text]) || inStack[result.stack];
}

function choiceFilter(name) {
  const choice = filters[name].value;
  return (result) => choice === "" || result[name] === choice;
}

function applyFilters() {
  const words = filters.search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const conditions = [...["stack", "suite", "kind"].map(choiceFilter), ...words.map(wordFilter)];
  const ofAnyOutcome = results.filter((result) => conditions.every((holds) => holds(result)));
  matches = ofAnyOutcome.filter(choiceFilter("outcome"));

  const others = ofAnyOutcome.length - matches.length;
  byId("widen").hidden = others === 0;
  byId("widen").textContent = `Show ${others.toLocaleString("en")} more with other outcomes`;
  showPage(0);
}

function setFilters(values) {
  for (const [name, value] of Object.entries(values)) filters[name].value = value;
  applyFilters();
}

byId("filters").oninput = applyFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("widen").onclick = () => setFilters({ outcome: "" });
byId("previous").onclick = () => showPage(firstShown - PAGE_SIZE);
byId("next").onclick = () => showPage(firstShown + PAGE_SIZE);
for (const cell of document.querySelectorAll(".matrix a")) {
  cell.onclick = () => setFilters({ search: "", ...cell.dataset });
}
for (const gallery of document.querySelectorAll(".gallery")) {
  const choice = gallery.querySelector("select");
  choice.onchange = () => showPlot(choice.selectedOptions[0], gallery.querySelector(".drawing"));
}

byId("without-script").remove();
byId("filters").hidden = byId("pager").hidden = false;
applyFilters();
