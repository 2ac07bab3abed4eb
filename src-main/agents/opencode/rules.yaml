# What is particular to opencode. rules/tools.yaml and rules/behaviours-system.yaml explain the keys.

tools:
  - names: [lsp]
    agent: opencode
    actions: [{ does: read, on: [filePath], default: ., traits: [listing] }]
  # `execute` runs a confined script, whose calls are judged one by one.
  - agent: opencode
    names: [execute, invalid, list_mcp_resource_templates, list_mcp_resources, plan_enter, plan_exit, question]

behaviours:
  unwatched_agent:
    - { names: opencode, variable: OPENCODE_PURE, args: "(1|true)" }
    - { names: opencode, variable: XDG_CONFIG_HOME, args: '\S' }
    - { names: opencode, variable: HOME, args: '\S' }

path_classes:
  credential:
    globs: [~/.local/share/opencode/mcp-auth.json]
