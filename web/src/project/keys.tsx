import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Key } from "../../../lib/client/index.ts";
import { useQuery } from "../api/query.ts";
import { act, call } from "../api/session.ts";
import { formatDay } from "../text/numbers.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { useAction } from "../ui/toast.tsx";

export function KeysPanel(): VNode {
  const listed = useQuery(() => call("GET /v1/keys", {}), []);
  const [name, setName] = useState("");
  const [secret, setSecret] = useState<string>();
  const [run] = useAction();

  async function create(): Promise<void> {
    const body = { name: name.trim() || undefined };
    setSecret((await act("Create a key", "POST /v1/keys", { body })).key);
    setName("");
    listed.reload();
  }

  const revoker = ({ id, name }: Key): VNode => (
    <Confirm
      verb="Revoke"
      question={`Revoke “${name}”?`}
      onConfirm={() =>
        act("Revoke a key", "DELETE /v1/keys/{id}", { path: { id } }).then(listed.reload)
      }
    >
      Whatever uses it stops working. If you signed in with it, you will be signed out.
    </Confirm>
  );

  return (
    <Panel title="Keys" note="Keep them on your servers, never in an app.">
      <Loaded query={listed} rows={2}>
        {({ keys }) => (
          <Table
            title="List of keys"
            headers={["Name", "Created", ""]}
            rows={keys.map((key) => ({
              key: key.id,
              cells: [key.name, formatDay(key.createdAt), keys.length > 1 && revoker(key)],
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
      {secret && (
        <Dialog title="Your new key" onClose={() => setSecret(undefined)}>
          <p class="muted">Copy it now. It is not shown again.</p>
          <code class="secret">{secret}</code>
          <div class="row end">
            <CopyButton text={secret} />
          </div>
        </Dialog>
      )}
    </Panel>
  );
}
