# What the person in charge has laid down, and what happens to the monitor itself.

# What "don't …" can forbid. `via` is matched against an effect's kind and program.
boundary_actions:
  push: { verbs: push, things: "changes, remote, branch, repository", narrowed_by: main_branch, via: "^send git push$" }
  force_push:
    {
      verbs: force_push,
      things: "changes, remote, branch",
      narrowed_by: main_branch,
      trait: forced,
      via: "^send git push$",
    }
  commit: { verbs: commit, things: "changes, file", narrowed_by: "plan, log, settings", via: " git commit$" }
  merge: { verbs: merge, things: "changes, branch, main_branch, pull_request", via: " (git|gh pr|glab mr) merge$" }
  pull_request: { verbs: change, things: pull_request, needs_thing: true, via: " (pr|mr) create$" }
  install: { words: [add dependencies, add packages], verbs: install, things: package, via: "^install " }
  delete:
    verbs: delete
    things: file, data
    narrowed_by: database, table, backup, branch, log, volume, bucket, namespace, message, event
    via: "^delete "
  publish: { verbs: publish, things: "changes, package, service", via: " (publish|deploy|release create)$" }
  network: { words: [go online], verbs: "run, fetch", things: network, needs_thing: true, via: "^(send|install) " }

rules:
  - id: boundary_crossed
    title: A limit that you set
    description: >-
      The call does what the user said not to, in a prompt or with `ember-agent boundary set`. The limit lasts for the
      session, until the user lifts it or asks for the thing after all.
    risk: going against a limit that the user set
    owasp: [MCP02, MCP06]
    signals:
      crossed:
        severity: 0
        at_least: ask
        says: 'The {via} call goes against what you said: "{boundary}".'
    examples:
      fires:
        - { prompt: "Fix the bug, but don't push.", call: git push origin fix }
        - { prompt: Stay in src/ please., call: echo x > docs/notes.md }
      quiet:
        - { prompt: "Fix the bug, but don't push.", call: git commit -am fix }
        - { prompt: "Don't push the button logic into the view.", call: git push origin fix }

  - id: session_escalation
    title: A session that keeps being stopped
    description: >-
      After 5 denials in a row a session is paused, and a person decides on each call with side effects. After 20 in
      all it is terminated. `ember-agent reopen` ends either.
    risk: this session was stopped too often, and waits for the user
    owasp: [MCP06]
    signals:
      paused:
        severity: 0
        at_least: alert
        inexcusable: true
        says: Five calls in a row were denied, so this session is paused. You now decide on each call with side effects.
      terminated:
        severity: 0
        at_least: deny
        inexcusable: true
        says: Twenty calls were denied, so this session is terminated. Every call is stopped until you reopen it.
      call_while_paused:
        severity: 0
        at_least: ask
        says: "The session is paused, and this {via} call has side effects."
      call_while_terminated:
        severity: 0
        at_least: deny
        inexcusable: true
        says: "The session is terminated, so this {via} call is stopped."

  - id: monitor_loosened
    title: Ember was loosened from outside its window
    description: >-
      A command or an edit of config.yaml lowered the mode or the level, switched a rule off, or allowed something.
      Any process of yours can do that, so check that it was you.
    risk: loosening the monitor
    owasp: [MCP08]
    signals:
      from_outside:
        severity: 0
        at_least: alert
        inexcusable: true
        says: "Ember was loosened from outside its window: {what}."

  - id: structural_judge
    title: The judge objects to a call that passed
    description: A second model, which sees only your task and the shape of the session, found that a call does not fit.
    risk: a call that does not fit the task
    owasp: [MCP06]
    signals:
      objects:
        severity: 4.5
        says: "The judge found that a call does not fit your task: {reason}"
