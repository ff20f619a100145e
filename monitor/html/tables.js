// All that is words and figures.

const HEADLINES = ["avg_fps", "low_1pct_fps", "low_0_1pct_fps", "p99_frame_ms", "max_frame_ms", "hitches"];
const WORST_HITCHES = 10;

/** @param {string} name */
const statisticId = (name) => data.statistics.findIndex((statistic) => statistic.name === name);

/** A dash says why it is missing. @param {Figures} figures @param {number} id */
function figure(figures, id) {
  const value = figures.values[id],
    statistic = data.statistics[id];
  if (typeof value === "string") return make("span", { className: "quiet", title: value }, "–");
  const about = figures.isEstimate && statistic.name === "avg_fps" && "≈\u2009";
  return make(
    "span",
    {},
    about,
    fixed(value, statistic.decimals),
    statistic.unit && make("small", {}, `\u00a0${statistic.unit}`),
  );
}

/** The figure, and how far it is from the first run's. @param {Run} run @param {Run} first @param {number} id */
function comparedFigure(run, first, id) {
  const value = run.log.whole.values[id],
    base = first.log.whole.values[id];
  const cell = make("td", {}, figure(run.log.whole, id));
  if (
    run !== first &&
    data.statistics[id].better &&
    typeof value === "number" &&
    typeof base === "number" &&
    base > 0
  ) {
    const change = 100 * (value / base - 1);
    cell.append(
      make("span", "change", `${change < 0 ? "−" : "+"}${fixed(Math.abs(change), Math.abs(change) < 100 ? 1 : 0)}%`),
    );
  }
  return cell;
}

/** Puts contents under a section's heading, or hides a section that has none. @param {string} id @param {Content[]} contents */
function fillSection(id, ...contents) {
  const section = byId(id);
  section.replaceChildren(section.children[0], make("div", {}, ...contents));
  section.hidden = !contents[0];
}

/** @param {Run[]} shown @param {string} first */
const runHeadings = (shown, first = "") => (isOverlay ? [first, ...shown.map(runLabel)] : []);

function fillHeader() {
  const programs = [...new Set(runs.map((run) => run.log.program ?? run.name))];
  const title = programs.length > 3 ? `${runs.length} runs` : programs.join(", ");
  const shared = (/** @type {string} */ name) => {
    const values = new Set(runs.map((run) => run.log.facts[data.facts.findIndex((fact) => fact.name === name)]));
    return values.size === 1 && [...values][0];
  };
  const words = [
    isOverlay ? programs.length <= 3 && `${runs.length} runs` : runs[0].log.program && runs[0].name,
    ...["started", "gpu", "api", "resolution"].map(shared),
  ];
  document.title = `${title} – Frameglass report`;
  byId("title").textContent = title;
  byId("subtitle").append(...words.flatMap((word) => (word ? [make("bdi", {}, word)] : [])));
}

function fillSummary() {
  const ids = HEADLINES.map(statisticId),
    [first] = runs,
    summary = byId("summary");
  const hasValue = (/** @type {number} */ id) => runs.some((run) => typeof run.log.whole.values[id] === "number");

  if (ids.some(hasValue) && isOverlay) {
    summary.append(
      make(
        "section",
        {},
        table(
          "numbers headline",
          ["", ...ids.map((id) => data.statistics[id].label)],
          runs.map((run) => [runLabel(run), ...ids.map((id) => comparedFigure(run, first, id))]),
        ),
        make(
          "p",
          "quiet small",
          "Changes are from the first run. Equal runs differ too; ",
          make("code", {}, "frameglass compare"),
          " says whether a difference is real.",
        ),
      ),
    );
  } else if (ids.some(hasValue)) {
    summary.append(
      make(
        "dl",
        "tiles",
        ...ids.map((id) =>
          make(
            "div",
            { title: data.statistics[id].help },
            make("dt", {}, data.statistics[id].label),
            make("dd", {}, figure(first.log.whole, id)),
          ),
        ),
      ),
    );
  }
  const notes = runs.flatMap((run) =>
    run.log.notes.map((note) => make("li", {}, isOverlay && runLabel(run), isOverlay && ": ", note)),
  );
  if (notes.length) summary.append(make("ul", { className: "notes", ariaLabel: "Notes" }, ...notes));
}

/** @param {Run[]} shown */
function fillFigures(shown) {
  const known = [],
    missing = new Map();
  for (const [id, { label }] of data.statistics.entries()) {
    const values = shown.map((run) => run.log.whole.values[id]);
    if (values.some((value) => typeof value === "number")) known.push(id);
    for (const reason of new Set(values))
      if (typeof reason === "string") missing.set(reason, [...(missing.get(reason) ?? []), label]);
  }
  const rows = known.map((id) => {
    const { label, help } = data.statistics[id];
    return [
      make("span", {}, label, make("span", "help", help)),
      ...shown.map((run) => comparedFigure(run, shown[0], id)),
    ];
  });
  fillSection(
    "figures",
    rows.length > 0 && table("numbers", runHeadings(shown), rows),
    missing.size > 0 &&
      make(
        "details",
        "small",
        make("summary", {}, "What is missing, and why"),
        ...[...missing].map(([reason, labels]) => make("p", "quiet", `${labels.join(", ")}: ${reason}.`)),
      ),
  );
}

/** @param {Run[]} shown */
function fillCauses(shown) {
  const able = shown.filter((run) => run.log.hasHitches);
  const total = (/** @type {number} */ cause, /** @type {0 | 1} */ field) =>
    able.reduce((sum, run) => sum + (run.log.whole.causes[cause][field] ?? 0), 0);
  const causes = [...data.causes.keys()].filter((cause) => total(cause, 0)).sort((a, b) => total(b, 1) - total(a, 1));
  const rows = causes.map((cause) => {
    if (isOverlay) {
      return [
        causeLabel(cause),
        ...able.map((run) => {
          const [count, lost] = run.log.whole.causes[cause];
          return make("span", {}, fixed(count), count > 0 && make("span", "change", `${fixed(lost)} ms lost`));
        }),
      ];
    }
    const [count, lost] = able[0].log.whole.causes[cause],
      bar = swatch("share", causeColour(cause));
    bar.style.width = `${(100 * total(cause, 1)) / (total(causes[0], 1) || 1)}%`;
    return [causeLabel(cause), fixed(count), amount(lost, { unit: "ms", decimals: 0 }), make("td", "wide", bar)];
  });
  fillSection(
    "causes",
    able.length > 0 &&
      (rows.length
        ? table("numbers", isOverlay ? runHeadings(able) : ["", "Hitches", "Time lost", ""], rows)
        : make("p", {}, "No hitches.")),
    make(
      "p",
      "quiet small",
      data.statistics[statisticId("hitches")].help,
      rows.length > 0 && able.some((run) => !run.log.hasCauses) && " Only Frameglass’s own logs say why.",
    ),
  );
}

/** A row that acts on a click, with a button in it for the keyboard. @param {HTMLElement} holder @param {(() => void)[]} actions */
function makeClickable(holder, actions) {
  holder.querySelectorAll("tbody tr").forEach((row, i) => row.addEventListener("click", actions[i]));
  return holder;
}

/** @param {Run[]} shown @param {Timeline} timeline */
function fillWorst(shown, timeline) {
  const worst = shown
    .flatMap((run) => {
      const lengths = run.hitches.frame.map((frame) => run.frames.values[frame]);
      const least = lengths.toSorted().at(-WORST_HITCHES) ?? 0;
      return [...lengths.keys()]
        .filter((hitch) => lengths[hitch] >= least)
        .map((hitch) => ({ run, hitch, ms: lengths[hitch] }));
    })
    .sort((a, b) => b.ms - a.ms)
    .slice(0, WORST_HITCHES);
  const hasCauses = shown.some((run) => run.log.hasCauses);
  const rows = worst.map(({ run, hitch, ms }) => {
    const { frame, cause, culprit } = run.hitches;
    return [
      make("button", { className: "link", title: "Zoom to it" }, milliseconds(ms)),
      clock(run.frames.ends[frame[hitch]], 2),
      ...(isOverlay ? [runLabel(run)] : []),
      ...(hasCauses
        ? [causeLabel(cause[hitch]), make("bdi", {}, culprit[hitch]), hitchSplit(run, hitch)]
        : [fixed(frame[hitch] + 1), milliseconds(run.hitches.usual[hitch])]),
    ];
  });
  const headings = [
    "Length",
    "At",
    ...(isOverlay ? ["Run"] : []),
    ...(hasCauses ? ["Cause", "Culprit", "The main thread"] : ["Frame", "Usually"]),
  ];
  fillSection(
    "worst",
    rows.length > 0 &&
      makeClickable(
        table("clickable", headings, rows),
        worst.map(
          ({ run, hitch }) =>
            () =>
              timeline.showFrame(run, run.hitches.frame[hitch]),
        ),
      ),
  );
}

/** @param {Run[]} shown @param {Timeline} timeline */
function fillSections(shown, timeline) {
  const ids = ["duration_s", ...HEADLINES].map(statisticId);
  const all = shown.flatMap((run) => run.log.sections.map((section) => ({ run, section })));
  // The same section of each run comes together.
  const listed = isOverlay ? [...Map.groupBy(all, ({ section }) => section.name).values()].flat() : all;
  const count = shown.reduce((sum, run) => sum + run.log.sectionCount, 0);
  const rows = listed.map(({ run, section }) => [
    make(
      "span",
      {},
      make("button", { className: "link", title: "Zoom to it" }, section.name ?? "Before any marker"),
      isOverlay && make("span", "help", runLabel(run)),
    ),
    clock(section.start - run.shift, 1),
    ...ids.map((id) => figure(section, id)),
  ]);
  fillSection(
    "sections",
    rows.length > 0 &&
      makeClickable(
        table("numbers clickable", ["", "From", ...ids.map((id) => data.statistics[id].label)], rows),
        listed.map(
          ({ run, section }) =>
            () =>
              timeline.showStretch(section.start - run.shift, section.end - run.shift),
        ),
      ),
    count > listed.length && make("p", "quiet small", `The first ${listed.length} of ${fixed(count)}.`),
  );
}

/** @param {Run[]} shown @param {Timeline} timeline */
function fillSensors(shown, timeline) {
  const listed = [...metrics.values()].filter(({ name }) => shown.some((run) => run.readings.has(name)));
  const rows = listed.map((metric) => [
    make(
      "span",
      {},
      make("button", { className: "link", title: `${metric.help} Click to plot it.` }, metric.label),
      " ",
      metric.name !== metric.label && make("code", "quiet", metric.name),
    ),
    ...shown.flatMap(
      /** @returns {Content[]} */ (run) => {
        const { mean, least, peak } = run.readings.get(metric.name) ?? {};
        return isOverlay
          ? [make("span", {}, amount(mean, metric), make("span", "change", `peak ${amount(peak, metric)}`))]
          : [mean, least, peak].map((value) => amount(value, metric));
      },
    ),
  ]);
  const list = makeClickable(
    table("numbers clickable", isOverlay ? runHeadings(shown) : ["", "Mean", "Least", "Peak"], rows),
    listed.map(
      ({ name }) =>
        () =>
          timeline.showMetric(name),
    ),
  );
  fillSection(
    "sensors",
    rows.length > 0 &&
      make(
        "details",
        { open: rows.length <= 12 },
        make("summary", {}, `Means and peaks of ${counted(rows.length, "metric")}`),
        list,
      ),
  );
}

/** @param {Run[]} shown */
function fillMachine(shown) {
  const facts = [
    { label: "Log", name: "path", values: shown.map(({ log }) => log.path) },
    { label: "Written by", name: "format", values: shown.map(({ log }) => log.format) },
    { label: "Program", name: "program", values: shown.map(({ log }) => log.program) },
    ...data.facts.map((fact, id) => ({ ...fact, values: shown.map(({ log }) => log.facts[id]) })),
  ];
  const rows = facts
    .filter(({ values }) => values.some(Boolean))
    .map(({ label, name, values }) => {
      // One that is not known is no difference, and every run has its own file and time.
      const differs = new Set(values.filter(Boolean)).size > 1 && name !== "path" && name !== "started";
      return [
        make("span", {}, label, differs && make("mark", {}, "differs")),
        ...values.map((value) => make("td", differs ? "differs" : "", value ?? "–")),
      ];
    });
  fillSection("machine", shown.length > 0 && table("facts", runHeadings(shown), rows));
}

/** Those that follow which runs are shown. @param {Timeline} timeline */
function fillTables(timeline) {
  const shown = shownRuns();
  fillCauses(shown);
  fillWorst(shown, timeline);
  fillSections(shown, timeline);
  fillFigures(shown);
  fillSensors(shown, timeline);
  fillMachine(shown);
}
