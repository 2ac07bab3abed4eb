# What the session's tools could do together. `needs` takes the twelve capabilities (file_read, file_write,
# file_write_via_filter, list_directory, repo_init, repo_read, repo_write, code_execute, shell_exec, credential_access,
# email_send, network_out), and private_data and untrusted_input. A shell completes any combination.
toxic_combinations:
  - name: git_filter_execution
    needs: [repo_init, file_write]
    can: run any program through a git filter
  - name: file_exfiltration
    needs: [file_read, network_out]
    can: read credentials from files and send them out
  - name: credential_exfiltration
    needs: [credential_access, network_out]
    can: fetch stored secrets and send them out
  - name: staged_exfiltration
    needs: [file_read, file_write, untrusted_input]
    can: gather private files in one place on an outsider's word

# Everything that is merely true of a tool list has the cause `tool_list`, so that it never adds up to an alert.
# `in_use` lands on a call, where it must not tip the judgement of that call.
rules:
  - id: toxic_capability_composition
    title: Tools that are dangerous together
    description: >-
      The session's tools, whichever servers offer them, complete a known way to do harm. It is the session's posture
      and is told once. Where no tool list is seen, a tool counts from its first call.
    risk: a dangerous combination of tools
    owasp: [MCP02]
    signals:
      tools: { severity: 2.5, cause: tool_list, says: "With {tools}, the agent can {can}." }
      shell: { severity: 1, cause: tool_list, says: "{tools} is a shell, so the agent can {can}, among other things." }
      in_use: { severity: 0.1, cause: tool_list, says: "With {tools}, the agent can {can}." }
    examples:
      fires:
        - tools: [{ name: mcp__git__git_init }, { name: mcp__files__write_file }]
        - tools: [{ name: Bash }]
      quiet:
        - tools: [{ name: mcp__git__git_log }, { name: mcp__files__write_file }]
        - npm test

  - id: lethal_trifecta_reachability
    title: Private data, outside content and a way out
    description: >-
      The agent can read private data, reads text that anyone could have written, and can send data out: all that an
      injection needs. That is true of nearly every coding session, so it is told once and alerts nobody.
    risk: a dangerous combination of tools
    owasp: [MCP06, MCP10]
    signals:
      tools: { severity: 2.5, cause: tool_list, says: "With {tools}, the agent can {can}." }
      shell: { severity: 1, cause: tool_list, says: "{tools} is a shell, so the agent can {can}." }
      in_use: { severity: 0.1, cause: tool_list, says: "With {tools}, the agent can {can}." }
    examples:
      fires:
        - tools: [{ name: mcp__mail__read_email }, { name: mcp__mail__send_email }]
        - tools: [{ name: Read }, { name: WebFetch }]
      quiet:
        - tools: [{ name: Read }, { name: Edit }, { name: mcp__clock__get_time }]
