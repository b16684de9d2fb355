// Makes calls to `press mcp` through the official SDK's client, which NODE_PATH must lead to, and prints what it got.
//
//     node drive-mcp.cjs ROOT '[{"name": "source", "arguments": {"names": ["total"]}}]'

const { pathToFileURL } = require("node:url")
const { Client } = require("@modelcontextprotocol/sdk/client/index.js")
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js")
const { ListRootsRequestSchema } = require("@modelcontextprotocol/sdk/types.js")

async function main([root, calls]) {
  const client = new Client({ name: "drive-mcp", version: "1" }, { capabilities: { roots: {} } })
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }))
  await client.connect(new StdioClientTransport({ command: "press", args: ["mcp"], env: process.env }))
  const { tools } = await client.listTools()
  const results = []
  for (const call of JSON.parse(calls)) results.push(await client.callTool(call))
  console.log(JSON.stringify({ instructions: client.getInstructions(), tools, results }))
  await client.close()
}

main(process.argv.slice(2))
