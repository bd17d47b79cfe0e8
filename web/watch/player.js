// The clock of a replay: its position, its speed, and one redraw per frame at most.

/** In steps per second. */
export const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 250, 1000, 5000, 20_000];

export class Player {
  position = 0;
  speed = 4;
  isPlaying = false;
  /** The part of a step that has elapsed. */
  #fraction = 0;
  #lastTime = 0;
  #isFramePending = false;
  #recordings;
  #onFrame;
  #signal;

  /**
   * @param {import("./recording.js").Recording[]} recordings They play side by side.
   * @param {() => void} onFrame
   * @param {AbortSignal} signal
   */
  constructor(recordings, onFrame, signal) {
    this.#recordings = recordings;
    this.#onFrame = onFrame;
    this.#signal = signal;
  }

  get length() {
    return Math.max(...this.#recordings.map((recording) => recording.length));
  }

  get isLoading() {
    return this.#recordings.some((recording) => recording.state === "loading");
  }

  get isAtEnd() {
    return !this.isLoading && this.position >= this.length;
  }

  play() {
    if (this.isAtEnd) this.position = 0;
    [this.isPlaying, this.#fraction, this.#lastTime] = [true, 0, performance.now()];
    this.redraw();
  }

  toggle() {
    if (this.isPlaying) this.seek(this.position);
    else this.play();
  }

  /**
   * Pauses at a position. While steps are loading, it may be one that has not arrived yet.
   * @param {number} position
   */
  seek(position) {
    this.position = Math.max(0, this.isLoading ? position : Math.min(position, this.length));
    this.isPlaying = false;
    this.redraw();
  }

  /** @param {number} steps */
  skip(steps) {
    this.seek(Math.min(this.position, this.length) + steps);
  }

  nextSolution() {
    const positions = this.#recordings.map((one) => one.nextSolution(this.position) ?? Infinity);
    this.seek(Math.min(this.length, ...positions));
  }

  redraw() {
    if (!this.#isFramePending) requestAnimationFrame((time) => this.#tick(time));
    this.#isFramePending = true;
  }

  /** @param {number} time */
  #tick(time) {
    this.#isFramePending = false;
    if (this.#signal.aborted) return;
    if (this.isPlaying) {
      // A hidden tab gets no frames, and must not leap ahead when it is shown again.
      const seconds = Math.max(0, Math.min(0.25, (time - this.#lastTime) / 1000));
      const steps = this.#fraction + seconds * this.speed;
      [this.#fraction, this.#lastTime] = [steps % 1, time];
      this.position = Math.min(this.length, this.position + Math.floor(steps));
      this.isPlaying = !this.isAtEnd;
      if (this.isPlaying) this.redraw();
    } else if (!this.isLoading) {
      this.position = Math.min(this.position, this.length);
    }
    this.#onFrame();
  }
}
