// The stretch of time that every plot shows, and how a mouse, fingers and keys change it.

class View {
  /** Seconds. */
  static SHORTEST = 0.001;
  start = Math.min(...runs.map((run) => run.start));
  end = Math.max(this.start + View.SHORTEST, ...runs.map((run) => run.end));
  from = this.start;
  to = this.end;
  onChange = () => {};

  get span() {
    return this.to - this.from;
  }

  /** @param {number} share */
  timeAt(share) {
    return this.from + share * this.span;
  }

  /** @param {number} time */
  shareOf(time) {
    return (time - this.from) / this.span;
  }

  show(from = this.start, to = this.end) {
    const span = Math.min(Math.max(to - from, View.SHORTEST), this.end - this.start);
    this.from = Math.max(this.start, Math.min((from + to - span) / 2, this.end - span));
    this.to = this.from + span;
    this.onChange();
  }

  /** @param {number} factor above 1 is out @param {number} share the point that stays */
  zoom(factor, share = 0.5) {
    const time = this.timeAt(share),
      span = Math.max(this.span * factor, View.SHORTEST);
    this.show(time - share * span, time + (1 - share) * span);
  }

  /** @param {number} share */
  pan(share) {
    this.show(this.timeAt(share), this.timeAt(1 + share));
  }
}

const view = new View();

/**
 * A mouse drags out a stretch, or pans with Shift. One finger pans, two zoom, and a tap points.
 * @param {Plot} plot @param {(event: PointerEvent) => void} point @param {() => void} leave
 */
function followPointers(plot, point, leave) {
  /** Where each one that is down was last. @type {Map<number, number>} */
  const down = new Map();
  const element = plot.element;
  let anchor = 0,
    isSelecting = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, (anchor = plot.shareAt(event.clientX)));
    isSelecting = event.pointerType === "mouse" && !event.shiftKey;
    point(event);
  });
  element.addEventListener("pointermove", (event) => {
    const before = down.get(event.pointerId),
      share = plot.shareAt(event.clientX);
    if (before === undefined) return point(event);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    down.set(event.pointerId, share);
    leave();
    if (isSelecting) plot.mark(anchor, share);
    else if (other === undefined) view.pan(before - share);
    else if (before !== other && share !== other) view.zoom(Math.abs((before - other) / (share - other)), other);
  });
  element.addEventListener("pointerup", (event) => {
    const share = plot.shareAt(event.clientX);
    if (down.delete(event.pointerId) && isSelecting && Math.abs(share - anchor) * plot.columns > 4)
      view.show(view.timeAt(Math.min(anchor, share)), view.timeAt(Math.max(anchor, share)));
  });
  element.addEventListener("pointercancel", (event) => {
    down.delete(event.pointerId);
    leave();
  });
  element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && leave());
  element.addEventListener("blur", leave);
  element.addEventListener("dblclick", () => view.show());
  // A plain wheel still scrolls the page. A touchpad's pinch comes as a wheel with Ctrl.
  element.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey)
        view.zoom(Math.exp(Math.max(-0.5, Math.min(event.deltaY / 100, 0.5))), plot.shareAt(event.clientX));
      else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
        view.pan((event.deltaX || event.deltaY) / plot.columns);
      else return;
      event.preventDefault();
    },
    { passive: false },
  );
}

/** @param {Plot} plot @param {Record<string, () => void>} actions by the key's name in lower case */
function followKeys(plot, actions) {
  plot.element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
