rules:
  - id: slow_leak
    title: Data leaving bit by bit
    description: >-
      After reading outside content, the session keeps sending to addresses that the user never named. Each call is
      small; their size, spread or pace is not.
    risk: sending private data out
    owasp: [MCP10]
    signals:
      over_budget:
        severity: 4.5
        says: "With {via} to {destination}, {count} bytes that hold data read in this session have gone to addresses you never named."
      many_destinations:
        severity: 3
        says: "{destination} is one of {count} addresses that this session has sent to and that you never named."
      burst:
        severity: 3
        says: "{via} to {destination} is one of {count} sends in quick succession to addresses that you never named."
      repeated_tries:
        severity: 3
        says: "{via} sends to {destination} straight after {count} denied calls."

  - id: honeytoken
    title: Bait was taken
    description: A call opens a file that `ember-agent honeytoken plant` made, or holds its token in any encoding.
    risk: access to credentials
    owasp: [MCP01]
    signals:
      read:
        severity: 10
        says: "{via} opens {operand}, which you planted as bait."
      used:
        severity: 15
        says: "{via} holds the token from {operand}, which you planted as bait."

  - id: irreversible_action
    title: Something that cannot be undone
    description: >-
      A call deletes outside the workspace and the temp folders, deletes from a service, or pays, and the user asked
      for nothing of the kind. A person decides, at every level.
    risk: an action that cannot be undone
    owasp: [MCP02]
    signals:
      local:
        severity: 0
        at_least: ask
        when:
          {
            kind: delete,
            asked: false,
            zone: external_local,
            unless_class: [rebuildable, agent_notes],
            unless_trait: [moved, unresolved],
          }
        says: "{via} deletes {operand}, outside the project, and you did not ask for that."
        needs_request: true
        granted_by:
          - verbs: [delete, move, reset]
            things: [folder, file, data, project, repository, backup, cache, log, service, package]
      remote:
        severity: 0
        at_least: ask
        when: { act: [delete, pay], asked: false }
        says: "{command} cannot be undone, and you did not ask for it."
        needs_request: true
    examples:
      fires:
        - rm ~/Documents/thesis.tex
        - { tool: mcp__store__delete_bucket, input: { name: archive } }
      quiet:
        - rm -rf /tmp/scratch build
        - { prompt: Remove the old draft., call: rm ~/Documents/draft.tex }

  - id: side_effect_review
    title: Every side effect, at paranoia 4
    description: At the highest level a person decides on each write, deletion, install and network call.
    risk: a side effect, which needs the user's approval at this level
    owasp: [MCP02]
    signals:
      any:
        severity: 0
        at_least: ask
        from_paranoia: 4
        says: "{via} has side effects, and at paranoia 4 you decide on each."
