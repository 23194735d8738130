// Sets every stack beside the one that the reader picks. It follows page.js, and uses its results and helpers.
// A table's row is a list of cells, each with a text, a key to sort by, and perhaps a tone, and small text
// before (`lead`) or after it (`aside`).

const figures = JSON.parse(byId("figures").textContent);
const choices = byId("choices").elements;
const NOTABLE_RATIO = 1.1; // smaller ones get no colour
const ABSENT = { text: "", key: null };

const suiteOf = (name) => name.split("/", 1)[0];
const nameCell = (name) => ({ text: name, key: name, tone: "test" });
const ratioText = (ratio) => `${ratio >= 0.1 && ratio < 1000 ? ratio.toFixed(2) : Number(ratio.toPrecision(2))}×`;
const ratioTone = (ratio) => (ratio > NOTABLE_RATIO ? "good" : ratio < 1 / NOTABLE_RATIO ? "bad" : "");
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

// Null unless both have a figure, for the same work.
function ratioOf(cell, base) {
  return cell && base && cell[2] === base[2] ? cell[1] / base[1] : null;
}

function speedRows(reference) {
  return figures.speeds.map(([name, cells]) => [
    nameCell(name),
    ...cells.map((cell, stack) => {
      if (!cell) return ABSENT;
      const [text, rate, , work] = cell;
      const ratio = ratioOf(cell, cells[reference]);
      if (stack === reference) return { text, key: rate, title: work };
      if (ratio === null) return { text: cells[reference] ? "not comparable" : "", lead: text, key: null, title: work };
      return { text: ratioText(ratio), lead: text, key: ratio, tone: ratioTone(ratio), title: work };
    }),
  ]);
}

function errorRows(reference) {
  return figures.errors.map(([name, cells]) => [
    nameCell(name),
    ...cells.map((cell) => {
      if (!cell) return ABSENT;
      const [text, error, failed] = cell;
      const base = cells[reference];
      const tone = !base || text === base[0] ? "" : error < base[1] ? "good" : "unsure";
      return { text: `${text} ULP`, aside: failed && "fails", key: error, tone: failed ? "bad" : tone };
    }),
  ]);
}

// For each test that not every stack ended alike, its result on each. `results` is sorted by test.
const OUTCOME_ORDER = ["failed", "expected", "stale", "skip", "measured", "pass"];
function outcomeRows() {
  const found = [];
  const ran = new Set(results.map(({ stack, kind, suite }) => `${stack} ${kind} ${suite}`));
  for (let start = 0, end = 0; start < results.length; start = end) {
    const { test, kind, suite, status } = results[start];
    const byStack = stacks.map(() => null);
    for (; results[end]?.test === test && results[end].kind === kind; end++) byStack[results[end].stack] = results[end];
    // A stack that ran nothing of the suite would differ in every test.
    if (byStack.every((result, stack) => (result ? result.status === status : !ran.has(`${stack} ${kind} ${suite}`)))) continue;
    const cells = byStack.map((result) => result
      ? { text: texts[result.status], key: OUTCOME_ORDER.indexOf(result.outcome), tone: result.outcome, title: texts[result.gist] }
      : { text: "not run", key: null, tone: "absent" });
    found.push([{ ...nameCell(texts[test]), aside: kind === "1" && "benchmark" }, ...cells]);
  }
  const failing = (row) => row.some((cell) => cell.tone === "failed" || cell.tone === "expected");
  return [...found.filter(failing), ...found.filter((row) => !failing(row))];
}

function capabilityRows() {
  return figures.capabilities.map(([name, cells]) => [
    nameCell(name),
    ...cells.map((text) => ({ text: text || "no", key: text ? Number(text) || 1 : 0, tone: text ? "pass" : "absent" })),
  ]);
}

const VIEWS = Object.fromEntries(Object.entries({
  "Speed": speedRows,
  "Worst errors": errorRows,
  "Outcomes that differ": outcomeRows,
  "Capabilities that differ": capabilityRows,
}).filter(([, makeRows]) => makeRows(0).length));

// A heading sorts by its column, and then in reverse. Cells without a key come last either way.
function showTable(table, corner, rows, most = Infinity) {
  const { column, sign } = table.order ?? {};
  const sorted = column === undefined ? rows : [...rows].sort((first, second) => {
    const [a, b] = [first[column].key, second[column].key];
    return (a === null) - (b === null) || sign * ((a > b) - (a < b));
  });
  table.replaceChildren();
  table.createTHead().insertRow().append(...[corner, ...stacks].map((label, index) => {
    const heading = element("th", "");
    const button = heading.appendChild(element("button", "", label));
    if (index) button.prepend(Object.assign(element("span", "swatch"), { style: `background: ${figures.colours[index - 1]}` }));
    if (index === column) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    button.onclick = () => {
      table.order = { column: index, sign: index === column ? -sign : 1 };
      showTable(table, corner, rows, most);
      table.querySelector("[aria-sort] button").focus();
    };
    return heading;
  }));
  const body = table.createTBody();
  for (const row of sorted.slice(0, most)) {
    body.appendChild(element("tr", "")).append(...row.map(({ text, lead, aside, tone = "", title = "" }) => {
      const cell = Object.assign(element("td", tone, text), { title });
      if (lead) cell.prepend(element("small", "", lead));
      if (aside) cell.append(element("small", "", aside));
      return cell;
    }));
  }
}

// For each suite and then "all", each stack's benchmarks with their ratios.
function ratiosBySuite(reference, speeds) {
  const suites = new Map();
  const all = stacks.map(() => []);
  for (const [name, cells] of speeds) {
    cells.forEach((cell, stack) => {
      const ratio = ratioOf(cell, cells[reference]);
      if (ratio === null) return;
      if (!suites.has(suiteOf(name))) suites.set(suiteOf(name), stacks.map(() => []));
      for (const lists of [suites.get(suiteOf(name)), all]) lists[stack].push({ name, ratio });
    });
  }
  return suites.size > 1 ? [...suites, ["all", all]] : [...suites];
}

const meanOf = (points) => geometricMean(points.map((point) => point.ratio));

function meanCell(points, isReference) {
  if (!points.length) return ABSENT;
  const mean = meanOf(points);
  return { text: isReference ? "1" : ratioText(mean), aside: `of ${points.length}`, key: mean, tone: ratioTone(mean) };
}

function shape(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// A dot for each benchmark and a bar at the geometric mean, on a logarithmic axis with 1 in the middle.
function ratioPlot(reference, suites) {
  const [WIDTH, LEFT, RIGHT, LANE, GAP] = [640, 90, 610, 12, 10];
  const lanes = suites.map(([, lists]) => [...lists.entries()].filter(([stack, points]) => stack !== reference && points.length));
  const ratios = lanes.flat().flatMap(([, points]) => points.map((point) => Math.abs(Math.log2(point.ratio))));
  if (!ratios.length) return "";
  const step = Math.ceil(ratios.reduce((a, b) => Math.max(a, b), 1) / 4);
  const reach = step * Math.ceil(ratios.reduce((a, b) => Math.max(a, b), 1) / step);
  const x = (ratio) => LEFT + ((RIGHT - LEFT) * (Math.log2(ratio) + reach)) / (2 * reach);
  const bottom = lanes.reduce((height, lane) => height + (lane.length && lane.length * LANE + GAP), GAP);

  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${bottom + 38}`);
  for (let power = -reach; power <= reach; power += step) {
    const at = x(2 ** power);
    shape(svg, "line", { x1: at, x2: at, y1: 0, y2: bottom, stroke: power ? "#e1e4e8" : "#57606a" });
    shape(svg, "text", { x: at, y: bottom + 14, "text-anchor": "middle" }, `${power < 0 ? "1/" : ""}${2 ** Math.abs(power)}`);
  }
  shape(svg, "text", { x: x(1), y: bottom + 32, "text-anchor": "middle" }, `← slower than ${stacks[reference]}; faster →`);
  let top = GAP;
  lanes.forEach((lane, index) => {
    if (!lane.length) return;
    if (top > GAP) shape(svg, "line", { x1: 0, x2: RIGHT, y1: top - GAP / 2, y2: top - GAP / 2, stroke: "#e1e4e8" });
    shape(svg, "text", { x: 0, y: top + (lane.length * LANE) / 2 + 4 }, suites[index][0]);
    for (const [stack, points] of lane) {
      for (const { name, ratio } of points) {
        const dot = shape(svg, "circle", { cx: x(ratio), cy: top + LANE / 2, r: 3.5, fill: figures.colours[stack], opacity: 0.55 });
        shape(dot, "title", {}, `${name} on ${stacks[stack]}: ${ratioText(ratio)}`);
      }
      shape(svg, "rect", { x: x(meanOf(points)) - 1, y: top, width: 2, height: LANE, fill: "#1f2328" });
      top += LANE;
    }
    top += GAP;
  });
  return svg;
}

function showSides(most = PAGE_SIZE) {
  const reference = Number(choices.reference.value);
  const wanted = (name) => name.toLowerCase().includes(choices.part.value.trim().toLowerCase());
  const rows = VIEWS[choices.view.value](reference).filter((row) => wanted(row[0].text));
  showTable(byId("table"), "Name", rows, most);
  byId("more").hidden = rows.length <= most;
  byId("more").textContent = `Show all ${rows.length.toLocaleString("en")}`;

  const suites = choices.view.value === "Speed" ? ratiosBySuite(reference, figures.speeds.filter(([name]) => wanted(name))) : [];
  byId("speeds").hidden = !suites.length;
  const means = suites.map(([suite, lists]) => [nameCell(suite), ...lists.map((points, stack) => meanCell(points, stack === reference))]);
  showTable(byId("means"), "Suite", means);
  byId("ratios").replaceChildren(ratioPlot(reference, suites));
}

if (Object.keys(VIEWS).length) {
  choices.view.append(...Object.keys(VIEWS).map((name) => new Option(name)));
  // The stack with the most figures can be compared with the most.
  const counts = stacks.map((_, stack) => figures.speeds.filter(([, cells]) => cells[stack]).length);
  choices.reference.value = counts.indexOf(Math.max(...counts));
  byId("choices").oninput = () => showSides();
  byId("choices").onsubmit = (event) => event.preventDefault();
  byId("more").onclick = () => showSides(Infinity);
  showSides();
} else {
  byId("sides").querySelector(".card").replaceChildren("The stacks do not differ.");
}
byId("sides").hidden = false;
