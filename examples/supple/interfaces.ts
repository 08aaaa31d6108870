// Reconstructions of the five interfaces that the ARNAULD paper names. Their contents are made up.
import type { LayoutDefinition, Size } from "../../lib/layout/definition.ts";
import { type Control, type DeviceName, devices, toLayout } from "../../lib/layouts/index.ts";

/** SUPPLE's functional specification, with a screen on each device that is too small for comfort. */
interface Specification {
  readonly root: Control;
  readonly screens: Record<DeviceName, Size>;
}

function panel(label: string, ...children: Control[]): Control {
  return { label, children };
}

function choice(label: string, ...values: string[]): Control {
  return { label, type: "choice", values };
}

function flag(label: string, group?: string): Control {
  return { label, type: "boolean", group };
}

function level(label: string, steps: number, group?: string): Control {
  return { label, type: "number", steps, group };
}

function text(label: string, characters: number, group?: string): Control {
  return { label, type: "text", characters, lines: 1, group };
}

function actions(group: string, ...labels: string[]): Control[] {
  return labels.map((label) => ({ label, type: "action", group }));
}

function light(label: string): Control {
  const inside = [flag("Power", "light-power"), level("Level", 11, "light-level")];
  const children = inside.map((each) => ({ ...each, id: `${label}-${each.label}`.toLowerCase() }));
  return { label, children, group: "light" };
}

const classroom: Specification = {
  screens: { pointer: { width: 400, height: 200 }, touch: { width: 440, height: 320 } },
  root: panel(
    "Classroom",
    panel("Lights", light("Left"), light("Center"), light("Right")),
    panel(
      "AV",
      panel("Projector", flag("Lamp"), choice("Input", "Computer", "Laptop", "Video")),
      flag("Screen"),
    ),
    choice("Vent", "Off", "Low", "High"),
  ),
};

const search: Specification = {
  screens: { pointer: { width: 420, height: 320 }, touch: { width: 420, height: 480 } },
  root: panel(
    "Product search",
    panel(
      "Query",
      text("Keywords", 30),
      choice("Shop", "Books", "Music", "Films", "Games", "Toys", "Tools", "Garden", "Kitchen"),
      level("Top price", 30),
      flag("In stock"),
      ...actions("query-action", "Find", "Clear"),
    ),
    { label: "Results", type: "table", rows: 12, columns: 4 },
    panel(
      "Product",
      { label: "Photo", type: "image", width: 240, height: 240 },
      { label: "Title", type: "status", characters: 32 },
      { label: "Review", type: "text", characters: 36, lines: 5 },
      panel("Order", level("Quantity", 5), ...actions("order-action", "Buy", "Save")),
    ),
  ),
};

const stereo: Specification = {
  screens: { pointer: { width: 280, height: 180 }, touch: { width: 320, height: 300 } },
  root: panel(
    "Stereo",
    panel("Main", flag("Power"), level("Volume", 21), choice("Source", "Disc", "Tape", "Radio")),
    panel("Tone", level("Bass", 11, "tone"), level("Treble", 11, "tone"), flag("Loudness")),
    panel(
      "Disc",
      { label: "Playing", type: "status", characters: 24 },
      level("Track", 16),
      panel("Transport", ...actions("transport", "Back", "Play", "Stop", "Next")),
    ),
    panel("Radio", choice("Band", "AM", "FM"), choice("Station", "News", "Jazz", "Rock", "Talk")),
  ),
};

const email: Specification = {
  screens: { pointer: { width: 440, height: 320 }, touch: { width: 440, height: 480 } },
  root: panel(
    "Email",
    panel(
      "Mailbox",
      choice("Folder", "Inbox", "Drafts", "Sent", "Archive", "Junk", "Trash"),
      { label: "Messages", type: "table", rows: 14, columns: 3 },
      panel("Commands", ...actions("command", "New", "Reply", "Forward", "Delete")),
    ),
    panel(
      "Message",
      panel("Header", text("To", 32, "header"), text("Subject", 32, "header")),
      { label: "Body", type: "text", characters: 48, lines: 10 },
      panel("Delivery", choice("Priority", "Low", "Normal", "High"), flag("Receipt")),
    ),
    panel("Settings", level("Check every", 30), flag("Sound", "alert"), flag("Badge", "alert")),
  ),
};

const map: Specification = {
  screens: { pointer: { width: 420, height: 320 }, touch: { width: 420, height: 480 } },
  root: panel(
    "Map",
    panel(
      "View",
      { label: "Area", type: "image", width: 440, height: 320 },
      level("Zoom", 15),
      choice("Style", "Streets", "Aerial", "Terrain"),
    ),
    panel("Layers", flag("Traffic", "layer"), flag("Transit", "layer"), flag("Shops", "layer")),
    panel(
      "Route",
      panel("Places", text("From", 24, "place"), text("To", 24, "place")),
      choice("Travel", "Walk", "Cycle", "Bus", "Drive"),
      panel("Commands", ...actions("command", "Go", "Reverse")),
      { label: "Turns", type: "table", rows: 8, columns: 2 },
    ),
  ),
};

/** The paper asks its questions about the first two, and tests on the other three. */
export const INTERFACES = { classroom, search, stereo, email, map };

export type InterfaceName = keyof typeof INTERFACES;

export function suppleLayout(name: InterfaceName, device: DeviceName): LayoutDefinition {
  const { root, screens } = INTERFACES[name];
  return toLayout(root, devices[device], screens[device]);
}
