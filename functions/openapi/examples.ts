// The document's examples, by operation. A test sends the requests in this order.

const pebble = {
  id: "pebble",
  values: { price: 200, wifi: true, brand: "acme" },
  meta: { name: "Acme Pebble" },
};
const pro = { id: "pro", values: { price: 700, wifi: true, brand: "zenith" } };

export const EXAMPLE_IDS: Record<string, string> = {
  model: "shop",
  user: "user-1",
  layout: "card",
};

export const EXAMPLE_REQUESTS: Record<string, object> = {
  createProject: { name: "My app", monthlyCap: 1_000_000 },
  updateProject: { monthlyCap: null },
  createProjectKey: { name: "Replacement" },
  createKey: { name: "Next quarter" },
  putModel: {
    learner: "bayesian",
    attributes: [
      { name: "price", type: "number", better: "lower", range: [100, 900] },
      { name: "wifi", type: "boolean", better: "higher" },
      { name: "brand", type: "category", values: ["acme", "zenith"] },
    ],
  },
  upsertItems: [pebble, pro],
  patchItems: { update: [{ id: "pro", values: { price: 650 } }], delete: ["sold-out"] },
  putLayout: {
    screen: { width: 320, height: 480 },
    root: {
      id: "offer",
      options: [
        { id: "small", width: 160, height: 80, values: pebble.values },
        { id: "large", width: 320, height: 240, values: pro.values },
      ],
    },
  },
  createToken: { model: "shop", user: "user-1", expiresIn: 3600 },
  askQuestion: { size: 2 },
  answer: { id: "made-by-the-client", type: "choice", options: ["pebble", "pro"], chosen: 0 },
  rank: { limit: 10, explain: true },
  solve: {},
  findBest: { where: { wifi: true } },
  render: { layout: "card", screen: { width: 240, height: 320 } },
  queryTradeoffs: { items: ["pebble", "pro"] },
  querySliders: { items: ["pebble", "pro"] },
  mergeUser: { from: "guest-1" },
};

const progress = { confidence: 0.71, done: false };
const question = { options: [pebble, pro], differences: ["price", "brand"] };
const state = {
  version: 7,
  answers: 7,
  ...progress,
  weights: { price: -0.004, wifi: 0.5, brand: { acme: 0.3, zenith: 0 } },
  importance: { price: 0.8, wifi: 0.125, brand: 0.075 },
};

export const EXAMPLE_REPLIES: Record<string, object> = {
  upsertItems: { created: 2, updated: 0, total: 2 },
  askQuestion: { question, ...progress },
  answer: { ...state, ids: ["made-by-the-client"], question },
  undo: { ...state, question },
  readWeights: state,
  mergeUser: state,
  rank: {
    items: [
      { id: "pebble", score: 0, probability: 0.93, meta: pebble.meta },
      { id: "pro", score: -2.3, probability: 0.07 },
    ],
  },
  render: {
    choices: { offer: "small" },
    width: 160,
    height: 80,
    score: 0,
    boxes: { offer: { x: 0, y: 0, width: 160, height: 80 } },
  },
};
