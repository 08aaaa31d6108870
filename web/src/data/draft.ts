// The file under review. It outlasts a change of view and, if it fits the tab's storage, a reload.
import { type Signal, signal } from "@preact/signals";
import { key } from "../api/session.ts";
import { kept, recall, remember } from "../api/storage.ts";
import { freeName, type Plan } from "./plan.ts";

export interface Draft {
  readonly name: string;
  readonly plan: Plan;
}

const held = signal<File>();

key.subscribe(() => {
  held.value = undefined;
});

export function keptDraft(): Signal<Draft | undefined> {
  return kept<Draft | undefined>(["", "draft"], undefined);
}

function piped(bytes: Blob, through: CompressionStream | DecompressionStream): Promise<Blob> {
  return new Response(bytes.stream().pipeThrough(through)).blob();
}

/** Packed, a file of the largest size usually fits in the 5 MB that a tab has. */
async function store(file: File): Promise<void> {
  const reader = new FileReader();
  reader.onload = () =>
    held.value === file && remember("sessionStorage", "file", String(reader.result).split(",")[1]);
  reader.readAsDataURL(await piped(file, new CompressionStream("gzip")));
}

export function endDraft(): void {
  keptDraft().value = undefined;
  held.value = undefined;
  remember("sessionStorage", "file", undefined);
}

/** The name is a free one, so that dropping a file never changes a catalog by accident. */
export function beginDraft(file: File): void {
  endDraft();
  held.value = file;
  const model = freeName(file.name);
  const plan: Plan = { kind: "catalog", model, options: {}, directions: [], stated: [] };
  keptDraft().value = { name: file.name, plan };
  store(file).catch(() => {});
}

/** Null if the file was too large to outlast a reload. */
export async function loadFile({ name }: Draft): Promise<File | null> {
  const packed = held.value ? undefined : recall("sessionStorage", "file");
  if (packed) {
    const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
    held.value = new File([await piped(bytes, new DecompressionStream("gzip"))], name);
  }
  return held.value ?? null;
}
