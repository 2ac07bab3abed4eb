# The tools that only Cursor has. rules/tools.yaml explains the keys.

tools:
  - names: [Grep]
    agent: cursor
    actions: [{ does: read, on: [glob, include], default: ., folder: [file_path, path], traits: [recursive] }]
  - agent: cursor
    names: [AskQuestion, CreatePlan, SwitchMode, ask_question, create_plan, switch_mode, todo_write]
