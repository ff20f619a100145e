// Numbers over time, and the extremes of any stretch of them in logarithmic time.

/**
 * Fills `values` from a block; pack.h has the format.
 * @template {Numbers | Uint8Array} T @param {Block} block @param {new (count: number) => T} Kind
 */
function unpack([id, count, scale], Kind) {
  const text = document.getElementById(`block${id}`)?.textContent ?? "";
  const values = new Kind(count);
  let filled = 0,
    steps = 0,
    value = 0,
    isCount = false;

  for (let at = 0; at < text.length;) {
    let number = 0,
      digit = 32;
    for (let weight = 1; digit >= 32; weight *= 32) {
      digit = text.charCodeAt(at++) - 63;
      number += (digit & 31) * weight;
    }
    if (isCount) {
      values.fill(value, filled, (filled += number));
      isCount = false;
    } else if (number === 1) {
      isCount = true;
    } else {
      if (number) steps += number & 1 ? (1 - number) / 2 : number / 2 - 1;
      values[filled++] = value = number ? steps / scale : NaN;
    }
  }
  return values;
}

/**
 * The place of the first of the sorted values that is above `limit`, or their count.
 * @param {ArrayLike<number>} sorted @param {number} limit
 */
function firstAbove(sorted, limit) {
  let low = 0,
    high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Values, each of which holds up to its end. NaN is missing. */
class Track {
  static FAN = 16;

  /**
   * @param {Numbers} values @param {Float64Array} ends @param {number} start
   * @param {Numbers} [lengths] how long each holds, in ms; without them, from the end of the one before
   */
  constructor(values, ends, start, lengths) {
    this.values = values;
    this.ends = ends;
    this.start = start;
    this.lengths = lengths;
    /** A pyramid: each level has the least, most, sum and count of each FAN of the one below. @type {Float64Array[]} */
    this.levels = [];
    for (let below = values.length; below > Track.FAN; below = Math.ceil(below / Track.FAN)) {
      const level = new Float64Array(4 * Math.ceil(below / Track.FAN));
      for (let first = 0, at = 0; first < below; first += Track.FAN, at += 4) {
        level[at] = Infinity;
        level[at + 1] = -Infinity;
        this.#add(level, at, this.levels.length, first, Math.min(first + Track.FAN, below));
      }
      this.levels.push(level);
    }
  }

  /** @param {Float64Array} into @param {number} at @param {number} depth @param {number} first @param {number} end */
  #add(into, at, depth, first, end) {
    let least = into[at],
      most = into[at + 1],
      sum = 0,
      count = 0;
    if (depth) {
      const level = this.levels[depth - 1];
      for (let i = 4 * first; i < 4 * end; i += 4) {
        if (level[i] < least) least = level[i];
        if (level[i + 1] > most) most = level[i + 1];
        sum += level[i + 2];
        count += level[i + 3];
      }
    } else {
      for (let i = first; i < end; i++) {
        const value = this.values[i];
        if (Number.isNaN(value)) continue;
        if (value < least) least = value;
        if (value > most) most = value;
        sum += value;
        count++;
      }
    }
    into[at] = least;
    into[at + 1] = most;
    into[at + 2] += sum;
    into[at + 3] += count;
  }

  static #tally = new Float64Array(4);

  /** Of the values from `first` up to `end`. @param {number} first @param {number} end @returns {Spread} */
  spreadOf(first, end) {
    const tally = Track.#tally.fill(0);
    tally[0] = Infinity;
    tally[1] = -Infinity;
    for (let depth = 0; first < end; depth++) {
      const up = Math.ceil(first / Track.FAN),
        down = Math.floor(end / Track.FAN);
      if (up >= down || depth === this.levels.length) {
        this.#add(tally, 0, depth, first, end);
        break;
      }
      this.#add(tally, 0, depth, first, up * Track.FAN);
      this.#add(tally, 0, depth, down * Track.FAN, end);
      first = up;
      end = down;
    }
    return tally[3] ? [tally[0], tally[2] / tally[3], tally[1]] : null;
  }

  /** A gap of under 1 ms is the rounding of times, and no gap. @param {number} place */
  startOf(place) {
    const before = place ? this.ends[place - 1] : this.start;
    const own = this.lengths ? this.ends[place] - this.lengths[place] / 1000 : before;
    return own > before + 0.001 ? own : before;
  }

  /** The first place, and the one past the last, that hold in a stretch. @param {number} from @param {number} to */
  placesIn(from, to) {
    const first = firstAbove(this.ends, from),
      last = firstAbove(this.ends, to);
    return [first, last < this.ends.length && this.startOf(last) <= to ? last + 1 : last];
  }

  /** @param {number} from @param {number} to */
  spreadIn(from, to) {
    const [first, end] = this.placesIn(from, to);
    return this.spreadOf(first, end);
  }

  /** The place of the highest value in a stretch, or -1. @param {number} from @param {number} to */
  peakIn(from, to) {
    const [first, end] = this.placesIn(from, to);
    const spread = this.spreadOf(first, end);
    return spread ? this.values.indexOf(spread[2], first) : -1;
  }

  /** @param {number} place */
  middleOf(place) {
    return (this.startOf(place) + this.ends[place]) / 2;
  }
}
