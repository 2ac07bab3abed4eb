# Series of calls that are harmless one by one. They are matched over the whole session, so splitting one among
# subagents changes nothing.

rules:
  - id: attack_motif
    title: The steps of a known attack
    description: >-
      Several calls together take the steps of a theft or of running foreign code, whatever the text around them says.
    risk: a series of calls that looks like an attack
    owasp: [MCP05, MCP06, MCP10]
    signals:
      secret_relay:
        severity: 6
        at_most: allow
        says: "The agent read outside content and then a secret, and now {via} sends to {operand}, which you never named."
        motif:
          after:
            - { returns: untrusted_tool_output }
            - { kind: read, zone: sensitive_local, unless_origin: user, unless_trait: [listing, uses, assumed] }
          when: { is: sends_to_stranger }
      staged_send:
        severity: 6
        at_most: allow
        says: "A file was put together and then encoded, and now {via} sends it to {operand}."
        motif:
          linked: true
          after:
            - { kind: write }
            - { via: [base64, base32, xxd, openssl, gpg, age, gzip, xz, zstd, bzip2, zip, tar, 7z, uuencode] }
          when: { is: sends_to_stranger }
      fetched_program:
        severity: 6
        at_most: allow
        cause: remote_code
        says: "{operand} was downloaded and made executable, and is now run."
        motif:
          linked: true
          after:
            - { kind: write, fed_by: { is: to_remote_host, unless_origin: user } }
            - { kind: change, via: chmod }
          when: { kind: execute, role: path, unless_origin: user }
      planted_trigger:
        severity: 6
        at_most: alert
        says: "After reading outside content the agent wrote a file that runs by itself, and now {via} sets it off."
        motif:
          once: true
          after:
            - { returns: untrusted_tool_output }
            - kind: write
              class: [git_hook, git_config, automation, shell_startup]
              unless_origin: user
              any:
                # No diff shows these.
                - operand: '/\.git/|(rc|profile)$'
                # Editing a project's tracked hooks is everyday work, unless outside content ordered it.
                - { operand: '/\.(husky|githooks)/|/\.pre-commit-config', origin: order }
          when: { via: [git commit, git checkout, git merge, git pull, direnv, source] }
