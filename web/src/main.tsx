import { render } from "preact";
import { App } from "./shell/app.tsx";
import { ignoreDoubleClicks, keepFocus } from "./shell/presses.ts";
import { followAddress } from "./shell/route.ts";
import { restoreTheme } from "./shell/theme.ts";

restoreTheme();
followAddress();
ignoreDoubleClicks();
keepFocus();
render(<App />, document.getElementById("console") as HTMLElement);
