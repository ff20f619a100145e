// The runs, unpacked as they are needed.

/** @type {Data} */
const data = JSON.parse(document.getElementById("report")?.textContent ?? "");

/** For light and dark. */
const RUN_COLOURS = [
  ["#2563d9", "#6aa5ff"],
  ["#d9620b", "#ffa552"],
  ["#0b8f6a", "#45d6a5"],
  ["#a040c9", "#d596f7"],
  ["#c42b57", "#ff85a5"],
  ["#8a7a00", "#dccf55"],
  ["#08869e", "#56d3ea"],
  ["#5c6675", "#b3bccc"],
];

class Run {
  shown = true;
  /** @type {Map<string, Track>} */
  #tracks = new Map();
  /** @type {Uint8Array | undefined} */
  #bounds;

  /** @param {Log} log @param {number} place */
  constructor(log, place) {
    this.log = log;
    this.name = Run.#nameOf(log, place);
    this.colour = `light-dark(${RUN_COLOURS[place % RUN_COLOURS.length].join()})`;
    /** Runs that are overlaid begin together; one alone keeps its log's times. */
    this.shift = data.logs.length > 1 ? log.whole.start : 0;
    this.start = log.whole.start - this.shift;
    this.readings = new Map(log.readings.map((reading) => [reading.metric.name, reading]));
    this.markerTimes = log.markers.map(({ time }) => time - this.shift);

    const lengths = unpack(log.lengths, Float32Array),
      ends = unpack(log.offsets, Float64Array);
    let sum = 0,
      end = this.start;
    for (let i = 0; i < ends.length; i++) {
      sum += Math.round(lengths[i] * 1000);
      ends[i] = end = Math.max(end, ends[i] + sum / 1e6 - this.shift);
    }
    this.end = Math.max(end, log.whole.end - this.shift);
    this.frames = new Track(lengths, ends, this.start, log.isPerFrame ? lengths : undefined);

    const [frame, cause, usual, ...split] = log.hitches.blocks.map((block) => unpack(block, Float64Array));
    this.hitches = { frame, cause, usual, split, culprit: log.hitches.culprits };
  }

  /** The shortest end of its path that no other has. @param {Log} log @param {number} place */
  static #nameOf(log, place) {
    const tail = (/** @type {Log} */ { path }, /** @type {number} */ parts) => path.split("/").slice(-parts).join("/");
    for (let parts = 1; parts <= log.path.split("/").length; parts++)
      if (data.logs.every((other) => other === log || tail(other, parts) !== tail(log, parts))) return tail(log, parts);
    return `${tail(log, 1)} (${place + 1})`;
  }

  /** @param {string} name */
  track(name) {
    const reading = this.readings.get(name);
    if (reading && !this.#tracks.has(name)) this.#tracks.set(name, this.#unpackTrack(reading));
    return this.#tracks.get(name);
  }

  /** @param {Reading} reading */
  #unpackTrack({ values, times, stride = 1 }) {
    const numbers = unpack(values, Float64Array),
      frames = this.frames;
    if (times) {
      const starts = unpack(times, Float64Array).map((time) => time - this.shift);
      return new Track(
        numbers,
        starts.map((_, i) => starts[i + 1] ?? this.end),
        starts[0],
      );
    }
    if (stride === 1) return new Track(numbers, frames.ends, this.start, frames.lengths);
    const ends = numbers.map((_, i) => frames.ends[Math.min((i + 1) * stride, frames.ends.length) - 1]);
    return new Track(numbers, ends, this.start);
  }

  /** The number of the frame's bound; 0 is unknown. @param {number} frame */
  boundOf(frame) {
    return this.log.bounds ? (this.#bounds ??= unpack(this.log.bounds, Uint8Array))[frame] : 0;
  }

  /** Those in a stretch, but for any within `apart` of the one before. @param {number} from @param {number} to */
  markersIn(from, to, apart = 0) {
    const times = this.markerTimes,
      found = [];
    for (
      let i = firstAbove(times, from - 1e-9);
      times[i] <= to;
      i = apart ? firstAbove(times, times[i] + apart) : i + 1
    )
      found.push({ run: this, name: this.log.markers[i].name, time: times[i] });
    return found;
  }

  /** The frame's place among the hitches, or -1. @param {number} frame */
  hitchAt(frame) {
    const place = firstAbove(this.hitches.frame, frame) - 1;
    return this.hitches.frame[place] === frame ? place : -1;
  }

  /** The first place among the hitches, and the one past the last. @param {number} from @param {number} to */
  hitchesIn(from, to) {
    return this.frames.placesIn(from, to).map((frame) => firstAbove(this.hitches.frame, frame - 1));
  }
}

const runs = data.logs.map((log, place) => new Run(log, place));
const isOverlay = runs.length > 1;
const shownRuns = () => runs.filter((run) => run.shown);

/** Those of any run, by name. */
const metrics = new Map(data.logs.flatMap((log) => log.readings.map(({ metric }) => [metric.name, metric])));
