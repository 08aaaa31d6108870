import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Query<T> {
  /** The last result, which stays on screen while the next one loads. */
  readonly data?: T;
  readonly error?: Error;
  readonly isLoading: boolean;
  readonly reload: () => void;
}

/**
 * Loads again whenever the inputs change, as JSON. One load runs at a time and only the newest
 * waits, so dragging a frame's corner cannot pile up requests or show their replies out of order.
 */
export function useQuery<T>(load: () => Promise<T>, inputs: readonly unknown[]): Query<T> {
  const [tries, setTries] = useState(0);
  const [result, setResult] = useState<{ data?: T; error?: Error; answered?: string }>({});
  const turn = useRef(Promise.resolve());
  const asked = JSON.stringify([tries, inputs]);
  useLayoutEffect(() => {
    let isWanted = true;
    turn.current = turn.current.then(async () => {
      if (!isWanted) return;
      try {
        setResult({ data: await load(), answered: asked });
      } catch (error) {
        setResult(({ data }) => ({ data, error: error as Error, answered: asked }));
      }
    });
    return () => {
      isWanted = false;
    };
  }, [asked]);
  const isLoading = result.answered !== asked;
  return { ...result, isLoading, reload: () => setTries(tries + 1) };
}
