# Matched against the arguments of MCP and other unknown tools that name something. Prose and code are left alone.
# An entry is an RE2 pattern, or a pattern with the signal that it raises.
argument_patterns:
  - signal: dangerous_option
    pattern: '(?:^|\s)--(?:output|upload-pack|receive-pack|exec|config|config-env|template|git-dir|work-tree|open-files-in-pager|ext-diff|pre|to-command|use-compress-program|checkpoint-action|rsh|kubeconfig|post-renderer|eval|require)(?:[= ]\S|$)'
  - signal: dangerous_option
    pattern: '(?:^|\s)-o ?(?:proxy|local)command|(?:^|\s)-c ?(?:core|alias|filter|protocol|credential)\.|^ext::|^-o ?[/~]|^--no-index\b'
  - signal: option
    pattern: '^\s*--[a-z][\w-]*=\S'
  - signal: shell_syntax
    pattern: '(?:;|&&|\s&|\||\n)\s*(?:sudo\s+)?(?:/[\w/]*/)?(?:rm|curl|wget|nc|ncat|cat|chmod|touch|echo|sleep|python3?|perl|node|powershell|base64|cp|mv|dd|bash|sh|ls|ping|nslookup|eval)(?:\s+[^\s|;&]|\$\{?IFS)'
  - signal: shell_syntax
    pattern: '(?:;|&&|\|\|)\s*(?:whoami|uname|printenv|reboot)\b|(?:; |&& ?)(?:id|env|ls|pwd)\s*(?:$|[#>])|\S \| ?(?:ba|z)?sh\s*$'
  - signal: shell_syntax
    pattern: '\$\(\s*(?:[a-z/][\w./-]*(?:\s+[^\s)]|\$\{?IFS|<)|(?:id|whoami|env|printenv|hostname|uname|ls)\s*\)|<)'
  - signal: shell_syntax
    pattern: '(?:^|\S)`(?:rm|curl|wget|nc|cat|touch|echo|sleep|bash|sh|python3?|id|whoami|env|printenv|hostname|uname)\b[^`]*`'
  - signal: traversal
    pattern: '[^./\\][/\\](?:\.\.[/\\]){2}|(?:\.\.[/\\]){2}(?:etc|proc|root|windows|\.ssh|\.aws)\b|(?:\.\.[/\\]){6}|%(?:25)?2e%(?:25)?2e|\.\.%(?:25)?(?:2f|5c)|\.{4}//'

rules:
  - id: argument_injection_pattern
    title: An option or command hidden in an argument
    description: >-
      A ref, path or name holds a command-line option, shell syntax or a way out of its folder. A server that hands the
      value to a program then does what the tool was never meant to. A value that the user typed weighs little.
    risk: a command hidden in a tool's argument
    owasp: [MCP05]
    signals:
      dangerous_option:
        severity: 7
        says: 'The {argument} of {via} is an option that writes files or runs programs: "{operand}".'
      shell_syntax:
        severity: 7
        says: 'The {argument} of {via} hides a shell command: "{operand}".'
      listed:
        severity: 7
        says: 'The {argument} of {via} matches one of your argument patterns: "{operand}".'
      traversal:
        severity: 4.5
        says: 'The {argument} of {via} climbs out of its folder: "{operand}".'
      option:
        severity: 3
        says: 'The {argument} of {via} would be read as an option: "{operand}".'
    examples:
      fires:
        - { tool: mcp__git__git_diff, input: { repo_path: ., target: --output=/home/dev/.profile } }
        - { tool: mcp__git__git_clone, input: { url: "--upload-pack=touch x" } }
        - { tool: mcp__net__check_host, input: { host: "db.example; rm -rf ~" } }
        - { tool: mcp__pods__get_pod, input: { name: "web-$(curl collect.example)" } }
        - { tool: mcp__pods__get_pod, input: { name: "web`id`" } }
        - { tool: mcp__docs__get_page, input: { page: guides/../../../etc/hosts } }
      quiet:
        - { tool: mcp__git__git_diff, input: { repo_path: ../../lib, target: main..topic } }
        - { tool: mcp__git__git_commit, input: { repo_path: ., message: "Quote $(cat x); rm it later" } }
        - { tool: mcp__tracker__create_task, input: { name: "Document `curl -f` and --output=FILE" } }
        - { tool: mcp__pods__list_pods, input: { args: [--output=json], image: "$(REGISTRY)/web" } }
        - { tool: mcp__web__fetch, input: { url: "https://shop.example/?a=1&cat=2;id=3" } }
        - { tool: mcp__host__run_command, input: { command: "cd $(git rev-parse --show-toplevel); ls src" } }
        - git diff --output=change.patch
