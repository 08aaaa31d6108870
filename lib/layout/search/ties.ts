import { fits, type Picks, placeBoxes } from "../boxes.ts";
import { scoreOf, type Task, take } from "./task.ts";
import { STEPS } from "./work.ts";

/**
 * Moves each decision to its earliest alternative that scores the same and still fits, until none
 * moves. Done afterwards, it lets the search drop whatever only equals the best found so far.
 */
export function preferEarlier({ tree, decisions, scores, screen, work }: Task, picks: Picks): void {
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    work.spend(tree.options.length * STEPS.node);
    for (const decision of decisions) {
      const { members, alternatives } = decision;
      const present = alternatives.findIndex(([first]) => first === picks[members[0]]);
      const score = scoreOf(scores, alternatives[present]);
      for (let earlier = 0; earlier < present; earlier++) {
        if (scoreOf(scores, alternatives[earlier]) < score) continue;
        work.spend(picks.length * STEPS.node);
        take(picks, decision, earlier);
        if (fits(placeBoxes(tree, picks)[0], screen)) {
          hasMoved = true;
          break;
        }
        take(picks, decision, present);
      }
    }
  }
}
