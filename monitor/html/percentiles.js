// Frame time by percentile, on an axis of nines: 90, 99, 99.9 and so on are equally far apart.

/**
 * Gives the time of the frame of each rank, from 1. Times are whole microseconds, so counting sorts nearly all.
 * @param {Numbers} lengths
 */
function ranksOf(lengths) {
  const upTo = new Uint32Array(1 << 18),
    long = [];
  for (let i = 0; i < lengths.length; i++) {
    const us = Math.round(lengths[i] * 1000);
    if (us < upTo.length) upTo[us]++;
    else long.push(lengths[i]);
  }
  for (let us = 1; us < upTo.length; us++) upTo[us] += upTo[us - 1];
  const sorted = Float32Array.from(long).sort(),
    short = lengths.length - long.length;
  return (/** @type {number} */ rank) => (rank > short ? sorted[rank - short - 1] : firstAbove(upTo, rank - 1) / 1000);
}

class Percentiles {
  #ranks = new Map(runs.filter((run) => run.log.isPerFrame).map((run) => [run, ranksOf(run.frames.values)]));
  /** A little past the slowest frame of the longest run. */
  #most = Math.log10(Math.max(10, ...[...this.#ranks.keys()].map((run) => run.frames.values.length))) + 0.2;
  #plot = new Plot("medium", "Frame time by percentile", (_, to, pixels) => {
    const nines = Array.from({ length: Math.floor(to) + 1 }, (_, n) => n),
      perNine = pixels / to;
    const values = perNine > 110 ? [...nines, Math.log10(2)] : nines.filter((n) => perNine > 52 || n % 2 === 0);
    return values.map((v) => ({ v, label: Percentiles.#name(v, Math.max(0, Math.floor(v) - 2)) }));
  });

  constructor() {
    const plot = this.#plot,
      left = runs.filter((run) => !this.#ranks.has(run));
    byId("percentiles").hidden = !this.#ranks.size;
    byId("percentiles").append(
      plot.element,
      make(
        "p",
        "quiet small",
        "In ms: the time that this share of frames stays within. Each step is ten times further into the tail.",
        left.length > 0 && " Logs without every frame are left out.",
      ),
    );

    let nines = 0;
    const leave = () => (hideTip(), plot.mark());
    const tell = (/** @type {number} */ to) => {
      const box = plot.canvas.getBoundingClientRect();
      nines = Math.max(0, Math.min(to, this.#most));
      plot.mark(nines / this.#most);
      showTip(box.left + Plot.LEFT + (nines / this.#most) * plot.columns, box.top, [
        make("p", "quiet", Percentiles.#name(nines, Math.floor(nines))),
        ...shownRuns()
          .filter((run) => this.#ranks.has(run))
          .map((run) =>
            make(
              "div",
              "entry",
              isOverlay && runLabel(run),
              make("p", {}, make("b", {}, milliseconds(this.timeAt(run, nines)))),
            ),
          ),
      ]);
    };
    plot.element.onpointermove = plot.element.onpointerdown = (event) => tell(plot.shareAt(event.clientX) * this.#most);
    plot.element.onpointerleave = plot.element.onblur = leave;
    const step = (/** @type {number} */ by) => tell(Math.round(nines * 4 + by) / 4);
    followKeys(plot, { arrowleft: () => step(-1), arrowright: () => step(1), escape: leave });
  }

  /** @param {number} nines @param {number} decimals */
  static #name(nines, decimals) {
    return `${fixed(100 - 100 * 10 ** -nines, decimals)}%`;
  }

  /** The nearest rank, as in the figures. @param {Run} run @param {number} nines */
  timeAt(run, nines) {
    const count = run.frames.values.length;
    return this.#ranks.get(run)?.(Math.max(1, count - Math.floor(count * 10 ** -nines + 1e-7))) ?? NaN;
  }

  draw() {
    if (!this.#ranks.size) return;
    this.#plot.draw(
      0,
      this.#most,
      (run, from, to) => {
        if (!this.#ranks.has(run) || from > Math.log10(run.frames.values.length) + 0.2) return null;
        const ms = this.timeAt(run, to);
        return [ms, ms, ms];
      },
      { isLine: true },
    );
  }
}
