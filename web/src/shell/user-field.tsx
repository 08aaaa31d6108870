import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { enterUser, route, typedUser } from "./route.ts";

/**
 * A new name builds the view again. A press that leaves the field is first let run its course, or
 * what it was aimed at would be gone when it ends.
 */
export function UserField(): VNode {
  const isPressed = useRef(false);
  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    addEventListener("mousedown", () => (isPressed.current = true), options);
    addEventListener(
      "mouseup",
      () => {
        isPressed.current = false;
        setTimeout(() => document.activeElement?.id !== "user" && enterUser());
      },
      options,
    );
    return () => stop.abort();
  }, []);
  return (
    <label class="field">
      <span>User</span>
      <input
        id="user"
        value={typedUser.value ?? route.value.user}
        maxLength={200}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget }) => (typedUser.value = currentTarget.value)}
        onKeyDown={({ key }) => key === "Enter" && enterUser()}
        onBlur={() => !isPressed.current && enterUser()}
      />
    </label>
  );
}
