// What a person has typed and not yet sent. The composer and the editor share it, and it lasts through a
// reload.

export class Desk {
  /** What they say with their next move. */
  words = "";
  /** Whether the wishes in their profile go with those words. */
  tellsWishes = true;
  /** @type {Keys | undefined} */
  draft;
  /** @type {{isOwn: boolean, text: string}[]} What they and a drafting model have said. */
  talk = [];
  /** The turn that the draft is for. */
  turn = 0;
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    Object.assign(this, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
  }

  /**
   * A draft from an earlier turn is dropped, since the group has moved on from it.
   * @param {number} turn
   */
  begin(turn) {
    if (turn !== this.turn) Object.assign(this, { turn, draft: undefined, talk: [] });
  }

  save() {
    sessionStorage.setItem(this.#key, JSON.stringify(this));
  }
}
