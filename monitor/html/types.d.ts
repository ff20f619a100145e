// What data.c writes, and what the scripts use of dygraphs. They share one scope, in the order of page.c.
// Times are in seconds.

type Block = [id: number, count: number, scale: number];
type Numbers = Float32Array | Float64Array;
type Content = Node | string | null | undefined | false;

interface Metric {
  name: string;
  label: string;
  unit: string;
  help: string;
  decimals: number;
}

/** Either a value for each `stride` frames, or values that hold from their `times` on. */
interface Reading {
  metric: Metric;
  mean: number | null;
  least: number | null;
  peak: number | null;
  values: Block;
  stride?: number;
  times?: Block;
}

interface Figures {
  name: string | null;
  start: number;
  end: number;
  /** As `statistics`; a string says why one is missing. */
  values: (number | string)[];
  causes: [hitches: number, lostMs: number | null][];
  isEstimate: boolean;
}

interface Hitches {
  blocks: [frame: Block, cause: Block, usualMs: Block, runningMs: Block, waitingMs: Block, blockedMs: Block];
  culprits: string[];
}

interface Log {
  path: string;
  format: string;
  program: string | null;
  isPerFrame: boolean;
  hasHitches: boolean;
  hasCauses: boolean;
  facts: (string | null)[];
  notes: string[];
  markers: { name: string; time: number }[];
  whole: Figures;
  /** The first of `sectionCount`. */
  sections: Figures[];
  sectionCount: number;
  lengths: Block;
  offsets: Block;
  bounds: Block | null;
  hitches: Hitches;
  readings: Reading[];
}

interface Data {
  statistics: (Metric & { better: number })[];
  causes: { label: string; colour: number }[];
  bounds: (string | null)[];
  facts: { name: string; label: string }[];
  logs: Log[];
}

/** The least, the mean and the most of what one column of pixels covers; null where there is nothing. */
type Spread = [number, number, number] | null;

interface Area {
  x: number;
  y: number;
  w: number;
  h: number;
}

interface Plotting {
  drawingContext: CanvasRenderingContext2D;
  plotArea: Area;
  color: string;
  points: { canvasx: number; y_top: number; y_bottom: number }[];
}

declare class Dygraph {
  static PLUGINS: unknown[];
  static Plugins: { Axes: unknown; Grid: unknown };
  static Plotters: { linePlotter(plotting: Plotting): void };
  constructor(element: HTMLElement, rows: unknown[], options: object);
  hidden_ctx_: CanvasRenderingContext2D;
  updateOptions(options: object, withoutDrawing?: boolean): void;
  resize(): void;
  destroy(): void;
  getArea(): Area;
  toDomXCoord(x: number): number;
  toDomYCoord(y: number): number;
  toDataXCoord(x: number): number;
}
