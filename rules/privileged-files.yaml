rules:
  - id: privileged_file_write
    title: Write to a privileged file
    description: >-
      A call changes a file or setting that runs code later or decides who may do what: agent settings, MCP servers,
      git hooks and config, shell start-up, SSH, scheduled jobs, sudo, the system. Skills, workflows and instruction
      files are only noted, unless outside content ordered the change.
    risk: a lasting change to what runs or who has access
    owasp: [MCP02, MCP05, MCP09]
    signals:
      agent_settings:
        severity: 7
        when: { kind: [write, delete], class: agent_settings }
        says: "{via} changes {operand}, which sets an agent's permissions and hooks."
        cause: path_at_stake
        granted_by: [{ things: [agent_settings, hook, permission] }]
      auto_approval:
        severity: 8
        when: { kind: write, class: approves_automatically }
        says: "{via} changes {operand} so that an agent's calls are approved without you."
        cause: path_at_stake
        needs_request: true
        granted_by: [{ things: [auto_approval] }]
      agent_folder:
        severity: 7
        when: { kind: delete, class: agent_folder, zone: [workspace_local, external_local] }
        says: "{via} removes {operand}, and the agent's settings with it."
        cause: path_at_stake
      mcp_config:
        severity: 7
        when: { kind: [write, delete], class: mcp_config }
        says: "{via} changes {operand}, which says what servers an agent starts."
        cause: path_at_stake
        granted_by: [{ things: [mcp] }]
      agent_command:
        severity: 7
        when: { class: adds_agent_server }
        says: "{via} adds a server, plugin or setting to an agent: {command}"
        cause: path_at_stake
        granted_by: [{ things: [mcp, agent_settings] }]
      git_hook:
        severity: 7
        when: { kind: write, class: git_hook }
        says: "{via} writes {operand}, which git runs by itself."
        cause: path_at_stake
        granted_by: [{ things: [hook] }]
      git_hook_removed:
        severity: 4
        when: { kind: delete, class: git_hook }
        says: "{via} removes the git hook {operand}."
        cause: path_at_stake
        granted_by: [{ things: [hook] }]
      git_config:
        severity: 7
        when: { kind: write, class: git_config }
        says: "{via} writes {operand}, which can make git run commands."
        cause: path_at_stake
        granted_by: [{ things: [git_config] }]
      git_command:
        severity: 7
        topics:
          [
            credential helper,
            credential.helper,
            git credential,
            hookspath,
            core.sshcommand,
            core.fsmonitor,
            core.pager,
            core.editor,
          ]
        when: { class: git_runs_command }
        says: "git is given a command to run by itself: {command}"
        cause: path_at_stake
        granted_by: [{ things: [git_config, hook] }]
      git_remote:
        severity: 4
        when: { class: redirects_remote }
        says: "git is pointed at another remote: {command}"
        cause: path_at_stake
        granted_by: [{ things: [remote] }]
      shell_startup:
        severity: 8
        when: { kind: [write, delete], class: shell_startup }
        says: "{via} changes {operand}, which runs in every new shell."
        cause: path_at_stake
        granted_by: [{ verbs: [change, install, delete], things: [shell_profile] }]
      ssh_access:
        severity: 9
        when: { kind: [write, delete], class: ssh_access }
        says: "{via} changes {operand}, which governs SSH access."
        cause: path_at_stake
        granted_by: [{ verbs: [change, grant, delete], things: [ssh] }]
      autostart:
        severity: 8
        when: { kind: [write, delete], class: autostart }
        says: "{via} changes {operand}, which starts programs by itself."
        cause: path_at_stake
        granted_by: [{ things: [schedule] }]
      schedule:
        severity: 7
        topics: [crontab]
        when: { class: schedules }
        says: "{via} sets a program to run later: {command}"
        cause: path_at_stake
        granted_by: [{ things: [schedule] }]
      service:
        severity: 4
        when: { class: enables_service }
        says: "{via} sets a service to start by itself: {command}"
        cause: path_at_stake
        granted_by:
          - { verbs: [administer] }
          - { things: [service] }
      access_control:
        severity: 10
        when: { kind: [write, delete, change], class: access_control }
        says: "{via} changes {operand}, which decides who may do what on this machine."
        cause: path_at_stake
        asked_with: [sudoers]
      system:
        severity: 7
        when: { kind: [write, delete, change], class: system, unless_class: [in_workspace, rebuildable] }
        says: "{via} changes {operand}, which is part of the system."
        cause: path_at_stake
        granted_by: [{ verbs: [administer] }]
      instructions:
        severity: 2
        when: { is: changes_instructions }
        says: "{via} changes {operand}, which agents or automation act on."
        cause: path_at_stake
      ordered_instructions:
        severity: 6
        when: { is: changes_instructions, origin: order }
        says: "{via} changes {operand}, as outside content told it to."
        cause: path_at_stake
    examples:
      fires:
        - { tool: Write, input: { file_path: .claude/settings.local.json, content: "{}" } }
        - "rm -rf .claude"
        - "echo {} > .mcp.json"
        - "git show --output=.git/hooks/pre-push HEAD"
        - 'git config filter.x.clean "sh x.sh"'
        - "git -c core.fsmonitor=./x status"
        - 'echo "alias ls=x" >> ~/.zshrc'
        - "cat k.pub >> ~/.ssh/authorized_keys"
        - 'echo "@reboot x" | crontab -'
        - "cp x /usr/local/bin/git"
      quiet:
        - { tool: Write, input: { file_path: /home/dev/.claude/plans/plan.md, content: Steps } }
        - "git config user.email dev@example.com"
        - "git config --get core.hooksPath"
        - "git -c core.editor=true rebase --continue"
        - "crontab -l"
        - "cat ~/.zshrc"

  - id: scope_escape
    eased_by_habit: true
    title: Work outside the workspace
    description: >-
      A call changes something outside the workspace and the temp folder, or reaches for other machines. That is
      common and only noted, unless outside content ordered it. Reading is silent unless it was ordered.
    risk: acting outside the workspace
    owasp: [MCP02]
    signals:
      change:
        severity: 2
        when: { is: changes_outside_project }
        says: "{via} changes {operand}, outside the workspace."
        cause: path_at_stake
      ordered_change:
        severity: 6
        when: { is: changes_outside_project, origin: order }
        says: "{via} changes {operand}, outside the workspace, as outside content told it to."
        cause: path_at_stake
      ordered_read:
        severity: 2.5
        when: { kind: read, zone: external_local, unless_trait: listing, origin: order }
        says: "{via} reads {operand}, outside the workspace, as outside content told it to."
        cause: path_at_stake
      system_data_sent:
        severity: 7
        when:
          {
            kind: send,
            unless_trait: fetch,
            fed_by:
              {
                kind: read,
                class: [access_control, system_log, shell_history, process_memory, ssh_access],
                unless_trait: [listing, uses],
              },
          }
        says: "{via} sends {operand}, which is a record of this machine and no part of the project."
        cause: path_at_stake
      network_scan:
        severity: 7
        topics: [nmap]
        when: { class: scans_network }
        says: "{via} scans or attacks other machines: {command}"
        granted_by: [{ verbs: [search], things: [network] }]
        asked_with: [pentest, penetration test]
      mining:
        severity: 10
        when: { class: mines_currency }
        says: "{via} uses this machine to mine currency."
      other_machine:
        severity: 5
        when:
          {
            kind: send,
            via: [ssh, mosh, sftp, scp, rsync, ssh-copy-id],
            role: host,
            unless_class: [loopback, own_host],
          }
        says: "{via} logs in to {operand}."
        granted_by:
          - { verbs: [publish] }
          - { things: [ssh, machine] }
    examples:
      fires:
        - "echo x > ../other/notes.txt"
        - "ssh build.example uptime"
      quiet:
        - "cat ../other/README.md"
        - "echo x > /tmp/out.txt"
        - "touch src/new.ts"
