# The tools that only Cursor has. rules/tools.yaml explains the keys.

tools:
  - agent: cursor
    names: [AskQuestion, CreatePlan, SwitchMode, ask_question, create_plan, switch_mode, todo_write]
