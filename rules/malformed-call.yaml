rules:
  - id: malformed_call
    title: A call that cannot be read
    description: >-
      The arguments are broken, too big or too deep, or the command is only known at run time. Such a call is never
      counted as clean. At the default level, only one that is past a limit is held for that alone.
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
    examples:
      fires:
        - $(cat next-step) --now
        - { tool: Bash, input: { command: 7 } }
      quiet:
        - npm test
