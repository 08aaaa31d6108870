import { expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import { LAYOUT_LIMITS } from "../../lib/layout/limits.ts";
import { devices, extendDevice, layoutModel, toLayout, toScreen } from "../../lib/layouts/index.ts";

const SCREEN = { width: 360, height: 640 };
const volume = { label: "Main volume", type: "number", steps: 101, unit: "dB" };
const knob = { id: "knob", width: 40, height: 40, values: { knob: true } };

function draw(controls, device, screen = SCREEN) {
  const layout = toLayout(controls, device, screen);
  const user = createModel(layoutModel(device), { layouts: { layout } }).user("me");
  return toScreen(layout, user.render({ layout: "layout" }));
}

it.each(Object.keys(devices))(
  "fits every type of control on a %s device, side by side or in panes",
  (name) => {
    const types = Object.keys(devices[name].widgets).filter((type) => type !== "container");
    const controls = types.map((type) => ({ label: type, type, values: ["a", "b"] }));
    const [root, ...placed] = draw(controls, devices[name], { width: 600, height: 1200 });
    expect(placed.map(({ id, parent }) => [id, parent])).toEqual(types.map((id) => [id, "root"]));
    expect(root.widget).toMatch(/column/);
    placed.slice(1).forEach(({ y }, at) => {
      expect(y).toBe(placed[at].y + placed[at].height);
    });
    const [small] = draw(controls, devices[name], { width: 200, height: 150 });
    expect(small.widget).toMatch(/tabs|pane/);
  },
);

it("starts a newcomer from the device's costs, and passes a control's own fields along", () => {
  const controls = [{ label: "On", type: "boolean" }, volume];
  expect(draw(controls, devices.pointer)[1].widget).toBe("checkbox");
  expect(draw(controls, devices.touch).slice(1)).toMatchObject([
    { widget: "toggle" },
    { id: "main-volume", widget: "slider", control: volume },
  ]);
});

it("weighs a developer's widget against the kit's, by its cost", () => {
  const withKnob = (cost) =>
    extendDevice(devices.touch, { widgets: { number: () => [knob] }, costs: { knob: cost } });
  expect(draw([volume], withKnob(0.1))[1]).toMatchObject({
    widget: "knob",
    labelAt: "left",
    width: 136,
  });
  expect(draw([volume], withKnob(1))[1].widget).toBe("slider");
  expect(draw([volume], withKnob(1), { width: 100, height: 80 })[1].widget).toBe("knob");
});

it("replaces a widget by its id, and leaves out a kind", () => {
  const slider = { id: "slider", width: 7, height: 7, values: {}, needsLabel: false };
  const device = extendDevice(devices.touch, {
    widgets: { number: () => [slider] },
    without: ["slider", "menu", "spinner", "vertical-slider"],
  });
  expect(toLayout(volume, device, SCREEN).root.options).toMatchObject([
    { id: "field" },
    { id: "field-under-label" },
    { id: "slider", width: 7 },
  ]);
});

it.each([
  [[{ label: "A", type: "dial" }], /^controls\[0\]\.type: must be one of "boolean"/],
  [[{ label: "A", type: "constructor" }], /^controls\[0\]\.type: must be one of/],
  [[{ label: "A" }], /^controls\[0\]\.type: must be one of/],
  [[{ label: "A", type: "choice" }], /^controls\[0\]\.values: /],
  [[{ label: "A", children: [{ ...volume, steps: 0 }] }], /^controls\[0\]\.children\[0\]\.steps: /],
  [
    [{ label: "A", children: [volume, volume] }],
    /^controls\[0\]\.children\[1\]\.id: "main-volume"/,
  ],
  [[{ ...volume, children: [{ label: "B", type: "action" }] }], /cannot hold children/],
  [[{ label: "A", type: "rotary" }], /has "knob"; add that to the device's costs/],
  [[{ label: "A", type: "status" }], /has no widget for this "status"/],
  [[], /^controls: /],
])("refuses %j", (controls, message) => {
  const device = extendDevice(devices.touch, {
    widgets: { rotary: () => [knob] },
    without: ["readout"],
  });
  expect(() => toLayout(controls, device, SCREEN)).toThrow(message);
});

it("renders controls that nest as deep as a layout may", () => {
  let control = volume;
  for (let depth = 1; depth < LAYOUT_LIMITS.depth; depth++)
    control = { label: `Panel ${depth}`, children: [control] };
  expect(draw(control, devices.touch)).toHaveLength(LAYOUT_LIMITS.depth);
});
