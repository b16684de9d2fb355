// Written by `press init`, and removed by `press uninstall --host opencode`.
import { execFile } from "node:child_process"

const SETTINGS = @SETTINGS@

export const Press = async ({ client, directory, worktree }) => {
  // A project's copy and the user's both load. The first serves the folder.
  const served = (globalThis[Symbol.for("press")] ??= new Map())
  if ((served.get(directory) ?? import.meta.url) !== import.meta.url) return {}
  served.set(directory, import.meta.url)

  // Gives the reply's text, or nothing. It never throws, as that would fail the tool call.
  const send = (event, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000, killSignal: "SIGKILL", maxBuffer: 1 << 26 }
      const hook = execFile(SETTINGS.program, ["hook", "--host", "opencode"], options, (_, reply) => resolve(reply))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ event, cwd: directory, ...fields }))
    })
      .then((reply) => JSON.parse(reply).text)
      .catch(() => undefined)

  const guides = new Map()
  const agents = new Map()
  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      agents.set(sessionID, message.agent)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      await send("prompt", { sessionID, prompt: typed.map((part) => part.text).join("\n") })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      // A request for a title or a summary has no <env>.
      if (!SETTINGS.guide || !system[0]?.includes("<env>")) return
      if (!guides.has(sessionID)) guides.set(sessionID, send("start", { sessionID }))
      const guide = await guides.get(sessionID)
      if (guide) system[0] += "\n" + guide
    },
    // The queries obey the agent's read rules, or the default agent's, and print nothing if those are not known.
    "shell.env": async ({ sessionID }, { env }) => {
      const all = (await client.app.agents().catch(() => ({}))).data ?? []
      const agent = all.find(({ name }) => name === agents.get(sessionID)) ?? all[0]
      env.PRESS_OPENCODE_RULES = JSON.stringify({ worktree, rules: agent?.permission })
    },
    "tool.execute.before": async (call, { args }) => {
      if (!["write", "apply_patch"].includes(call.tool)) return
      const denial = await send("change", { ...call, args })
      if (denial) throw new Error(denial)
    },
    "tool.execute.after": async (call, result) => {
      if (!["bash", "glob", "read", "press_source", "press_explore"].includes(call.tool)) return
      const view = await send("result", { ...call, result })
      if (view) result.output = view
    },
  }
}
