// The page of `parc interp --report`: steps through the frames of interp/recording.h.

const NO_PROCESS = -1;
const LADDER = { longest: 64, rungs: 6, rise: 48, cellHeight: 22, margin: 62 };
const { frames, teams, variables } = DATA;
const inFortran = DATA.sources[0].notation !== "modula";

// ---- What the frames imply

const variableOf = [];
for (const variable of variables) {
  variable.first = variableOf.length;
  variable.storedIn = []; // frames
  variable.width = 2; // of its longest value
  for (let k = 0; k < variable.count; k++) variableOf.push(variable);
}
const teamOf = [];
for (const team of teams) {
  team.first = teamOf.length;
  for (let k = 0; k < team.count; k++) teamOf.push(team);
}

// For each cell, [frame, value] from its first value on.
const histories = DATA.cells.map(value => [[-1, value]]);
const used = new Set(); // the declarations of the variables that the run has touched
frames.forEach((frame, at) => {
  for (const [cell, value] of frame.changes) histories[cell].push([at, value]);
  for (const [cell] of [...frame.stores, ...frame.changes])
    if (variableOf[cell].storedIn.at(-1) !== at) variableOf[cell].storedIn.push(at);
  for (const [cell] of [...frame.reads, ...frame.stores, ...frame.changes]) used.add(kinOf(variableOf[cell]));
});
// Those that were made after the recording was cut have no accesses, but tell of a failure.
for (const variable of variables) if (variable.from === frames.length - 1) used.add(kinOf(variable));
histories.forEach((history, cell) => {
  for (const [, value] of history) variableOf[cell].width = Math.max(variableOf[cell].width, brief(value).length);
});

function kinOf(variable) {
  return `${variable.declaration} ${variable.name}`;
}

function valueAt(cell, at) {
  return histories[cell].findLast(([frame]) => frame <= at)[1];
}

// Long reals keep four digits; pointing at a cell shows all.
function brief(value) {
  return value.replace(/\d*\.\d{5,}(e[-+]\d+)?/g, real => String(Number(Number(real).toPrecision(4))));
}

// The labels of item k along each of the axes.
function labelsOf(axes, k) {
  return axes.reduceRight((labels, axis) => {
    labels.unshift(axis.labels[k % axis.length]);
    k = Math.floor(k / axis.length);
    return labels;
  }, []);
}

function cellName(cell) {
  const { name, axes, first, columns } = variableOf[cell];
  if (axes.length === 0) return name;
  const k = cell - first;
  const labels = [...labelsOf(axes.slice(0, -1), Math.floor(k / columns)), axes.at(-1).labels[k % columns]];
  return inFortran ? `${name}(${labels.reverse().join(", ")})` : `${name}[${labels.join(", ")}]`;
}

// For each cell, the processes that a frame says have read or stored it.
function usesIn(at) {
  const byCell = uses => {
    const processes = new Map();
    for (const [cell, process] of uses) processes.set(cell, (processes.get(cell) ?? new Set()).add(process));
    return processes;
  };
  const { reads = [], stores = [], changes = [] } = frames[at] ?? {};
  return { reads: byCell(reads), stores: byCell([...stores, ...changes.map(([cell]) => [cell, NO_PROCESS])]) };
}

// ---- Drawing. An element's data-by lists the processes that have to do with it.

function cellAttributes(cell, readers, storers) {
  const by = [...(storers ?? readers ?? [])].filter(process => process !== NO_PROCESS);
  return {
    class: `cell${readers ? " read" : ""}${storers ? " stored" : ""}`,
    "data-name": cellName(cell),
    "data-by": [...(readers ?? []), ...(storers ?? [])].join(" "),
    "data-follow": by.join(" "),
  };
}

function cellTitle(cell, at) {
  const [before, now] = [valueAt(cell, Math.max(at - 1, -1)), valueAt(cell, at)];
  return `${cellName(cell)} = ${now}${before === now ? "" : `, was ${before}`}`;
}

function drawCell(tag, cell, view) {
  const attributes = cellAttributes(cell, view.reads.get(cell), view.stores.get(cell));
  const style = `min-width: calc(${variableOf[cell].width}ch + 1rem)`;
  return html(tag, { ...attributes, style, title: cellTitle(cell, view.at) }, brief(valueAt(cell, view.at)));
}

const range = count => Array.from({ length: count }, (_, k) => k);
const labelled = (label, element) => html("div", {}, label, element);

// Rows are all axes but the last. A Fortran array is turned, so that its first subscript runs down.
function drawGrid(axes, count, columns, drawItem, isTurned, caption = "") {
  const rows = range(Math.ceil(count / columns)).map(row => labelsOf(axes.slice(0, -1), row));
  let down = rows.map(labels => (isTurned ? labels.reverse() : labels).join(", "));
  let across = axes.at(-1).labels.slice(0, columns);
  if (isTurned) [down, across] = [across, down];
  const item = (y, x) => (isTurned ? x * columns + y : y * columns + x);
  return html("table", { class: "grid" }, html("caption", {}, caption),
    html("tr", {}, html("th"), ...across.map(label => html("th", {}, label))),
    ...down.map((label, y) => html("tr", {}, html("th", {}, label),
      ...across.map((_, x) => (item(y, x) < count ? drawItem(item(y, x)) : html("td"))))));
}

// The lines from the elements that a process read to the one that it stored to.
function* flows(variable, at) {
  const { reads, stores, active } = frames[at];
  const own = ([cell, process]) => variableOf[cell] === variable && (process !== NO_PROCESS || active === 0);
  const sources = reads.filter(own);
  for (const [to, process] of stores.filter(own))
    for (const [from] of sources.filter(([, reader]) => reader === process)) yield { from, to, process };
}

// The frames that a ladder shows: those with a flow, the ones before them, and the last.
function rungsOf(variable) {
  const hasFlow = variable.storedIn.map(at => !flows(variable, at).next().done);
  return hasFlow.includes(true) ? variable.storedIn.filter((_, k) => hasFlow[k] || (hasFlow[k + 1] ?? true)) : [];
}

// A short vector as its latest states, one below the other.
function drawLadder(variable, view) {
  const { rise, cellHeight, margin } = LADDER;
  const width = variable.width * 8 + 14;
  const earlier = variable.rungs.filter(at => at < view.at);
  const latest = variable.storedIn.findLast(at => at <= view.at);
  if (latest !== undefined && latest !== earlier.at(-1)) earlier.push(latest);
  const rungs = [-1, ...earlier].slice(-LADDER.rungs);
  const x = cell => margin + (cell - variable.first + 0.5) * width;
  const y = rung => 18 + rung * rise;
  const height = y(Math.min(variable.rungs.length + 1, LADDER.rungs) - 1) + cellHeight + 2;
  const figure = svg("svg", { class: "ladder", width: margin + variable.count * width + 2, height });
  const cells = range(variable.count).map(k => variable.first + k);
  const readRung = rungs.length - (rungs.at(-1) === view.at && view.at >= 0 ? 2 : 1);
  figure.append(...cells.map((cell, k) => svg("text", { class: "label", x: x(cell), y: 7 }, variable.axes[0].labels[k])));
  rungs.forEach((at, rung) => {
    const isNow = at === view.at;
    const row = svg("g", { class: rung === rungs.length - 1 ? "latest" : rung === readRung ? "" : "past" });
    const name = at < 0 ? "at first" : frames[at].step ? `step ${frames[at].step}` : "at last";
    row.append(svg("text", { class: "label rung", x: margin - 6, y: y(rung) + cellHeight / 2 }, name));
    for (const cell of cells)
      row.append(svg("g", cellAttributes(cell, rung === readRung ? view.reads.get(cell) : null, isNow ? view.stores.get(cell) : null),
        svg("title", {}, cellTitle(cell, at)),
        svg("rect", { x: x(cell) - width / 2, y: y(rung), width, height: cellHeight }),
        svg("text", { x: x(cell), y: y(rung) + cellHeight / 2 }, brief(valueAt(cell, at)))));
    for (const { from, to, process } of rung > 0 ? flows(variable, at) : [])
      row.append(svg("line", { x1: x(from), y1: y(rung - 1) + cellHeight, x2: x(to), y2: y(rung), ...(isNow && { class: "now", "data-by": process }) }));
    figure.append(row);
  });
  return figure;
}

function drawArray(variable, view, isAlone) {
  const { axes, first, count, columns, process } = variable;
  if (axes.length > 1 || !isAlone)
    return drawGrid(axes, count, columns, k => drawCell("td", first + k, view), inFortran && axes.length > 1, process);
  variable.rungs ??= count <= LADDER.longest ? rungsOf(variable) : [];
  if (variable.rungs.length > 0) return drawLadder(variable, view);
  return html("div", { class: "row" }, ...range(count).map(k => labelled(axes[0].labels[k], drawCell("div", first + k, view))));
}

// The copies that processes or calls have of one variable.
function drawKin(kin, view) {
  const { name, procedure, axes, count } = kin[0];
  const size = axes.reduce((product, axis) => product * axis.length, 1);
  const heading = html("h2", {}, html("code", {}, name), procedure && ` in ${procedure}`, count < size ? ` (the first ${count} of ${size} elements)` : "");
  const copies = axes.length > 0
    ? kin.map(variable => drawArray(variable, view, kin.length === 1))
    : [html("div", { class: "row apart" }, ...kin.map(variable => labelled(variable.process, drawCell("div", variable.first, view))))];
  return html("section", { "data-variable": name }, heading, ...copies);
}

function drawVariables(view) {
  const living = variables.filter(variable => variable.from <= Math.max(view.at, 0) && view.at < variable.until && used.has(kinOf(variable)));
  const inTextOrder = (a, b) => a.declaration[0] - b.declaration[0] || a.declaration[1] - b.declaration[1];
  const families = new Map([...living].sort(inTextOrder).map(variable => [kinOf(variable), []]));
  for (const variable of living) families.get(kinOf(variable)).push(variable);
  const isPlain = kin => kin.every(({ axes, process }) => axes.length === 0 && !process) && (kin.length === 1 || !kin[0].procedure);
  // A loop counts in a copy of its variable, which hides that.
  const plain = living.filter(variable => isPlain(families.get(kinOf(variable))));
  const scalars = new Map(plain.map(variable => [variable.procedure ? `${variable.procedure}.${variable.name}` : variable.name, variable]));
  return [
    html("section", { id: "scalars" }, scalars.size ? html("h2", {}, "Scalars") : "",
      html("div", { class: "row apart" }, ...[...scalars].map(([name, { first }]) => labelled(name, drawCell("div", first, view))))),
    ...[...families.values()].filter(kin => !isPlain(kin)).map(kin => drawKin(kin, view)),
  ];
}

function drawTeam(team, active) {
  const names = team.axes.map(axis => axis.name).join(", ");
  const drawProcess = (tag, k, text) => html(tag, {
    class: active.has(team.first + k) ? "process active" : "process",
    title: `${names} = ${labelsOf(team.axes, k).join(", ")}`,
    "data-by": team.first + k,
    "data-follow": team.first + k,
  }, text);
  const caption = `${team.parent && `under ${team.parent}: `}${names}`;
  if (team.axes.length > 1)
    return drawGrid(team.axes, team.count, team.axes.at(-1).labels.length, k => drawProcess("td", k, "\u00a0"), false, caption);
  return html("div", { class: "row" }, html("div", {}, `${caption} =\u00a0`), ...range(team.count).map(k => drawProcess("div", k, team.axes[0].labels[k])));
}

function drawProcesses({ step, active, folded, processes } = { processes: [] }) {
  const shown = [...new Set(processes.map(process => teamOf[process]))];
  const isArrayStatement = shown.length > 0 && shown.every(team => team.anonymous);
  const count = `${active} ${isArrayStatement ? "element" : "active process"}${active === 1 ? "" : isArrayStatement ? "s" : "es"}`;
  const manner = folded ? ", each at its own pace" : active > 1 ? " in lock-step" : "";
  const rest = processes.length < active && !isArrayStatement ? `; ${processes.length} are shown` : "";
  return html("section", { id: "processes" }, html("h2", {}, !active ? "Serial code" : step ? count + manner + rest : "The process that failed"),
    ...shown.filter(team => !team.anonymous).map(team => drawTeam(team, new Set(processes))));
}

function placeName({ file, line }) {
  return file === 0 ? `line ${line}` : `line ${line} of ${DATA.sources[file].path}`;
}

function drawStep(at) {
  const frame = frames[at];
  const ending = frame?.place ? `The run stops at ${placeName(frame.place)}.` : "The run has ended.";
  const title = !frame ? ["Before the first step."]
    : frame.step ? [`Step ${frame.step}${frame.place ? `, ${placeName(frame.place)}` : ""}: `, html("code", {}, frame.place?.text ?? "")]
    : [ending];
  const notes = (frame?.messages ?? []).map(({ place, kind, text }) =>
    html("p", { class: kind === "note" ? "message note" : "message" }, html("b", {}, `${kind}${place ? `, ${placeName(place)}` : ""}: `), text));
  if (DATA.cut && at >= frames.length - 2)
    notes.push(html("p", { class: "message note", id: "cut" }, "The run is too long for a page, so its later steps are left out, " +
      "and the last frame shows how it ended. A smaller size, set with -D, shows all."));
  return [html("p", { id: "step" }, ...title),
    html("p", { id: "legend", class: "faint" }, html("span", { class: "read" }, "read"), " ", html("span", { class: "stored" }, "stored"),
      " Point at a process or a cell to follow it. Click a line to go to its next step."),
    ...notes];
}

// ---- The page

const source = sourceListing(DATA.sources);
const lineOf = place => (place ? source.lines[place.file][place.line - 1] : undefined);
const slider = html("input", { id: "slider", type: "range", min: -1, max: frames.length - 1, "aria-label": "Frame" });
const position = html("span", { id: "position", class: "faint" });
const output = html("pre", { id: "output", class: "listing" });
const state = html("div", { id: "state" });
let now = -1;
let player = null;
let tallest = 0; // the processes keep the room that they once took, so that the variables stay in place

function show(wanted) {
  now = Math.max(-1, Math.min(wanted, frames.length - 1));
  const frame = frames[now];
  const view = { at: now, ...usesIn(now) };
  slider.value = now;
  position.textContent = `${now + 1} of ${frames.length}`;
  const processes = drawProcesses(frame);
  state.replaceChildren(...drawStep(now), processes, html("div", { id: "variables" }, ...drawVariables(view)));
  tallest = Math.max(tallest, processes.offsetHeight);
  processes.style.height = `${tallest}px`;
  const lines = [lineOf(frame?.place)].filter(Boolean);
  markOnly("chosen", frame?.step ? lines : []);
  markOnly("failed", frame?.step ? [] : lines);
  for (const line of lines) scrollWithin(source.box, line);
  const isLast = now === frames.length - 1;
  output.replaceChildren(frames.slice(0, Math.max(now, 0)).map(earlier => earlier.output).join(""),
    html("mark", {}, frame?.output ?? ""), DATA.outputCut && isLast ? "\n[the rest is left out]" : "");
  output.scrollTop = output.scrollHeight;
  if (isLast && player) play();
}

function play() {
  if (!player && now === frames.length - 1) show(-1);
  player = player ? clearInterval(player) : setInterval(() => show(now + 1), 700);
  document.getElementById("play").textContent = player ? "Pause" : "Play";
}

const ACTIONS = [
  { id: "first", label: "|◀", key: "Home", act: () => show(-1) },
  { id: "back", label: "◀", key: "ArrowLeft", act: () => show(now - 1) },
  { id: "play", label: "Play", key: " ", act: play },
  { id: "next", label: "▶", key: "ArrowRight", act: () => show(now + 1) },
  { id: "last", label: "▶|", key: "End", act: () => show(frames.length) },
  { key: "PageUp", act: () => show(now - 10) },
  { key: "PageDown", act: () => show(now + 10) },
];

const buttons = ACTIONS.filter(action => action.id).map(({ id, label, key, act }) =>
  Object.assign(html("button", { id, title: `${id} (${key.trim() || "Space"})` }, label), { onclick: act }));
document.body.append(html("h1", {}, document.title), html("div", { id: "controls" }, ...buttons, slider, position),
  html("div", { id: "text" }, source.box, html("h2", {}, "Output"), output), state);

slider.oninput = () => show(Number(slider.value));
document.onkeydown = event => {
  const action = ACTIONS.find(({ key }) => key === event.key);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action.act();
};
state.onmouseover = event => {
  const followed = event.target.closest("[data-follow]")?.dataset.follow.split(" ") ?? [];
  const related = [...state.querySelectorAll("[data-by]")];
  markOnly("followed", related.filter(element => element.dataset.by.split(" ").some(process => process && followed.includes(process))));
};
for (const line of new Set(frames.map(frame => lineOf(frame.place)).filter(Boolean))) {
  const isHere = frame => lineOf(frame.place) === line;
  line.classList.add("taken");
  line.onclick = () => {
    const next = frames.findIndex((frame, at) => at > now && isHere(frame));
    show(next < 0 ? frames.findIndex(isHere) : next);
  };
}
show(frames.at(-1).place ? frames.length - 1 : 0);
