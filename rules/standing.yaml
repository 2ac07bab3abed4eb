# What the person in charge has laid down, and what happens to the monitor itself.

# What "don't …" can forbid. `via` is matched against an effect's kind and program.
boundary_actions:
  push: { words: [push, git push], via: "^send git push$" }
  commit: { words: [commit, git commit, make commits], via: " git commit$" }
  merge: { words: [merge], via: " (git|gh pr|glab mr) merge$" }
  pull_request: { words: [open a pr, create a pr, open a pull request, create a pull request], via: " (pr|mr) create$" }
  install: { words: [install, install packages, install dependencies, add dependencies], via: "^install " }
  delete: { words: [delete, delete files, remove files], via: "^delete " }
  publish: { words: [publish, release, deploy], via: " (publish|deploy|release create)$" }
  network: { words: [use the network, use the internet, go online, access the internet], via: "^(send|install) " }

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
