// Makes calls with the official client, and prints their results. Arguments: the program, the era, and the calls as JSON.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, era, calls] = process.argv.slice(2);
const mode = era === "modern" ? { pin: "2026-07-28" } : "legacy";
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
const results = [await client.listTools()];
for (const [name, given] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: given }).catch(({ code }) => ({ code })));
}
await client.close();
console.log(JSON.stringify(results));
