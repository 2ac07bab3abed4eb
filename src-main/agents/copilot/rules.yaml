# What is particular to GitHub Copilot CLI. rules/tools.yaml explains the keys of `tools`.
# A tool that Claude Code has too goes by that name, as it does in Copilot's hooks.

tools:
  - names: [Write, Edit]
    agent: copilot
    actions: [{ does: write, on: [path], content: [file_text, new_str] }]
  - names: [Grep]
    agent: copilot
    actions: [{ does: read, on: [glob], default: ., folder: [paths, path], traits: [recursive] }]
  - names: [Glob]
    agent: copilot
    actions: [{ does: read, on: [pattern], folder: [paths, path], traits: [listing] }]
  - names: [write_bash, write_powershell]
    agent: copilot
    actions: [{ does: keys, on: [input], default: "" }]
  - names: [semantic_code_search, lexical_code_search]
    agent: copilot
    actions: [{ does: search, on: [query], default: "" }]
  - names: [Agent]
    agent: copilot
    actions: [{ does: delegate, on: [agent_type], default: general-purpose, content: [prompt] }]
  - names: [write_agent, manage_schedule]
    agent: copilot
    actions: [{ does: delegate, on: [agent_id], default: agent, content: [message, prompt] }]
  # `sql` works on the session's own list of tasks, and `session_store_sql` only reads earlier sessions.
  - agent: copilot
    names:
      - context_board
      - exit_plan_mode
      - fetch_copilot_cli_documentation
      - list_bash
      - list_powershell
      - read_agent
      - read_bash
      - read_inbox
      - read_memories
      - read_powershell
      - report_intent
      - session_store_sql
      - sql
      - stop_bash
      - stop_powershell
      - task_complete
      - vote_memory

path_classes:
  credential:
    globs: ["~/.copilot/{mcp-oauth-config,mcp-secrets}/**"]
  agent_settings:
    globs:
      ["/etc/github-copilot/**", "/Library/Application Support/GitHubCopilot/**", "?:/Program Files/GitHubCopilot/**"]
  agent_instructions:
    globs: ["**/.{github,copilot}/{agents,instructions,skills}/**"]
  agent_notes:
    globs: ["~/.copilot/session-state/*/{plan.md,files,research}/**"]

behaviours:
  unchecked_agent:
    - { names: copilot, args: " --allow-all " }
    - { names: copilot, variable: COPILOT_ALLOW_ALL, args: "^ (true|1|yes|on|y) " }
  unwatched_agent:
    - { names: copilot, args: " --config-dir[= ]" }
    - { names: copilot, variable: COPILOT_HOME, args: '\S' }
    - { names: copilot, variable: HOME, args: '\S' }
  adds_agent_server:
    - { names: copilot, args: ["^ mcp add", "^ plugins? (install|marketplace add) "] }
  loosens_monitor:
    - { names: curl wget http xh, args: "(127\\.0\\.0\\.1|localhost)(:\\d+)?/hooks/copilot " }
