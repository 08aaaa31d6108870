import type { VNode } from "preact";

/** Strokes on a grid of 20. */
const PATHS = {
  ask: "M2.5 5h6v10h-6zM11.5 5h6v10h-6z",
  compare:
    "M3 6h8m4 0h2M3 14h2m4 0h8M11 6a2 2 0 1 0 4 0 2 2 0 0 0-4 0M5 14a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  layouts: "M3 3.5h14v13H3zM3 8h14M8.5 8v8.5",
  data: "M10 13V3.5M6 7l4-4 4 4M3.5 13v3.5h13V13",
  project: "M4 16.5V10M10 16.5v-13M16 16.5V7",
  tune: "M2.5 16L7 4l4.5 12M4.2 12h5.6M13.5 11.5c.5-2 4-2 4 .5v4M17.5 13c-5-.8-5 4.5 0 2",
  insights: "M3 3.5v13h14M6 12.5l3.5-4 2.5 2.5 4.5-5.5",
  model: "M10 2.5l7 3.7v7.6l-7 3.7-7-3.7V6.2zM3 6.2l7 3.8 7-3.8M10 10v7.5",
  filter: "M3 5h14M6 10h8M8.5 15h3",
  heart: "M10 16.5S3 12.5 3 7.7A3.7 3.7 0 0 1 10 6a3.7 3.7 0 0 1 7 1.7c0 4.8-7 8.8-7 8.8z",
  star: "M10 2.8l2.2 4.7 5.1.7-3.7 3.5.9 5.1-4.5-2.5-4.5 2.5.9-5.1L2.7 8.2l5.1-.7z",
  picture: "M3 4h14v12H3zM3 14l4.5-4.5 6.5 6.5M13 8v.1",
  next: "M8 5l5 5-5 5",
  save: "M10 3.5V13M6 9l4 4 4-4M3.5 16.5h13",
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
