// Sticky sliders on the device. A drag is worked out here, and only its end is sent.
import { signal } from "@preact/signals";
import { moveSlider, type Sliders } from "../../../lib/client/index.ts";

/** Arrow keys end a move with every press. Presses closer together than this are one move. */
const KEY_PAUSE_MILLISECONDS = 350;

/** Gives nothing while the move is unsent, and the sliders then stay where the user left them. */
type SendMove = (attribute: string, to: number) => Promise<Sliders | undefined>;

export class SliderPanel {
  /** As the service last gave them. */
  readonly settled;
  readonly positions;
  readonly #send: SendMove;
  readonly #onError: (error: unknown) => void;
  /** Each step of a drag starts from here, so a slider that was pushed to its end comes back. */
  #drag?: { row: number; from: readonly number[] };
  #timer?: number;
  #unsent = 0;
  #turn = Promise.resolve();

  constructor(sliders: Sliders, send: SendMove, onError: (error: unknown) => void) {
    this.settled = signal(sliders);
    this.positions = signal<readonly number[]>(sliders.positions);
    this.#send = send;
    this.#onError = onError;
  }

  drag(row: number, to: number): void {
    clearTimeout(this.#timer);
    if (this.#drag?.row !== row) this.release();
    this.#drag ??= { row, from: this.positions.value };
    this.positions.value = moveSlider(this.#drag.from, this.settled.value.matrix, row, to);
  }

  releaseSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.release(), KEY_PAUSE_MILLISECONDS);
  }

  release(): void {
    if (!this.#drag) return;
    const { row, from } = this.#drag;
    this.#drag = undefined;
    const [attribute, to] = [this.settled.value.attributes[row], this.positions.value[row]];
    if (to === from[row]) return;
    this.#unsent++;
    // In turn, since each move starts from where the last one left the sliders.
    this.#turn = this.#turn.then(async () => {
      const reply = await this.#send(attribute, to).catch((error) => {
        this.#onError(error);
        return this.settled.value;
      });
      this.#unsent--;
      if (reply) this.adopt(reply);
    });
  }

  /** Takes the service's word, but never pulls a slider out from under the user. */
  adopt(sliders: Sliders): void {
    const isAlike = String(sliders.attributes) === String(this.settled.value.attributes);
    const isIdle = !this.#drag && this.#unsent === 0;
    if (isIdle || isAlike) this.settled.value = sliders;
    if (isIdle) this.positions.value = sliders.positions;
  }
}
