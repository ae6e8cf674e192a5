// Tells tuios what opencode is doing. Remove it with: tuios integration uninstall opencode
import { spawn } from "node:child_process"

const TUIOS = "tuios"

export const Tuios = async () => {
  if (!process.env.TUIOS_PANE_ID) return {}
  const subagents = new Set()
  let last = ""

  const tell = (payload) => {
    const hook = spawn(TUIOS, ["agent-hook", "opencode"], { stdio: ["pipe", "ignore", "ignore"] })
    hook.on("error", () => {})
    hook.stdin.on("error", () => {})
    hook.stdin.end(JSON.stringify(payload))
  }

  return {
    event: async ({ event: { type, properties: about = {} } }) => {
      if (type === "session.created" && about.info?.parentID) subagents.add(about.info.id)
      const name = type === "session.status" && about.status?.type === "busy" ? "session.busy" : type
      if (!/^(session\.(created|busy|idle|error)|(permission|question)\.(asked|replied))$/.test(name)) return
      if (about.error?.name === "MessageAbortedError") return
      const session = about.sessionID ?? about.info?.id
      // It says that it is busy at every step, and that it is idle after an error too.
      if (name === last && name === "session.busy") return
      if (name === "session.idle" && last === "session.error") return
      if (!subagents.has(session)) last = name
      tell({
        hook_event_name: name,
        session_id: session,
        agent_id: subagents.has(session) ? session : "",
        message:
          about.questions?.[0]?.question ??
          about.error?.data?.message ??
          [about.permission, about.patterns?.join(" ")].filter(Boolean).join(": "),
        at: Math.round((performance.timeOrigin + performance.now()) * 1000) * 1000,
      })
    },
  }
}
