import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refusal, signIn } from "../api/session.ts";
import { Notice } from "../ui/states.tsx";

export function SignIn(): VNode {
  const [typed, setTyped] = useState("");
  return (
    <main class="sign-in">
      <form
        class="panel"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(typed.trim());
        }}
      >
        <img src="/icon.svg" alt="" width={40} height={40} />
        <div>
          <h1>Sign in to Rather</h1>
          <p class="muted">See it learn what someone prefers.</p>
        </div>
        {refusal.value && <Notice kind="bad">{refusal.value}</Notice>}
        <label class="field">
          <span>Project key</span>
          {/* With no name, no submission of the form could put the key in a URL. */}
          <input
            type="password"
            required
            autocomplete="off"
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <button type="submit" class="button primary">
          Sign in
        </button>
        <p class="muted small">
          The key stays in this tab until you close it. On your own machine, <code>npm start</code>{" "}
          prints a link that signs you in.
        </p>
      </form>
      <a href="/docs/">API reference</a>
    </main>
  );
}
