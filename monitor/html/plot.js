// One plot. Dygraphs is given a row for each column of pixels, so its work does not grow with the frames.

Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];

/** The multiples of a round step, `count` or fewer. @param {number} from @param {number} to @param {number} count */
function roundTicks(
  from,
  to,
  count,
  steps = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10((to - from) / count))),
) {
  const step = steps.find((one) => (to - from) / one <= count) ?? (to - from) / count;
  const first = Math.ceil(from / step - 1e-9),
    length = Math.floor(to / step + 1e-9) - first + 1;
  const decimals = Math.min(9, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  return { values: Array.from({ length }, (_, i) => (first + i) * step + 0), decimals };
}

/** @param {number} from @param {number} to @param {number} pixels */
function timeTicks(from, to, pixels) {
  const count = Math.max(2, pixels / 90),
    least = (to - from) / count;
  const steps =
    least > 10 && least < 86400 ? [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400] : undefined;
  const { values, decimals } = roundTicks(from, to, count, steps);
  return values.map((v) => ({ v, label: clock(v, decimals, to < 120) }));
}

const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {number} from @param {number} to @param {number} pixels @param {boolean} isLog */
function valueTicks(from, to, pixels, isLog) {
  let { values, decimals } = roundTicks(from, to, Math.max(2.5, pixels / 34));
  if (isLog && to / from > 8) {
    const factors = pixels / Math.log10(to / from) > 70 ? [1, 2, 5] : [1];
    values = [];
    for (let power = Math.floor(Math.log10(from)); 10 ** power <= to; power++)
      values.push(...factors.map((factor) => factor * 10 ** power).filter((v) => v >= from && v <= to));
    return values.map((v) => ({ v, label: compactFormat.format(v) }));
  }
  return values.map((v) => ({ v, label: to >= 1e5 ? compactFormat.format(v) : fixed(v, decimals) }));
}

/** A bar from the least to the most of each column, on whole pixels, so that a lone spike is not smoothed away. */
function drawSpreads(/** @type {Plotting} */ { drawingContext: context, plotArea: area, points, color }) {
  context.save();
  context.fillStyle = color;
  context.globalAlpha = shownRuns().length > 1 ? 0.45 : 0.55;
  for (const { canvasx, y_top, y_bottom } of points) {
    const height = area.h * Math.abs(y_top - y_bottom);
    if (height > 0) context.fillRect(Math.floor(canvasx), area.y + area.h * Math.min(y_top, y_bottom), 1, height);
  }
  context.restore();
}

class Plot {
  static LEFT = 46;
  static RIGHT = 8;
  /** @type {Dygraph | undefined} */
  graph;
  /** Draws over the lines. @type {(context: CanvasRenderingContext2D, graph: Dygraph) => void} */
  decorate = () => {};

  /** @param {string} kind @param {string} label @param {typeof timeTicks} ticker */
  constructor(kind, label, ticker) {
    this.ticker = ticker;
    this.canvas = make("div", "canvas");
    this.cursor = make("div", { className: "cursor", hidden: true });
    this.element = make("div", { className: `plot ${kind}`, tabIndex: 0, role: "application", ariaLabel: label });
    this.element.append(this.canvas, this.cursor);
  }

  get columns() {
    return Math.max(1, this.canvas.clientWidth - Plot.LEFT - Plot.RIGHT);
  }

  /** Where a point of the window is along the axis, from 0 to 1. @param {number} clientX */
  shareAt(clientX) {
    return Math.min(1, Math.max(0, (clientX - this.canvas.getBoundingClientRect().left - Plot.LEFT) / this.columns));
  }

  /** Marks a stretch of the axis, or a point, or nothing. @param {number} [from] @param {number} [to] */
  mark(from = NaN, to = from) {
    this.cursor.hidden = !(from >= 0 && from <= 1);
    this.cursor.style.left = `${Plot.LEFT + Math.min(from, to) * this.columns}px`;
    this.cursor.style.width = `${Math.abs(to - from) * this.columns}px`;
  }

  /**
   * @param {number} from @param {number} to
   * @param {(run: Run, from: number, to: number) => Spread} spreadIn
   * @param {{isLog?: boolean, fromZero?: boolean, headroom?: number, isLine?: boolean}} scale
   */
  draw(from, to, spreadIn, { isLog = false, fromZero = true, headroom = 0.08, isLine = false }) {
    const columns = this.columns,
      width = (to - from) / columns,
      rows = [];
    let least = Infinity,
      most = -Infinity;

    for (let column = 0; column < columns; column++) {
      const left = from + column * width;
      const spreads = runs.map((run) => (run.shown ? spreadIn(run, left, left + width) : null));
      for (const spread of spreads) {
        if (!spread) continue;
        if (isLog) spread.forEach((value, i) => (spread[i] = Math.max(value, 0.001)));
        least = Math.min(least, spread[0]);
        most = Math.max(most, spread[2]);
      }
      rows.push([left + width / 2, ...spreads.map((spread) => spread ?? [NaN, NaN, NaN])]);
    }
    if (least > most) least = most = 1;
    const bottom = isLog ? least / 1.25 : fromZero ? Math.min(0, least) : least - Math.max(1, (most - least) / 8);
    const top = isLog ? most * Math.max(1.25, (most / least) ** headroom) : most + ((most - bottom) * headroom || 1);
    const options = {
      dateWindow: [from, to],
      valueRange: [bottom, top],
      logscale: isLog,
      colors: runs.map((run) => resolved(run.colour)),
      gridLineColor: resolved("var(--grid)"),
      axisLineColor: resolved("var(--rule)"),
      plotter: isLine ? [Dygraph.Plotters.linePlotter] : [drawSpreads, Dygraph.Plotters.linePlotter],
      strokeWidth: isLine ? 2 : 1.25,
      axes: {
        x: { logscale: false, axisLabelWidth: 76, ticker: () => this.ticker(from, to, columns) },
        y: {
          axisLabelWidth: Plot.LEFT - 10,
          ticker: () => valueTicks(bottom, top, this.canvas.clientHeight - 21, isLog),
        },
      },
    };
    if (this.graph) {
      this.graph.updateOptions({ pixelRatio: isOnPaper() ? 3 : null }, true);
      this.graph.resize();
      this.graph.updateOptions({ file: rows, ...options });
    } else {
      this.graph = new Dygraph(this.canvas, rows, {
        labels: ["x", ...runs.map((_, place) => `run ${place}`)],
        customBars: true,
        interactionModel: {},
        highlightCircleSize: 0,
        axisLabelFontSize: 11,
        axisTickSize: 5,
        rightGap: Plot.RIGHT,
        gridLineWidth: 1,
        axisLineWidth: 1,
        drawCallback: (/** @type {Dygraph} */ graph) => {
          graph.hidden_ctx_.save();
          this.decorate(graph.hidden_ctx_, graph);
          graph.hidden_ctx_.restore();
        },
        ...options,
      });
    }
  }
}
