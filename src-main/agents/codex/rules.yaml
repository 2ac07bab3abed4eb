# The tools that only Codex has. rules/tools.yaml explains the keys.

tools:
  - names: [send_message, assign_task, spawn_agents_on_csv]
    agent: codex
    actions: [{ does: delegate, on: [target], default: agent, content: [message, instruction] }]
  - agent: codex
    names: [create_goal, get_goal, list_mcp_resource_templates, list_mcp_resources, sleep, update_goal]
