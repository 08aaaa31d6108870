import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Key } from "../../../lib/client/index.ts";
import { useQuery } from "../api/query.ts";
import { act, call, key as ownKey } from "../api/session.ts";
import { formatDay } from "../text/numbers.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { useAction } from "../ui/toast.tsx";

/** A key's id is the start of its SHA-256. A page that is served over plain HTTP cannot work that out. */
async function idOf(secret = ""): Promise<string | undefined> {
  const hash = await crypto.subtle?.digest("SHA-256", new TextEncoder().encode(secret));
  return hash && `k_${new DataView(hash).getBigUint64(0).toString(16).padStart(16, "0")}`;
}

export function KeysPanel(): VNode {
  const ownId = useQuery(() => idOf(ownKey.value), []).data;
  const listed = useQuery(() => call("GET /v1/keys", {}), []);
  const [name, setName] = useState("");
  const [made, setMade] = useState<Key & { key: string }>();
  const [run] = useAction();

  async function create(): Promise<void> {
    const body = { name: name.trim() || undefined };
    setMade(await act("Create a key", "POST /v1/keys", { body }));
    setName("");
    listed.reload();
  }

  const revoker = ({ id, name }: Key): VNode => (
    <Confirm
      verb="Revoke"
      question={`Revoke “${name}” (${id})?`}
      onConfirm={() =>
        act("Revoke a key", "DELETE /v1/keys/{id}", { path: { id } }).then(listed.reload)
      }
    >
      Whatever uses it stops working.
      {id === ownId && " You signed in with it, and will be signed out."}
    </Confirm>
  );

  return (
    <Panel title="Keys" note="Keep them on your servers, never in an app.">
      <Loaded query={listed} rows={2}>
        {({ keys }) => (
          <Table
            title="List of keys"
            headers={["Key", "Created", ""]}
            rows={keys.map((key) => ({
              key: key.id,
              cells: [
                <div key="key">
                  <b>{key.name}</b>{" "}
                  {key.id === ownId && <span class="badge accent">In use here</span>}
                  <p>
                    <code>{key.id}</code>
                  </p>
                </div>,
                formatDay(key.createdAt),
                keys.length > 1 && revoker(key),
              ],
            }))}
          />
        )}
      </Loaded>
      <form
        class="row joined"
        onSubmit={(event) => {
          event.preventDefault();
          run(create);
        }}
      >
        <label class="field">
          <input
            aria-label="Name of the new key"
            placeholder="Name, such as Staging"
            maxLength={100}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
        <button type="submit" class="button">
          Create key
        </button>
      </form>
      {made && (
        <Dialog title="Your new key" isKept onClose={() => setMade(undefined)}>
          <p class="muted">Copy it now. It is not shown again, and is listed as {made.id}.</p>
          <code class="secret">{made.key}</code>
          <div class="row end">
            <CopyButton text={made.key} />
          </div>
        </Dialog>
      )}
    </Panel>
  );
}
