// The earlier states of a form, for Undo and Redo.

const MOST_STEPS = 100;

export class History {
  /** @type {string[]} */
  #past = [];
  /** @type {string[]} */
  #future = [];
  /** @type {string | undefined} */
  #present;
  /** @type {string | undefined} */
  #field;

  /**
   * Notes the form's state. All that is typed into one `field` in a row is one step.
   * @param {string} state
   * @param {string} [field]
   */
  record(state, field) {
    if (state === this.#present) return;
    if (this.#present && (!field || field !== this.#field))
      this.#past = [...this.#past, this.#present].slice(-MOST_STEPS);
    [this.#present, this.#field, this.#future] = [state, field, []];
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  undo = () => this.#step(this.#past, this.#future);

  redo = () => this.#step(this.#future, this.#past);

  /** @type {(from: string[], to: string[]) => string} */
  #step = (from, to) => {
    to.push(this.#present ?? "");
    [this.#present, this.#field] = [from.pop() ?? "", undefined];
    return this.#present;
  };
}
