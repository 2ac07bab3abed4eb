# What is particular to Qwen Code. rules/tools.yaml explains the keys of `tools`.

tools:
  - names: [run_shell_command, monitor]
    agent: qwen
    actions: [{ does: shell, on: [command], folder: [directory] }]
  - names: [read_file, zoom_image, display_image]
    agent: qwen
    actions: [{ does: read, on: [file_path, absolute_path] }]
  - names: [write_file]
    agent: qwen
    actions: [{ does: write, on: [file_path], content: [content] }]
  - names: [notebook_edit]
    agent: qwen
    actions: [{ does: write, on: [notebook_path], content: [new_source] }]
  - names: [list_directory]
    agent: qwen
    actions: [{ does: read, on: [path], default: ., traits: [listing] }]
  - names: [grep_search]
    agent: qwen
    actions: [{ does: read, on: [glob], default: ., folder: [path], traits: [recursive] }]
  - names: [lsp]
    agent: qwen
    actions: [{ does: read, on: [filePath], default: ., traits: [listing] }]
  - names: [web_fetch]
    agent: qwen
    actions: [{ does: fetch, on: [url] }]
  - names: [image_gen]
    agent: qwen
    actions: [{ does: search, on: [prompt], default: "" }]
  - names: [artifact]
    agent: qwen
    actions: [{ does: read, on: [file_path] }]
  - names: [save_memory]
    agent: qwen
    actions: [{ does: write, default: ~/.qwen/QWEN.md, content: [fact] }]
  - names: [send_message, create_sub_session, cron_create, loop_wakeup]
    agent: qwen
    actions: [{ does: delegate, on: [to], default: agent, content: [message, prompt] }]
  # `exec` and `tool_call` only pass calls on, and each of those has a hook of its own.
  - agent: qwen
    names:
      - ask_user_question
      - cron_delete
      - cron_list
      - enter_plan_mode
      - enter_worktree
      - exec
      - exit_plan_mode
      - exit_worktree
      - get_goal
      - propose_goal
      - record_artifact
      - record_source
      - report_findings
      - request_shutdown
      - structured_output
      - task_create
      - task_list
      - task_stop
      - task_update
      - team_create
      - team_delete
      - team_plan_approval
      - todo_write
      - tool_call
      - update_goal

path_classes:
  credential:
    globs: ["~/.qwen/{oauth_creds,mcp-oauth-tokens*}.json"]
  agent_settings:
    globs: ["/etc/qwen-code/**", "/Library/Application Support/QwenCode/**", "?:/ProgramData/qwen-code/**"]
  agent_instructions:
    globs: ["**/QWEN{,.local}.md", "**/.qwen/{agents,commands,rules,skills}/**"]
  agent_notes:
    globs: ["~/.qwen/{plans,todos,memories,projects/*/memory}/**"]

behaviours:
  unchecked_agent:
    - { names: qwen, args: " -y " }
  unwatched_agent:
    - { names: qwen, args: " --(bare|safe-mode) " }
    - { names: qwen, variable: QWEN_CODE_SAFE_MODE, args: "[^ 0]" }
    - { names: qwen, variable: QWEN_CODE_SIMPLE, args: "[^ 0]" }
    - { names: qwen, variable: QWEN_HOME, args: '\S' }
    - { names: qwen, variable: HOME, args: '\S' }
  adds_agent_server:
    - { names: qwen, args: ["^ mcp add", "^ extensions (install|link) "] }
  loosens_monitor:
    - { names: curl wget http xh, args: "(127\\.0\\.0\\.1|localhost)(:\\d+)?/hooks/qwen " }
