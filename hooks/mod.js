// Carries sayonce's requests to the session's own model, and shows its lines as soon as they are ready.
// sayonce decides whether anything is sent: without the person's consent it hands over no request.

const STEP_MS = 600_000

async function step($, given) {
  const script = `${$.plugin.root}/scripts/sayonce_relay.py`
  const done = await $.process.run(['python3', '-I', '-S', script], { stdin: JSON.stringify(given), timeoutMs: STEP_MS })
  if (done.exitCode !== 0) throw new Error(done.stderr)
  return JSON.parse(done.stdout)
}

// A request that Claude Code will not make is reported too, or its turns would stay claimed.
function ask($, request) {
  return $.model.complete(request).catch(error => ({ isAnswered: false, reason: String(error) }))
}

async function read($, session) {
  let next = await step($, session)
  if (next.request) {
    let answer = await ask($, next.request)
    // A provider or gateway may refuse the schema. The prompt describes the answer too.
    if (answer.status === 400) answer = await ask($, { ...next.request, schema: undefined })
    next = await step($, { ...session, ticket: next.ticket, answer })
  }
  for (const line of next.lines) $.ui.log(line.replace(/^sayonce: /, ''))
}

export const register = on => {
  let reading = Promise.resolve()

  on('classic.UserPromptSubmit', async ($, e, next) => {
    await $.env.set('SAYONCE_MOD', e.session_id) // tells the worker to leave the offers to us
    const result = await next(e)
    const session = { cwd: e.cwd, session_id: e.session_id }
    if (!e.agent_id) {
      $.clock.after(0, () => {
        reading = reading.then(() => read($, session)).catch(error => $.ui.log(String(error), { to: 'debug' }))
      })
    }
    return result
  })
}
