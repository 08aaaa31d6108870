import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Empty } from "../ui/states.tsx";
import { report } from "../ui/toast.tsx";
import { sampleFile } from "./sample.ts";

/** The API's limit, checked here to spare the user an upload that it would refuse. */
const MOST_BYTES = 10 * 2 ** 20;

export function DropZone({ onFile }: { onFile: (file: File) => void }): VNode {
  const [isOver, setOver] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  function take(files: FileList | null | undefined): void {
    const file = files?.[0];
    if (!file) return;
    if (file.size <= MOST_BYTES) onFile(file);
    else report(new Error(`${file.name} is over 10 MiB. Import it in parts, into the same model.`));
  }
  const buttons = (
    <>
      <button type="button" class="button primary" onClick={() => picker.current?.click()}>
        Choose a file
      </button>
      <button type="button" class="button" onClick={() => onFile(sampleFile())}>
        Try a sample
      </button>
    </>
  );
  return (
    <section
      class={isOver ? "drop over" : "drop"}
      aria-label="Drop a file"
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer?.files);
      }}
    >
      <Empty icon="data" title="Drop a CSV here" action={buttons}>
        A catalog, a choice study or ratings, as your spreadsheet saves it, up to 10 MiB. Nothing is
        stored until you have checked it.
      </Empty>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".csv,.tsv,.txt,text/csv"
        onChange={({ currentTarget }) => take(currentTarget.files)}
      />
    </section>
  );
}
