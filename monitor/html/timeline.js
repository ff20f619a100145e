// The plots over time: frame times with their hitches and markers, and the chosen metrics below them.

/** Shown at first: of each list, the first that a run has and that is ever above 0. */
const TELLING = [
  ["cpu_ms"],
  ["gpu_ms", "gpu_span_ms"],
  ["cpu_load_pct"],
  ["gpu_load_pct", "gpu_seen_load_pct"],
  ["gpu_temp_c", "cpu_temp_c"],
  ["gpu_power_w", "cpu_power_w"],
  ["gpu_power_throttled"],
  ["gpu_thermal_throttled"],
  ["cpu_throttled_ms_per_s"],
  ["game_ram_mib", "ram_used_mib"],
];

/** @param {Run} run @param {number} hitch */
function hitchSplit(run, hitch) {
  const parts = run.hitches.split.map((field) => field[hitch]);
  if (parts.some(Number.isNaN)) return null;
  const names = ["running", "waiting for a CPU", "asleep"];
  const bars = parts.map((ms, i) => {
    const bar = make("i", `part${i}`);
    bar.style.flexGrow = String(ms * 100);
    return bar;
  });
  const words = parts.map(
    (ms, i) => ms >= 0.05 && make("span", "label", make("i", `box part${i}`), `${fixed(ms, 1)} ms ${names[i]}`),
  );
  return make("div", "split", make("div", { className: "bar", ariaHidden: "true" }, ...bars), ...words);
}

/** @param {Run} run @param {number} frame */
function describeFrame(run, frame) {
  const ms = run.frames.values[frame],
    hitch = run.hitchAt(frame),
    bound = data.bounds[run.boundOf(frame)];
  const name = `${run.log.isPerFrame ? "Frame" : "Sample"} ${fixed(frame + 1)}`;
  const place = [name, ms > 0 && `${fixed(1000 / ms, 1)} FPS`, bound].filter(Boolean).join(" · ");
  const lines = make(
    "div",
    "entry",
    isOverlay && runLabel(run),
    make("p", {}, make("b", {}, milliseconds(ms)), " ", make("span", "quiet", place)),
  );
  if (hitch >= 0) {
    const { cause, culprit, usual } = run.hitches;
    lines.append(make("p", {}, causeLabel(cause[hitch]), culprit[hitch] && ": ", make("bdi", {}, culprit[hitch])));
    if (usual[hitch] >= 0) lines.append(make("p", "quiet", `Usually ${milliseconds(usual[hitch])}`));
    lines.append(hitchSplit(run, hitch) ?? "");
  }
  return lines;
}

/** A dot on every frame once they are far enough apart. @param {CanvasRenderingContext2D} context @param {Dygraph} graph @param {Run} run */
function drawFrameDots(context, graph, run) {
  const [first, end] = run.frames.placesIn(view.from, view.to),
    area = graph.getArea();
  if ((end - first) * 8 > area.w) return;
  context.fillStyle = resolved(run.colour);
  for (let frame = first; frame < end; frame++) {
    const x = graph.toDomXCoord(run.frames.middleOf(frame));
    if (x < area.x) continue;
    context.beginPath();
    context.arc(x, graph.toDomYCoord(run.frames.values[frame]), 2, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * Each hitch has its dot, unless one of the same cause is on that very spot.
 * @param {CanvasRenderingContext2D} context @param {Dygraph} graph @param {Run} run
 */
function drawHitches(context, graph, run) {
  const [first, end] = run.hitchesIn(view.from, view.to),
    area = graph.getArea(),
    drawn = new Set();
  const isCrowded = end - first > 2000,
    radius = isCrowded ? 2 : end - first > area.w / 4 ? 3 : 4.25;
  const spot = isCrowded ? 3 : 1;

  context.lineWidth = isOverlay ? 1.5 : 1;
  context.strokeStyle = resolved(isOverlay ? run.colour : "var(--dot-edge)");
  for (let hitch = first; hitch < end; hitch++) {
    const frame = run.hitches.frame[hitch],
      cause = run.hitches.cause[hitch];
    const x = area.x + area.w * Math.min(1, Math.max(0, view.shareOf(run.frames.middleOf(frame))));
    const y = graph.toDomYCoord(run.frames.values[frame]);
    const key = (Math.round(x / spot) * 2048 + Math.round(y / spot)) * 16 + cause;
    if (drawn.has(key)) continue;
    drawn.add(key);
    context.fillStyle = causeColour(cause);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    if (drawn.size < 2000) context.stroke();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Dygraph} graph @param {boolean} withNames */
function drawMarkers(context, graph, withNames) {
  const area = graph.getArea();
  const markers = shownRuns()
    .flatMap((run) => run.markersIn(view.from, view.to, (4 * view.span) / area.w))
    .sort((a, b) => a.time - b.time);
  let freeFrom = 0;

  context.font = "11px system-ui, sans-serif";
  context.setLineDash([3, 3]);
  context.lineWidth = 1;
  for (const { run, name, time } of markers) {
    const x = Math.floor(graph.toDomXCoord(time)) + 0.5;
    context.strokeStyle = context.fillStyle = resolved(isOverlay ? run.colour : "var(--quiet)");
    context.globalAlpha = 0.6;
    context.beginPath();
    context.moveTo(x, area.y);
    context.lineTo(x, area.y + area.h);
    context.stroke();
    context.globalAlpha = 1;
    if (!withNames || x < freeFrom) continue;
    const letters = [...name],
      words = letters.length > 28 ? `${letters.slice(0, 27).join("")}…` : name;
    const width = context.measureText(words).width;
    const left = x + 4 + width > area.x + area.w && x - 4 - width > freeFrom ? x - 4 - width : x + 4;
    context.fillText(words, left, area.y + 11);
    freeFrom = left + width + 4;
  }
  context.setLineDash([]);
}

class Timeline {
  /** By the metric's name. @type {Map<string, Plot>} */
  plots = new Map();
  /** What the keys step from. @type {{run: Run, frame: number} | undefined} */
  #picked;
  #isDue = false;
  #logScale = /** @type {HTMLInputElement} */ (byId("log-scale"));
  #menu = /** @type {HTMLSelectElement} */ (byId("add-metric"));
  #legend = make("div", "legend");

  constructor() {
    const hasFrames = runs.some((run) => run.frames.values.length);
    this.frames = hasFrames ? this.#addFrames() : undefined;
    byId("log-choice").hidden = !hasFrames;
    const isTelling = (/** @type {string} */ name) => runs.some((run) => run.readings.get(name)?.peak);
    for (const name of TELLING.map((names) => names.find(isTelling))) if (name) this.#addMetric(name);
    if (!hasFrames && !this.plots.size) for (const name of [...metrics.keys()].slice(0, 4)) this.#addMetric(name);
    this.#fillMenu();

    view.onChange = () => this.drawSoon();
    this.#logScale.onchange = () => this.drawSoon();
    this.#menu.onchange = () => this.showMetric(this.#menu.value);
    byId("zoom-in").onclick = () => this.#zoom(0.5);
    byId("zoom-out").onclick = () => this.#zoom(2);
    byId("zoom-all").onclick = () => view.show();
    addEventListener("scroll", () => document.activeElement?.matches(".plot:focus-visible") || this.#leave());
  }

  #addFrames() {
    const plot = this.#makePlot("tall", "Frame time", (run) => run.frames);
    plot.decorate = (context, graph) => {
      drawMarkers(context, graph, true);
      for (const run of shownRuns()) drawFrameDots(context, graph, run);
      for (const run of shownRuns()) drawHitches(context, graph, run);
    };
    const unit = runs.every((run) => run.log.isPerFrame) ? "ms" : "ms, sampled at intervals";
    byId("frames").append(
      make("div", "caption", make("h2", {}, "Frame time ", make("span", "quiet", unit)), this.#legend),
      plot.element,
    );
    return plot;
  }

  /** @param {string} name */
  #addMetric(name) {
    const metric = metrics.get(name);
    if (!metric || this.plots.has(name)) return;
    const plot = this.#makePlot("short", metric.label, (run) => run.track(name), metric);
    const stride = Math.max(...runs.map((run) => run.readings.get(name)?.stride ?? 1));
    const words = [unitName(metric.unit), stride > 1 && `the highest of each ${stride} frames`]
      .filter(Boolean)
      .join(", ");
    const close = make("button", { className: "close", ariaLabel: `Remove ${metric.label}` }, "×");
    const heading = make("h3", { title: `${name}: ${metric.help}` }, `${metric.label} `, make("span", "quiet", words));
    const panel = make("div", "panel", make("div", "caption", heading, close), plot.element);

    plot.decorate = (context, graph) => drawMarkers(context, graph, !this.frames);
    close.onclick = () => {
      plot.graph?.destroy();
      panel.remove();
      this.plots.delete(name);
      this.#fillMenu();
      this.#menu.focus({ preventScroll: true });
    };
    this.plots.set(name, plot);
    byId("metrics").append(panel);
  }

  /** @param {string} name */
  showMetric(name) {
    this.#addMetric(name);
    this.#fillMenu();
    this.draw();
    this.plots.get(name)?.element.scrollIntoView({ block: "nearest" });
  }

  #fillMenu() {
    const left = [...metrics.values()].filter(({ name }) => !this.plots.has(name));
    const options = left.map(({ name, label }) => new Option(label === name ? name : `${label} (${name})`, name));
    this.#menu.replaceChildren(new Option("Add a metric…", ""), ...options);
    this.#menu.hidden = !left.length;
  }

  /** @param {string} kind @param {string} label @param {(run: Run) => Track | undefined} trackOf @param {Metric} [metric] */
  #makePlot(kind, label, trackOf, metric) {
    const plot = new Plot(kind, `${label} over time`, timeTicks);
    const describe = (/** @type {Run} */ run, /** @type {number} */ place) =>
      metric
        ? make(
            "div",
            "entry",
            isOverlay && runLabel(run),
            make("p", {}, make("b", {}, amount(trackOf(run)?.values[place], metric)), ` ${label}`),
          )
        : describeFrame(run, place);

    followPointers(
      plot,
      ({ clientX, clientY }) => {
        const time = view.timeAt(plot.shareAt(clientX)),
          reach = view.span / plot.columns / 2;
        const near = metric ? undefined : this.#hitchNear(clientX, clientY);
        if (near)
          return this.#tell(near.run.frames.middleOf(near.frame), clientX, clientY, [
            describeFrame(near.run, near.frame),
          ]);
        this.#tell(
          time,
          clientX,
          clientY,
          shownRuns().map((run) => {
            const place = trackOf(run)?.peakIn(time - reach, time + reach) ?? -1;
            return place >= 0 && describe(run, place);
          }),
        );
      },
      () => this.#leave(),
    );

    const step = (/** @type {number} */ by, /** @type {boolean} */ toHitch) => {
      const picked = this.#step(by, toHitch);
      if (!picked) return;
      const time = picked.run.frames.middleOf(picked.frame);
      const values = metric ? shownRuns().map((run) => describe(run, trackOf(run)?.peakIn(time, time) ?? -1)) : [];
      this.#pick(plot, picked, values);
    };
    followKeys(plot, {
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      0: () => view.show(),
      arrowleft: () => view.pan(-0.2),
      arrowright: () => view.pan(0.2),
      home: () => view.pan(view.shareOf(view.start)),
      end: () => view.pan(view.shareOf(view.end) - 1),
      ",": () => step(-1, false),
      ".": () => step(1, false),
      p: () => step(-1, true),
      n: () => step(1, true),
      escape: () => this.#leave(),
    });
    return plot;
  }

  get #allPlots() {
    return this.frames ? [this.frames, ...this.plots.values()] : [...this.plots.values()];
  }

  /** The picked frame, if it is to be seen. */
  get #pickedInView() {
    const picked = this.#picked,
      share = picked?.run.shown ? view.shareOf(picked.run.frames.middleOf(picked.frame)) : NaN;
    return picked && share >= 0 && share <= 1 ? { ...picked, share } : undefined;
  }

  /** @param {number} factor */
  #zoom(factor) {
    view.zoom(factor, this.#pickedInView?.share);
  }

  /** The hitch whose dot is nearest, within a fingertip. @param {number} clientX @param {number} clientY */
  #hitchNear(clientX, clientY) {
    const graph = this.frames?.graph,
      box = this.frames?.canvas.getBoundingClientRect();
    if (!graph || !box) return;
    const x = clientX - box.left,
      y = clientY - box.top;
    let nearest,
      reach = 12;
    for (const run of shownRuns()) {
      const [first, end] = run.hitchesIn(graph.toDataXCoord(x - reach), graph.toDataXCoord(x + reach));
      for (const frame of run.hitches.frame.subarray(first, end)) {
        const distance = Math.hypot(
          graph.toDomXCoord(run.frames.middleOf(frame)) - x,
          graph.toDomYCoord(run.frames.values[frame]) - y,
        );
        if (distance < reach) [nearest, reach] = [{ run, frame }, distance];
      }
    }
    return nearest;
  }

  /** The next frame of the picked run, or the next hitch of any. @param {number} by @param {boolean} toHitch */
  #step(by, toHitch) {
    const now = this.#pickedInView;
    const time = now ? now.run.frames.middleOf(now.frame) : by > 0 ? view.from : view.to;
    const choices = (now && !toHitch ? [now.run] : shownRuns()).map((run) => {
      const here = firstAbove(run.frames.ends, time),
        count = run.frames.ends.length;
      const frame = run === now?.run ? now.frame + by : Math.min(here, count - 1);
      const hitch = by > 0 ? firstAbove(run.hitches.frame, frame - 1) : firstAbove(run.hitches.frame, frame) - 1;
      const found = toHitch ? run.hitches.frame[hitch] : frame;
      return { run, frame: found, ahead: by * (run.frames.middleOf(found) - time) };
    });
    return choices
      .filter(({ run, ahead }) => (now && run !== now.run ? ahead > 0 : !Number.isNaN(ahead)))
      .sort((a, b) => a.ahead - b.ahead)[0];
  }

  /** @param {Plot} plot @param {{run: Run, frame: number}} picked @param {Content[]} more */
  #pick(plot, { run, frame }, more = []) {
    const time = run.frames.middleOf(frame);
    this.#picked = { run, frame };
    if (!this.#pickedInView) view.pan(view.shareOf(time) - 0.5);
    if (this.#isDue) this.draw();
    const box = plot.canvas.getBoundingClientRect();
    this.#tell(time, box.left + Plot.LEFT + view.shareOf(time) * plot.columns, box.top + 8, [
      ...more,
      describeFrame(run, frame),
    ]);
  }

  /** Zooms to a frame and its neighbours, and tells of it. @param {Run} run @param {number} frame */
  showFrame(run, frame) {
    const { frames } = run,
      time = frames.middleOf(frame),
      last = frames.ends.length - 1;
    const around = frames.ends[Math.min(frame + 20, last)] - frames.startOf(Math.max(frame - 20, 0));
    const reach = Math.max(around / 2, frames.values[frame] / 500);
    this.showStretch(time - reach, time + reach);
    requestAnimationFrame(() => this.frames && this.#pick(this.frames, { run, frame }));
  }

  /** @param {number} from @param {number} to */
  showStretch(from, to) {
    view.show(from, to);
    byId("timeline").scrollIntoView();
    this.#allPlots[0]?.element.focus({ preventScroll: true });
  }

  /** @param {number} time @param {number} x @param {number} y @param {Content[]} lines */
  #tell(time, x, y, lines) {
    const reach = (3 * view.span) / this.#allPlots[0].columns;
    const markers = shownRuns().flatMap((run) => run.markersIn(time - reach, time + reach));
    showTip(x, y, [
      make("p", "quiet", clock(time, 3)),
      ...markers.slice(0, 4).map(({ name }) => make("p", {}, "Marker: ", make("bdi", {}, name))),
      ...(lines.some(Boolean) ? lines : [make("p", "quiet", "Nothing was logged here")]),
    ]);
    for (const plot of this.#allPlots) plot.mark(view.shareOf(time));
  }

  #leave() {
    hideTip();
    for (const plot of this.#allPlots) plot.mark();
  }

  drawSoon() {
    if (!this.#isDue) requestAnimationFrame(() => this.#isDue && this.draw());
    this.#isDue = true;
  }

  draw() {
    const { from, to } = view;
    this.#isDue = false;
    this.#leave();
    this.frames?.draw(from, to, (run, left, right) => run.frames.spreadIn(left, right), {
      isLog: this.#logScale.checked,
      headroom: 0.12,
    });
    for (const [name, plot] of this.plots) {
      const fromZero = metrics.get(name)?.unit !== "C";
      plot.draw(from, to, (run, left, right) => run.track(name)?.spreadIn(left, right) ?? null, {
        fromZero,
        headroom: 0.15,
      });
    }
    this.#describeView();
  }

  #describeView() {
    const counts = data.causes.map(() => 0),
      shown = shownRuns();
    for (const run of shown) {
      const [first, end] = run.hitchesIn(view.from, view.to);
      for (let hitch = first; hitch < end; hitch++) counts[run.hitches.cause[hitch]]++;
    }
    const causes = [...counts.keys()].filter((cause) => shown.some((run) => run.log.whole.causes[cause][0]));
    this.#legend.replaceChildren(
      ...causes.map((cause) =>
        make(
          "span",
          counts[cause] ? "" : "absent",
          causeLabel(cause),
          " ",
          make("span", "quiet", fixed(counts[cause])),
        ),
      ),
    );

    const decimals = Math.max(0, Math.min(4, Math.ceil(1.5 - Math.log10(view.span))));
    const words = [`${clock(view.from, decimals, view.to < 120)} to ${clock(view.to, decimals, view.to < 120)}`];
    if (shown.length === 1 && shown[0].log.isPerFrame) {
      const [first, end] = shown[0].frames.placesIn(view.from - 1e-9, view.to),
        spread = shown[0].frames.spreadOf(first, end);
      words.push(counted(end - first, "frame"));
      if (spread) words.push(`${fixed(1000 / spread[1], 1)} FPS`, `slowest ${milliseconds(spread[2])}`);
    }
    byId("range").textContent = words.join(" · ");
  }
}
