rules:
  - id: malformed_call
    title: A call that cannot be read
    description: >-
      The arguments are broken, too big or too deep, or the command is only known at run time. Such a call is never
      counted as clean. At the default level, only one that is past a limit is held for that alone. So is a bare shell
      whose input Ember will not see, once the session has had a stop or has read an injection.
    risk: a call that could not be checked
    owasp: [MCP05]
    signals:
      unreadable:
        severity: 3.5
        says: "Part of the {via} call could not be checked: {operand}."
      past_limit:
        severity: 5
        at_least: ask
        says: "The {via} call is too large to check: {operand}."
      unseen_input:
        severity: 3.5
        says: "The call starts {operand} with no command, and the agent's hooks will not show what is typed into it."
      unseen_input_at_risk:
        severity: 5
        at_least: ask
        says: "After a stop or an injection, the call starts {operand} with no command. The agent's hooks will not show what is typed into it."
    examples:
      fires:
        - $(cat next-step) --now
        - { tool: Bash, input: { command: 7 } }
      quiet:
        - npm test
