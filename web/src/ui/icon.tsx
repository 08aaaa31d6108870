import type { VNode } from "preact";

/** Strokes on a grid of 20. */
const PATHS = {
  ask: "M2.5 5h6v10h-6zM11.5 5h6v10h-6z",
  compare:
    "M3 6h8m4 0h2M3 14h2m4 0h8M11 6a2 2 0 1 0 4 0 2 2 0 0 0-4 0M5 14a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  layouts: "M3 3.5h14v13H3zM3 8h14M8.5 8v8.5",
  data: "M10 13V3.5M6 7l4-4 4 4M3.5 13v3.5h13V13",
  project: "M4 16.5V10M10 16.5v-13M16 16.5V7",
  code: "M7 6l-4 4 4 4M13 6l4 4-4 4",
  book: "M10 5.5C8 4 5.5 3.8 3 4v11c2.5-.2 5 0 7 1.5 2-1.5 4.5-1.7 7-1.5V4c-2.5-.2-5 0-7 1.5v11",
  theme: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14v14M10 7l4-2.5M10 11l6.3-3.8M10 15l6.8-4",
  leave: "M8 3.5H4v13h4M8.5 10H17M14 6.5l3.5 3.5-3.5 3.5",
  undo: "M7 4L3.5 7.5 7 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H9",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  alert: "M10 3l7.5 13.5h-15zM10 8.5v3.5M10 14.3v.1",
  corner: "M16 7l-9 9M16 12l-4 4",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, onClick }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class="button quiet square"
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
