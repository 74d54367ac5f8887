// The page of `parc explain --report`. A place is {file, line}; lines with one place are linked.

const LIBRARY = -1;
const GRAPH = { rise: 30, boxHeight: 22, letter: 7.6, longestText: 44 };

// ---- The three listings

const keyOf = ({ file, line }) => `${file}:${line}`;
const source = sourceListing(DATA.sources);
const linked = new Map(); // from the key of a place to its lines in all listings

function link(element, place) {
  const own = source.lines[place.file]?.[place.line - 1];
  if (!own) return;
  if (!linked.has(keyOf(place))) linked.set(keyOf(place), []);
  for (const line of own.place ? [element] : [own, element]) {
    line.place = place;
    line.classList.add("linked");
    linked.get(keyOf(place)).push(line);
  }
}

// A line that closes a block comes from where the line that opened it does.
function settleClosers(lines, origins) {
  const open = [];
  lines.forEach((line, k) => {
    const depth = line.textContent.search(/\S/);
    open.length = Math.min(open.length, depth + 1);
    if (line.textContent[depth] === "}" && depth in open) origins[k] = open[depth];
    if (depth >= 0) open[depth] = origins[k];
  });
}

// Procedures are set apart by empty lines. Those of the library are folded away.
function generatedListing(id, { text, origins }, notation) {
  const box = html("div", { class: "listing", id });
  const lines = codeLines(text, notation);
  if (notation === "c") settleClosers(lines, origins);
  const paragraphs = [];
  lines.forEach((line, k) => {
    if (k === 0 || line.textContent === "") paragraphs.push({ lines: [], files: new Set() });
    paragraphs.at(-1).lines.push(line);
    if (!origins[k]) return;
    paragraphs.at(-1).files.add(origins[k][0]);
    link(line, { file: origins[k][0], line: origins[k][1] });
  });
  for (const paragraph of paragraphs) {
    const isLibrary = paragraph.files.size === 1 && paragraph.files.has(LIBRARY);
    if (isLibrary && box.lastChild?.localName !== "details") box.append(html("details", {}, html("summary", {}, "from the library")));
    for (const line of paragraph.lines) (isLibrary ? box.lastChild : box).append(line);
  }
  return box;
}

const boxes = [source.box, generatedListing("lowered", DATA.lowered, "modula"), generatedListing("c", DATA.c, "c")];

// Marks the lines of some places, and brings them into view in all listings but one.
function choose(places, unmoved) {
  const lines = places.filter(Boolean).flatMap(place => linked.get(keyOf(place)) ?? source.lines[place.file][place.line - 1]);
  markOnly("chosen", lines);
  markOnly("picked", []);
  for (const box of boxes) {
    const first = lines.find(line => box.contains(line));
    if (first && box !== unmoved) scrollWithin(box, first);
  }
}

// ---- The dependence graph: accesses from top to bottom, and an arc for each dependence

const isSame = (a, b) => a && b && a.file === b.file && a.start === b.start && a.text === b.text;

// The graph, with each barrier's number on its edge. One that it lacks is added.
function withBarriers({ graph: { accesses, edges }, barriers }) {
  const access = (place, changes) => {
    const found = accesses.findIndex(each => isSame(each.place, place) && each.changes === changes);
    return found >= 0 ? found : accesses.push({ place, changes }) - 1;
  };
  barriers.forEach(({ kind, from, to }, k) => {
    if (!["flow", "anti", "output"].includes(kind) || !from || !to) return;
    const ends = { from: access(from, kind !== "anti"), to: access(to, kind !== "flow") };
    let edge = edges.find(each => each.from === ends.from && each.to === ends.to);
    if (!edge) edges.push((edge = { ...ends, kind }));
    edge.joins = true;
    edge.barriers = [...(edge.barriers ?? []), k];
  });
  return { accesses, edges };
}

const bulgeOf = ({ from, to }) => 26 + 22 * Math.sqrt(Math.abs(to - from)) + (from > to ? 14 : 0);

// Dependences between processes lie to the right of the boxes, and the others to the left.
function drawEdge(edge, x, y, pick) {
  const side = edge.joins ? 1 : -1;
  const [start, end] = [y(edge.from) + 5, y(edge.to) - 5];
  const far = x + side * bulgeOf(edge);
  const tip = x + side * 8;
  const group = svg("g", { class: `edge ${edge.kind}${edge.joins ? "" : " own"}${edge.barriers ? " kept" : ""}` },
    svg("title", {}, `${edge.kind} dependence ${edge.joins ? "between processes" : "within a process"}`),
    svg("path", { d: `M${x} ${start} C${far} ${start} ${far} ${end} ${tip} ${end}` }),
    svg("polygon", { points: `${x},${end} ${tip},${end - 4} ${tip},${end + 4}` }));
  if (edge.barriers) {
    const middle = { x: x + side * bulgeOf(edge) * 0.77, y: (start + end) / 2 };
    group.append(svg("circle", { cx: middle.x, cy: middle.y, r: 8 }), svg("text", middle, edge.barriers[0] + 1));
    group.onclick = () => pick(edge.barriers[0]);
  }
  return group;
}

function drawGraph({ accesses, edges }, pick) {
  const { rise, boxHeight, letter, longestText } = GRAPH;
  const labels = accesses.map(({ place, changes }) => [
    `${String(place?.line ?? "").padStart(4)} ${changes ? "store" : "read "} `,
    !place ? "(in the library)" : place.text.length > longestText ? `${place.text.slice(0, longestText - 1)}…` : place.text,
  ]);
  const room = joins => Math.max(2, ...edges.filter(edge => edge.joins === joins).map(bulgeOf));
  const left = room(false);
  const width = Math.max(...labels.map(label => label.join("").length)) * letter + 14;
  const y = k => (k + 0.5) * rise;
  const nodes = accesses.map(({ place, changes }, k) => Object.assign(
    svg("g", { class: changes ? "access changes" : "access" },
      svg("rect", { x: left, y: y(k) - boxHeight / 2, width, height: boxHeight, rx: 4 }),
      svg("text", { x: left + 4, y: y(k) }, svg("tspan", { class: "faint" }, labels[k][0]), labels[k][1])),
    { onclick: () => { choose([place]); markOnly("picked", [nodes[k]]); } }));
  const keptLast = [...edges].sort((a, b) => Boolean(a.barriers) - Boolean(b.barriers));
  const arcs = keptLast.map(edge => drawEdge(edge, edge.joins ? left + width : left, y, pick));
  const picture = svg("svg", { class: "graph", width: left + width + room(true), height: accesses.length * rise }, ...nodes, ...arcs);
  return { picture, nodes };
}

function graphCaption({ edges, leftOut }) {
  if (edges.length === 0) return html("figcaption", {}, "These accesses never meet.");
  const kinds = ["flow", "anti", "output"].flatMap(kind => [html("span", { class: kind }, kind), " "]);
  return html("figcaption", {}, "Dependences: ", ...kinds,
    "— solid between processes, dashed within one. A numbered one keeps that barrier.",
    leftOut ? ` Of ${leftOut} later accesses, only those that keep a barrier are drawn.` : "");
}

// ---- Cards

function placeName({ file, line }) {
  return `${DATA.sources[file].path}:${line}`;
}

// The text of `parc explain`, whose points are indented by two blanks and their details by four.
function drawPoints(text) {
  const points = [];
  for (const line of text.trimEnd().split("\n"))
    if (line.startsWith("    ")) points.at(-1).append(html("div", { class: "detail" }, line.trim()));
    else points.push(html("div", { class: "point" }, line.trim()));
  return points;
}

function forallCard(forall) {
  const heading = html("h3", {}, html("span", { class: "faint" }, `${placeName(forall.place)} `), html("code", {}, forall.place.text));
  const points = drawPoints(forall.text);
  const card = html("section", { class: "card forall" }, html("div", {}, heading, ...points));
  const graph = withBarriers(forall);
  const drawn = graph.accesses.length > 0 && drawGraph(graph, pick);
  if (drawn) card.append(html("figure", {}, drawn.picture, graphCaption(forall.graph)));
  const barrierPoints = points.filter(point => point.textContent.startsWith("barrier "));
  function pick(k) {
    const edge = graph.edges.find(each => each.barriers?.includes(k));
    choose([forall.barriers[k].from, forall.barriers[k].to]);
    markOnly("picked", [barrierPoints[k], ...(edge ? [drawn.nodes[edge.from], drawn.nodes[edge.to]] : [])]);
  }
  barrierPoints.forEach((point, k) => {
    point.classList.add("barrier", forall.barriers[k].kind);
    point.onclick = () => pick(k);
  });
  heading.onclick = () => choose([forall.place]);
  card.onclick = () => markOnly("current", [card]);
  return card;
}

function ownersCard({ file, line, caption, rows, columns, owners }) {
  // Where indices are left out, a gap stands for them.
  const along = (indices, draw, drawGap) =>
    indices.flatMap((index, k) => (k > 0 && indices[k - 1] + 1 < index ? [drawGap(), draw(index, k)] : [draw(index, k)]));
  const drawOwner = owner => html("td", { style: `--hue: ${(210 + owner * 137.5) % 360}` }, owner);
  const drawRow = (label, y) => html("tr", {}, html("th", {}, label), ...along(columns, (_, x) => drawOwner(owners[y][x]), () => html("td", {}, "…")));
  const table = html("table", { class: "owners" },
    html("tr", {}, html("th", {}, rows ? "i \\ j" : "i"), ...along(columns, index => html("th", {}, index), () => html("th"))),
    ...(rows ? along(rows, drawRow, () => html("tr", {}, html("th", {}, "⋮"))) : [drawRow("owner", 0)]));
  return html("section", { class: "card" },
    html("div", {}, html("h3", {}, html("span", { class: "faint" }, `${file ?? ""}:${line} `), caption)), html("figure", {}, table));
}

// ---- The page

const forallCards = DATA.foralls.map(forallCard);
const cards = html("div", { id: "cards" }, ...forallCards, ...DATA.owners.map(ownersCard));
if (DATA.nets) cards.append(html("section", { class: "card", id: "nets" }, html("pre", {}, DATA.nets.trim())));
if (!cards.firstChild) cards.append(html("p", { class: "faint" }, "The program has no FORALL."));
const titles = ["Source", "Without lock-step", "C"];
document.body.append(
  html("header", {}, html("h1", {}, document.title), html("span", { class: "faint" }, "Click a line, a barrier or an access to see it in all three listings.")),
  ...boxes.map((box, k) => html("div", { class: "pane" }, html("h2", {}, titles[k]), box)), cards);

// The FORALL that starts at a place, or has an access there.
function showCardFor(place) {
  const isHere = other => other && keyOf(other) === keyOf(place);
  const card = forallCards[DATA.foralls.findIndex(forall => isHere(forall.place) || forall.graph.accesses.some(access => isHere(access.place)))];
  markOnly("current", card ? [card] : []);
  if (card) cards.scrollTop += card.getBoundingClientRect().top - cards.getBoundingClientRect().top;
}

for (const box of boxes) {
  const placeOf = event => event.target.closest(".line")?.place;
  box.onmouseover = event => markOnly("pointed", placeOf(event) ? linked.get(keyOf(placeOf(event))) : []);
  box.onmouseleave = () => markOnly("pointed", []);
  box.onclick = event => {
    if (!placeOf(event)) return;
    choose([placeOf(event)], box);
    showCardFor(placeOf(event));
  };
}

const opening = DATA.foralls.find(forall => forall.barriers.length > 0) ?? DATA.foralls[0];
if (opening) {
  choose([opening.place]);
  showCardFor(opening.place);
}
