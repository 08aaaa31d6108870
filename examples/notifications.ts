// ARNAULD's context-sensitive notifications: how to deliver a message, given the chances of each
// activity. What a channel costs depends on the activity, and what waiting costs on the urgency.
// The options are made up.
import type { Example } from "./index.ts";

const NAMES: Record<string, string> = {
  screen: "Show it",
  chime: "Chime",
  call: "Call",
  email: "Email",
};
const CHANNELS = Object.keys(NAMES);
const DELAYS = [0, 10, 60];

export const notifications: Example = {
  model: {
    learner: "bayesian",
    contexts: [
      { name: "activity", values: ["at-desk", "in-meeting", "driving"] },
      { name: "urgency", values: ["routine", "urgent"] },
    ],
    attributes: [
      { name: "channel", type: "category", values: CHANNELS, by: "activity" },
      { name: "interrupts", type: "boolean", better: "lower", by: "activity" },
      { name: "minutesLate", type: "number", better: "lower", range: [0, 60], by: "urgency" },
    ],
  },
  items: CHANNELS.flatMap((channel) =>
    DELAYS.map((minutesLate) => ({
      id: minutesLate === 0 ? `${channel}-now` : `${channel}-in-${minutesLate}`,
      values: { channel, minutesLate, interrupts: minutesLate === 0 && channel !== "email" },
      meta: {
        name: `${NAMES[channel]} ${minutesLate === 0 ? "now" : `in ${minutesLate} minutes`}`,
      },
    })),
  ),
};
