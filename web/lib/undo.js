const MAX_STATES = 500;

/**
 * Undo and redo over immutable states.
 * @template State
 */
export class UndoHistory {
  /** @type {State[]} */
  #past = [];
  /** @type {State[]} */
  #future = [];

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {State} state */
  push(state) {
    this.#past = [...this.#past.slice(1 - MAX_STATES), this.state];
    this.#future = [];
    this.state = state;
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #move(from, to) {
    if (from.length === 0) return;
    to.push(this.state);
    [this.state] = from.splice(-1);
  }
}
