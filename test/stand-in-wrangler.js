// Stands in for wrangler. Its account is the file account.json, and it uses no network.
import { readFileSync, writeFileSync } from "node:fs";

const account = JSON.parse(readFileSync("account.json", "utf8"));
const parameters = process.argv.slice(2);
const command = parameters.join(" ");
const listOf = (/** @type {string[]} */ names) => JSON.stringify(names.map((name) => ({ name })));

function refuse(/** @type {string} */ message) {
  console.error(`✘ [ERROR] ${message}`);
  process.exitCode = 1;
}

account.commands.push(command);
if (account.failsAt && command.startsWith(account.failsAt)) refuse("A request to the API failed.");
else if (command === "d1 list --json") console.log(listOf(account.databases));
else if (command.startsWith("d1 create ")) account.databases.push(parameters[2]);
else if (command === "deploy") account.secrets ??= {};
else if (command.startsWith("secret ") && !account.secrets) refuse('Worker "rather" not found.');
else if (command.startsWith("secret list")) console.log(listOf(Object.keys(account.secrets)));
else if (command.startsWith("secret put "))
  account.secrets[parameters[2]] = readFileSync(0, "utf8");
else if (!command.startsWith("d1 migrations apply ")) refuse(`Unknown command: ${command}`);
writeFileSync("account.json", JSON.stringify(account));
