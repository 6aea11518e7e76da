// Steps through a game. Text from the game is only ever set as text, and never as markup.
const byId = (id) => document.getElementById(id);
let data = JSON.parse(byId("data").textContent);
if (data.zipped) {
  const bytes = new Blob([Uint8Array.from(atob(data.zipped), (char) => char.charCodeAt(0))]);
  data = await new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
const steps = data.steps.map(([lines, decisions, round, pictures, tokens, told]) => (
  { lines: [lines, ...told], decisions, round, pictures, tokens } // by viewer: the whole table, and then each seat
));
const last = steps.length - 1;
const PAINTS = { 2: "#66C9AB", 3: "#F2C466", 4: "#7FB8E0", 5: "#E0AFCA" }; // by the last digit of a colour code
const LEFT = 44;
let at = 0;
let viewer = 0;
let cursor;

function add(parent, tag, text, attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

const shown = (value) => (data.areChances ? `${Math.round(100 * value)}%` : `${value}`);
const xOf = (step) => LEFT + ((byId("chart").clientWidth - LEFT - 8) * step) / Math.max(1, last);

function drawChart() {
  const chart = byId("chart");
  const all = data.areChances ? [0, 1] : data.values.flat();
  const low = all.reduce((a, b) => Math.min(a, b));
  const high = all.reduce((a, b) => Math.max(a, b), low + 1);
  const yOf = (value) => 18 + ((chart.clientHeight - 38) * (high - value)) / (high - low);
  chart.replaceChildren();
  for (const value of [low, (low + high) / 2, high]) {
    add(chart, "line", "", { x1: LEFT, x2: xOf(last), y1: yOf(value), y2: yOf(value), stroke: "#ddd" });
    add(chart, "text", shown(value), { x: LEFT - 6, y: yOf(value) + 4, "text-anchor": "end" });
  }
  let free = 0;
  steps.forEach((step, index) => {
    if ((!index || step.round !== steps[index - 1].round) && xOf(index) >= free && xOf(index) < xOf(last) - 14) {
      add(chart, "text", index ? step.round : `round ${step.round}`, { x: xOf(index), y: chart.clientHeight - 4 });
      free = xOf(index) + (index ? 30 : 60);
    }
  });
  data.turns.forEach((step, number) => {
    const line = { x1: xOf(step), x2: xOf(step), y1: 14, y2: yOf(low), stroke: "#999", "stroke-dasharray": 3 };
    add(chart, "line", "", { ...line, class: "turn" });
    add(chart, "text", "ABCDEFGH"[number], { x: xOf(step), y: 10, "text-anchor": "middle", class: "letter" });
  });
  data.colours.forEach((stroke, seat) => {
    const points = data.values.map((values, step) => `${xOf(step)},${yOf(values[seat])}`).join(" ");
    add(chart, "polyline", "", { points, stroke, fill: "none", "stroke-width": 2 });
  });
  cursor = add(chart, "line", "", { y1: 14, y2: yOf(low), stroke: "#222" });
  go(at);
}

function showPicture(text) {
  const picture = byId("picture");
  let paint = "";
  picture.replaceChildren();
  text.split(/\x1b\[(\d+)m/).forEach((part, index) => {
    if (index % 2 === 0) add(picture, "span", part).style.background = paint;
    else if (part === "0" || Number(part) >= 40) paint = PAINTS[part.at(-1)] ?? "";
  });
}

// A token is [place, kind, seat or -1, value]. The places that the latest move on the board changed are marked.
function showBoard({ shape, places, signs, xs, ys, links }) {
  const board = byId("board");
  const heldAt = (step, place) => steps[step].tokens.filter((token) => token[0] === place);
  const changedBy = (step) => places.map((_, place) => step > 0 && `${heldAt(step, place)}` !== `${heldAt(step - 1, place)}`);
  let latest = at;
  while (latest > 0 && !changedBy(latest).includes(true)) latest -= 1;
  const changed = changedBy(latest);
  const kinds = [...new Set(steps.flatMap((step) => step.tokens.filter((token) => token[2] >= 0).map((token) => token[1])))];
  const unit = shape === "graph" ? 150 : 100;
  const [left, top] = [xs, ys].map((all) => unit * Math.min(...all) - 62);
  board.replaceChildren();
  board.setAttribute("viewBox", [left, top, unit * Math.max(...xs) + 62 - left, unit * Math.max(...ys) + 62 - top].join(" "));
  for (const [a, b] of links) {
    add(board, "line", "", { x1: unit * xs[a], y1: unit * ys[a], x2: unit * xs[b], y2: unit * ys[b], stroke: "#aaa", "stroke-width": 3 });
  }
  const [corners, radius, turn] = { squares: [4, 68, 0.5], hexes: [6, 56, 0], graph: [24, 48, 0] }[shape];
  const points = Array.from({ length: corners }, (_, corner) => (2 * Math.PI * (corner + turn)) / corners)
    .map((angle) => `${radius * Math.sin(angle)},${radius * Math.cos(angle)}`).join(" ");
  places.forEach((name, place) => {
    const cell = add(board, "g", "", { transform: `translate(${unit * xs[place]},${unit * ys[place]})` });
    const look = changed[place] ? { fill: "#fff3c4", stroke: "#222", class: "changed" } : { fill: "#f4f4f4", stroke: "#bbb" };
    add(cell, "polygon", "", { points, "stroke-width": 2, ...look });
    add(cell, "text", `${name} ${signs[place]}`, { y: -30 });
    const pieces = heldAt(at, place).filter((token) => token[2] >= 0);
    const values = heldAt(at, place).filter((token) => token[2] < 0);
    add(cell, "text", values.map(([, kind, , value]) => `${kind} ${value}`).join(", "), { y: 30, class: "value" });
    pieces.forEach(([, kind, seat, count], index) => {
      const x = Math.min(34, 80 / pieces.length) * (index - (pieces.length - 1) / 2);
      const round = kinds.indexOf(kind) % 2 ? 2 : 16;
      add(cell, "rect", "", { x: x - 16, y: -16, width: 32, height: 32, rx: round, fill: data.colours[seat] ?? "#555", stroke: "#fff" });
      add(cell, "text", kind[0].toUpperCase() + (count === "1" ? "" : count), { x, class: "piece" });
    });
  });
  const key = kinds.map((kind) => `${kind[0].toUpperCase()}: ${kind}, in the colour of their seat. `).join("");
  byId("key").textContent = `${key}The last move is marked in yellow.`;
}

function go(step) {
  at = Math.max(0, Math.min(last, step));
  byId("slider").value = at;
  // The count of decisions tells whether a seat had a choice, and the chances are worked out from every secret.
  const decision = viewer ? "" : `, decision ${steps[at].decisions}`;
  document.body.classList.toggle("as-seat", viewer > 0 && at < last);
  byId("where").textContent = at ? `Round ${steps[at - 1].round}${decision}` : "The start";
  byId("move").textContent = steps[at].lines[viewer].join("\n") || (at ? "This seat sees nothing." : "The table is set up.");
  const earlier = steps.slice(Math.max(0, at - 4), at).flatMap((each) => each.lines[viewer]);
  byId("earlier").textContent = earlier.slice(-6).join("\n");
  if (data.board) showBoard(data.board);
  showPicture(data.pictures[steps[at].pictures[viewer]]);
  [...byId("views").children].forEach((button, index) => button.setAttribute("aria-pressed", index === viewer));
  [...byId("legend").children].forEach((entry, seat) => {
    entry.textContent = `${data.seats[seat]}: ${shown(data.values[at][seat])}`;
  });
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, xOf(at));
}

function look(index) {
  viewer = index;
  go(at);
}

function startOf(round) {
  const found = steps.findIndex((step) => step.round >= round);
  return found < 0 ? last : found;
}

["The whole table", ...data.seats.map((_, seat) => `Seat ${seat + 1} sees`)].forEach((label, index) => {
  add(byId("views"), "button", label).onclick = () => look(index);
});
data.colours.forEach((colour) => (add(byId("legend"), "span", "").style.borderColor = colour));
data.turns.forEach((step, number) => {
  const gains = data.values[step].map((value, seat) => value - data.values[step - 1][seat]);
  const seat = gains.map(Math.abs).indexOf(Math.max(...gains.map(Math.abs)));
  const swing = `seat ${seat + 1} goes from ${shown(data.values[step - 1][seat])} to ${shown(data.values[step][seat])}`;
  add(byId("turns"), "button", `${"ABCDEFGH"[number]}. Round ${steps[step - 1].round}: ${swing}`).onclick = () => go(step);
});

const KEYS = {
  ArrowLeft: () => at - 1,
  ArrowRight: () => at + 1,
  Home: () => 0,
  End: () => last,
  PageUp: () => startOf(steps[Math.max(0, at - 1)].round),
  PageDown: () => startOf(steps[at].round + 1),
};
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  byId(id).onclick = () => go(KEYS[key]());
}
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in KEYS) {
    event.preventDefault();
    go(KEYS[event.key]());
  } else if (/^\d$/.test(event.key) && Number(event.key) <= data.seats.length) look(Number(event.key));
};
byId("slider").max = last;
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("chart").onpointerdown = byId("chart").onpointermove = (event) => {
  const x = event.clientX - byId("chart").getBoundingClientRect().left;
  if (event.buttons) go(Math.round((last * (x - LEFT)) / (xOf(last) - LEFT)));
};
window.onresize = drawChart;
drawChart();
