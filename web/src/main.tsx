import { render } from "preact";
import { App } from "./shell/app.tsx";
import { followAddress } from "./shell/route.ts";
import { restoreTheme } from "./shell/theme.ts";

restoreTheme();
followAddress();
render(<App />, document.getElementById("console") as HTMLElement);
