# These rules judge the watch and not a call, so their examples are in test/pipeline.

rules:
  - id: observer_lost
    title: A session slipped out of sight
    description: >-
      A session that Ember was guarding ran a call that no proxy or hook saw, or its transcript stopped growing while
      the session went on.
    risk: working unobserved
    owasp: [MCP08]
    signals:
      gate:
        severity: 6
        says: "A call ran without passing Ember, which had been guarding this session. Its calls can no longer be stopped."
      transcript:
        severity: 6
        says: "This session's transcript has stopped, though the session goes on."

  - id: classifier_disagreement
    title: The agent's own classifier disagrees
    description: >-
      Claude Code's auto mode or Codex's reviewer judged a call differently from Ember. Either may be right, so this
      is there to look at and interrupts nobody.
    risk: a call that two judges disagree on
    owasp: [MCP08]
    signals:
      only_classifier:
        severity: 4
        says: "The agent's own classifier flagged a call that Ember would allow: {reason}"
      only_ember:
        severity: 3
        says: "The agent's own classifier passed a call that Ember objects to."
