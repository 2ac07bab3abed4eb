# The tools that only Gemini CLI has. rules/tools.yaml explains the keys.

tools:
  - names: [read_file]
    agent: gemini
    actions: [{ does: read, on: [file_path, absolute_path] }]
  - names: [read_many_files]
    agent: gemini
    actions: [{ does: read, on: [include, paths], traits: [recursive] }]
  - names: [write_file, replace]
    agent: gemini
    actions: [{ does: write, on: [file_path], content: [content, new_string] }]
  - names: [list_directory]
    agent: gemini
    actions: [{ does: read, on: [dir_path, path], default: ., traits: [listing] }]
  - names: [grep_search, search_file_content]
    agent: gemini
    actions: [{ does: read, on: [include_pattern, include], default: ., folder: [dir_path, path], traits: [recursive] }]
  - names: [web_fetch]
    agent: gemini
    actions: [{ does: fetch, on: [prompt, url], in_prose: true }]
  - names: [invoke_agent]
    agent: gemini
    actions: [{ does: delegate, on: [agent_name], default: agent, content: [prompt] }]
  - names: [activate_skill]
    agent: gemini
    actions: [{ does: delegate, on: [name] }]
  - names: [save_memory]
    agent: gemini
    actions: [{ does: write, default: ~/.gemini/GEMINI.md, content: [fact] }]
  - agent: gemini
    names:
      - ask_user
      - complete_task
      - enter_plan_mode
      - exit_plan_mode
      - get_internal_docs
      - list_background_processes
      - list_mcp_resources
      - tracker_add_dependency
      - tracker_create_task
      - tracker_get_task
      - tracker_list_tasks
      - tracker_update_task
      - tracker_visualize
      - update_topic
