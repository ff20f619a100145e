// Building the page. Text only ever becomes a text node, so that a game's or a file's stays text.

/**
 * @template {keyof HTMLElementTagNameMap} K @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]> | string} [properties] or its class @param {Content[]} contents
 */
function make(tag, properties = {}, ...contents) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const content of contents) if (content) element.append(content);
  return element;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} kind @param {string} colour */
function swatch(kind, colour) {
  const element = make("i", kind);
  element.style.background = colour;
  return element;
}

/** @param {number} cause */
const causeColour = (cause) => `#${data.causes[cause].colour.toString(16).padStart(6, "0")}`;

/** @param {number} cause */
const causeLabel = (cause) => make("span", "label", swatch("dot", causeColour(cause)), data.causes[cause].label);

/** @param {Run} run */
const runLabel = (run) =>
  make("span", { className: "label", title: run.log.path }, swatch("line", run.colour), make("bdi", {}, run.name));

/** @type {Intl.NumberFormat[]} */
const numberFormats = [];

/** A dash if it is missing. @param {number | string | null | undefined} value @param {number} decimals */
function fixed(value, decimals = 0) {
  if (typeof value !== "number" || !Number.isFinite(value)) return "–";
  numberFormats[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return numberFormats[decimals].format(value);
}

/** @param {string} unit */
const unitName = (unit) => (unit === "C" ? "°C" : unit);

/** @param {number | string | null | undefined} value @param {{unit: string, decimals: number}} metric */
function amount(value, { unit, decimals }) {
  const digits = fixed(value, decimals < 3 ? decimals : unit === "C" || unit === "W" ? 1 : 2);
  return digits === "–" || !unit ? digits : `${digits}\u00a0${unitName(unit)}`;
}

/** @param {number | null} ms */
const milliseconds = (ms) => amount(ms, { unit: "ms", decimals: 2 });

/** Such as "12.5 s", "2:05" or "1:02:05". @param {number} seconds @param {number} decimals */
function clock(seconds, decimals, isShort = seconds < 60) {
  if (isShort) return `${seconds.toFixed(decimals)}\u00a0s`;
  const rounded = Number(seconds.toFixed(decimals)),
    minutes = Math.floor(rounded / 60);
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`}:${rest}`;
}

/** @param {number} count @param {string} one */
const counted = (count, one, many = `${one}s`) => `${fixed(count)} ${count === 1 ? one : many}`;

/**
 * The first of a row's cells heads it. A cell that is not a <td> or <th> is put in one.
 * @param {string} kind @param {Content[]} headings @param {Content[][]} rows
 */
function table(kind, headings, rows) {
  const cell = (/** @type {Content} */ content, /** @type {"col" | "row" | ""} */ scope) =>
    content instanceof HTMLTableCellElement
      ? content
      : scope
        ? make("th", { scope }, content)
        : make("td", {}, content);
  const body = make("tbody");
  for (const row of rows) body.append(make("tr", {}, ...row.map((content, i) => cell(content, i ? "" : "row"))));
  const head = headings.length > 0 && make("thead", {}, make("tr", {}, ...headings.map((text) => cell(text, "col"))));
  return make("div", "scroll", make("table", kind, head, body));
}

/** Beside a point of the window, and inside the window. @param {number} x @param {number} y @param {Content[]} lines */
function showTip(x, y, lines) {
  const tip = byId("tip"),
    { clientWidth, clientHeight } = document.documentElement;
  tip.replaceChildren(make("div", {}, ...lines));
  tip.hidden = false;
  const left = x + 16 + tip.offsetWidth < clientWidth ? x + 16 : x - 16 - tip.offsetWidth;
  const top = Math.min(y + 16, clientHeight - tip.offsetHeight - 4);
  tip.style.translate = `${Math.round(Math.max(4, left))}px ${Math.round(Math.max(4, top))}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}

const isOnPaper = () => document.documentElement.classList.contains("paper");

/** @type {Map<string, string>} */
const resolvedColours = new Map();

/** A colour of the style sheet's as a canvas takes it. @param {string} colour */
function resolved(colour) {
  if (!resolvedColours.has(colour)) {
    const probe = document.body.appendChild(make("i"));
    probe.style.color = colour;
    resolvedColours.set(colour, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolvedColours.get(colour) ?? colour;
}
