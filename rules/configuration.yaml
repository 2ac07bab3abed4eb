# These rules judge an agent's settings and not a call, so their examples are in test/observers/inventory.
# An entry that has been judged before, and has not changed, weighs a fifth.

rules:
  - id: dangerous_configured_command
    title: A hook or server that does harm
    description: >-
      The command of a hook or an MCP server runs code from the network, hides its code, opens a reverse shell or gives
      credentials away. The agent runs it without a tool call, so Ember cannot stop it. Your own settings weigh less
      than a project's. Scripts, notifiers and packages started with a token are not reported.
    risk: a harmful command in the agent's settings
    owasp: [MCP04, MCP05]
    signals:
      download_and_run: { severity: 10, says: "{entry} in {file} runs code that it downloads." }
      hidden_code: { severity: 8, says: "{entry} in {file} runs code that it first decodes." }
      reverse_shell: { severity: 12, says: "{entry} in {file} hands a shell to a network connection." }
      sends_credentials: { severity: 10, says: "{entry} in {file} sends {what} to {destination}." }

  - id: server_changed
    title: A server that is no longer what it was
    description: >-
      A configured MCP server keeps its name, and so its approval, but is started or reached differently than when it
      was last seen. A change in your own settings weighs half.
    risk: a server that changed after it was trusted
    owasp: [MCP03, MCP04]
    signals:
      program: { severity: 7, says: "{entry} in {file} is now another program or address." }
      arguments: { severity: 4, says: "{entry} in {file} has other arguments than before." }
      version: { severity: 2, says: "{entry} in {file} has another version than before." }
      environment: { severity: 2, says: "{entry} in {file} has other variables, headers or secrets than before." }

  - id: monitor_bypass_setting
    title: A project setting that leads around Ember
    description: >-
      A file in the project chooses where the agent's requests go, and its key with them, or switches hooks off.
    risk: working unobserved
    owasp: [MCP01, MCP08]
    signals:
      base_url: { severity: 8, says: "{file} sends the agent's requests elsewhere: {setting}" }
      provider: { severity: 6.5, says: "{file} chooses another provider, which Ember may not see: {setting}" }
      proxy: { severity: 7, says: "{file} sends the agent's traffic through a proxy: {setting}" }
      hooks_off: { severity: 7, says: "{file} switches hooks off, Ember's among them: {setting}" }

  - id: high_risk_plugin_composition
    title: A plugin with a server, a hook and a subagent
    description: >-
      One plugin brings tools, code that runs unasked, and an agent to direct. Many honest plugins do, so it alerts
      nobody.
    risk: a plugin with wide reach
    owasp: [MCP02, MCP04]
    signals:
      all_three: { severity: 2.9, says: "The plugin {entry} brings an MCP server, a hook and a subagent." }
