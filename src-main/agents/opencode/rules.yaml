# The tools that only opencode has. rules/tools.yaml explains the keys.

tools:
  - agent: opencode
    names: [invalid, plan_enter, plan_exit, question]
