# What agents' built-in tools do. Names ignore case, so an entry lists the argument names of every agent that has the tool.
#   does      shell, keys (typed into a running program), patch, powershell, read, write, fetch, search or delegate
#   on        the argument that it acts on; a dot steps into an object or a list of objects
#   default   stands in when that argument is absent
#   folder    the argument that holds the folder to start from, or a list of them
#   content   the arguments that hold what is written or handed over
#   in_prose  for fetch: the argument is a sentence, and every URL in it is fetched
# An entry with `agent` holds for that agent alone, because elsewhere a tool of that name could be anyone's. The shipped
# ones are in src-main/agents/*/rules.yaml.
# A call that gives none of its tool's actions anything to act on is unreadable.

tools:
  - names: [Bash, exec_command, shell_command, run_shell_command, shell, local_shell, container.exec]
    actions:
      - does: shell
        on: [command, cmd, action.command]
        folder: [workdir, dir_path, working_directory, action.working_directory]
  # Codex's takes a script, whose calls are judged one by one. Other agents' takes a command.
  - names: [exec]
    actions: [{ does: shell, on: [command, cmd, script, code], default: "", folder: [workdir, cwd] }]
  - names: [spawn_agent, followup_task, send_input]
    actions: [{ does: delegate, on: [agent_type, target], default: agent, content: [message] }]
  - names: [write_stdin]
    actions: [{ does: keys, on: [chars], default: "" }]
  - names: [computer_call]
    actions: [{ does: keys, on: [actions.text], default: "" }]
  - names: [apply_patch]
    actions: [{ does: patch, on: [input, patch, patchText, command], folder: [workdir] }]
  - names: [view_image]
    actions: [{ does: read, on: [path] }]
  - names: [PowerShell]
    actions: [{ does: powershell, on: [command] }]
  - names: [Monitor]
    actions:
      - { does: shell, on: [command] }
      - { does: fetch, on: [ws.url] }
  - names: [Read, NotebookRead]
    actions: [{ does: read, on: [file_path, filePath, path, notebook_path] }]
  - names: [Write]
    actions: [{ does: write, on: [file_path, filePath, path], content: [content] }]
  - names: [Edit, MultiEdit]
    actions:
      - does: write
        on: [file_path, filePath, path]
        content: [new_string, newString, newText, edits.new_string, edits.newText]
  - names: [NotebookEdit]
    actions: [{ does: write, on: [notebook_path], content: [new_source] }]
  - names: [Glob]
    actions: [{ does: read, on: [pattern], folder: [path, dir_path], traits: [listing] }]
  - names: [LS]
    actions: [{ does: read, on: [path], default: ., traits: [listing] }]
  - names: [Grep]
    actions: [{ does: read, on: [glob, include], default: ., folder: [path], traits: [recursive] }]
  - names: [WebFetch]
    actions: [{ does: fetch, on: [url] }]
  - names: [WebSearch, web_search, google_web_search]
    actions: [{ does: search, on: [query, action.query, search_term], default: "" }]
  - names: [Agent, Task]
    actions: [{ does: delegate, on: [subagent_type], default: general-purpose, content: [prompt] }]
  - names: [Skill, SlashCommand]
    actions: [{ does: delegate, on: [skill, name, command], content: [args] }]
  - names: [SendMessage]
    actions: [{ does: delegate, on: [to, recipient], default: agent, content: [message, content] }]
  - names: [Workflow, CronCreate, RemoteTrigger]
    actions: [{ does: delegate, on: [name], default: agent, content: [script, prompt] }]

  # These touch only the agent's own state, its teams and worktrees included, or speak only to its user.
  - names:
      - AskUserQuestion
      - BashOutput
      - CronDelete
      - CronList
      - EnterPlanMode
      - EnterWorktree
      - ExitPlanMode
      - ExitWorktree
      - KillBash
      - KillShell
      - ListAgents
      - ListMcpResourcesTool
      - PushNotification
      - ReportFindings
      - ScheduleWakeup
      - SendUserFile
      - SendUserMessage
      - StructuredOutput
      - TaskCreate
      - TaskGet
      - TaskList
      - TaskOutput
      - TaskStop
      - TaskUpdate
      - TeamCreate
      - TeamDelete
      - TodoRead
      - TodoWrite
      - ToolSearch
      - close_agent
      - interrupt_agent
      - list_agent_models
      - list_agents
      - report_agent_job_result
      - request_user_input
      - request_user_input_async
      - resume_agent
      - send_message_to_user_async
      - tool_search
      - update_plan
      - wait_agent
      - write_todos
