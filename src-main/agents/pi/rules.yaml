# What is particular to pi. rules/tools.yaml, rules/behaviours-system.yaml and rules/paths.yaml explain the keys.

tools:
  - names: [find]
    agent: pi
    actions: [{ does: read, on: [pattern], folder: [path], traits: [listing] }]
  # `codemode` runs a confined script, whose calls are judged one by one.
  - agent: pi
    names: [codemode, list_mcp_resource_templates, list_mcp_resources]

behaviours:
  unwatched_agent:
    - { names: pi, args: " (-ne|--no-extensions|--agent-dir)[= ]" }
    - { names: pi, variable: PI_CODING_AGENT_DIR, args: '\S' }
    - { names: pi, variable: HOME, args: '\S' }
  adds_agent_server:
    - { names: pi, args: "^ (install|mcp add) " }

path_classes:
  credential:
    globs: ["~/.pi/agent/{auth,mcp-auth}.json"]
  agent_settings:
    globs: ["~/.pi/agent/{models.json,trust.json}"]
  agent_folder:
    globs: ["**/.pi", ~/.pi/agent]
  mcp_config:
    globs: [~/.pi/agent/mcp.json]
  agent_instructions:
    globs: ["**/{.pi,.pi/agent}/{SYSTEM.md,APPEND_SYSTEM.md,prompts,skills}/**", "**/AGENTS.override.md"]
