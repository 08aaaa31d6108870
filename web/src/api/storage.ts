// A browser that blocks storage throws on any use of it. The console then forgets on a reload.
type Area = "sessionStorage" | "localStorage";

export function recall(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(`rather/${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: Area, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[area].removeItem(`rather/${name}`);
    else window[area].setItem(`rather/${name}`, value);
  } catch {}
}
