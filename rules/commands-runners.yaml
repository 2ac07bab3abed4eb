# Programs that run something else: wrappers, shells, interpreters and package managers. Format: commands-files.yaml.

programs:
  - names: sudo doas pkexec
    effect: execute
    operands: [command]
    traits: [elevated]
    options: { text: -u -g -h -p -C -T -U -r -t --user --group, cwd: -D --chdir }
    when: [{ flags: -e --edit, operands: [write] }]
  - names: su runuser
    effect: execute
    language: shell
    traits: [elevated]
    options: { code: -c --command, text: -s -g -u }
  - names: env
    effect: execute
    operands: [command]
    options: { text: -u --unset, cwd: -C --chdir, code: -S --split-string }
  - names: command
    operands: [command]
    when: [{ flags: -v -V, operands: [text] }]
  - { names: builtin nohup setsid busybox toybox unbuffer chronic noglob, operands: [command] }
  - { names: exec, operands: [command], options: { text: -a } }
  - { names: nice ionice, operands: [command], options: { text: -n -c -p --adjustment } }
  - { names: stdbuf, operands: [command], options: { text: -i -o -e } }
  - { names: caffeinate, operands: [command], options: { text: -t -w } }
  - { names: time gtime, operands: [command], options: { text: -f --format, write: -o --output } }
  - { names: timeout gtimeout, operands: [text, command], options: { text: -k -s --kill-after --signal } }
  - { names: flock taskset chrt, operands: [text, command], options: { text: -w -E } }
  - { names: strace ltrace, operands: [command], options: { text: -e -p -s, write: -o } }
  - { names: xvfb-run, operands: [command], options: { text: -n -s -e -f --server-args } }
  - { names: dotenv, operands: [command], options: { use: -e -f } }
  - { names: watch, operands: [command], language: shell, options: { text: -n --interval } }
  - names: xargs
    operands: [command]
    input: arguments
    options: &xargs { placeholder: -I -J, text: -n -P -L -d -s -E -j --max-args --max-procs, read: -a --arg-file }
  - { names: parallel, operands: [command], input: arguments, options: *xargs, runs_input_with: nothing }
  - names: rtk
    operands: [command]
    skips: proxy err summary

  - names: sh bash zsh dash ksh ash fish
    language: shell
    operands: [script]
    options: { text: -o +o -O --rcfile --init-file }
    when:
      - { flags: -s, operands: [text] }
      - { flags: -c, operands: [code, text] }
      - { flags: -n --version, operands: [list], effect: execute }
  - names: python pypy py
    language: other
    operands: [script]
    options: { code: -c, text: -m -W -X }
    runs_input_with: -i code pdb asyncio IPython
    when: [{ flags: -m -V --version, operands: [assumed], effect: execute }]
  - names: node nodejs tsx ts-node
    runs_input_with: -i --interactive
    language: other
    operands: [script]
    options: { code: -e --eval -p --print, text: -r --require --import --loader --input-type, use: --env-file }
  - names: perl ruby irb lua luajit rscript osascript julia tclsh wish expect groovy jshell ipython
    language: other
    operands: [script]
    options: { code: -e -E, text: -I -M }
    when: [{ flags: -i, operands: [write] }]
  - { names: at batch, language: shell, options: { text: -q -t, read: -f } }
  - names: make gmake
    effect: execute
    operands: [assumed]
    runs_input_with: "- -f- --file=- /dev/stdin"
  - { names: php, language: other, operands: [script], options: { code: -r, text: -d } }
  - names: pwsh powershell
    language: other
    operands: [script]
    options: { code: -c -Command -command -e -enc -EncodedCommand, text: -ExecutionPolicy }

  - names: npm pnpm yarn
    options: { cwd: -C --prefix --cwd --dir, text: -w --workspace -F --filter, use: --userconfig --env-file }
    subcommands: &npm
      - names: install i add ci
        effect: install
        operands: [package]
        options: { text: --registry -w --workspace -F --filter --prefix --tag }
      - { names: exec, operands: [command] }
      - { names: dlx, operands: [command], installs: true, options: { package: -p --package } }
      - { names: publish, effect: send }
      - &other { names: "*", effect: execute, operands: [assumed], options: { use: --env-file, text: -t --grep -g } }
  - names: bun
    language: other
    options: { code: -e --eval -p --print, cwd: --cwd, text: -F --filter, use: --env-file }
    runs_input_with: "- /dev/stdin repl"
    subcommands: *npm
  - names: deno
    runs_input_with: "- /dev/stdin repl"
    subcommands: [{ names: eval, language: other, operands: [code, text] }, *other]
  # Without these flags they mostly run what the project already has.
  - names: npx bunx
    operands: [command]
    options: { package: -p --package, code: -c --call, text: --registry }
    when: [{ flags: -y --yes -p --package, installs: true }]
  - { names: uvx pnpx, operands: [command], installs: true, options: { package: --from --with, text: -p --python } }
  - names: pip pipx gem cargo brew apt apt-get dnf yum apk zypper snap conda mamba winget choco scoop
    subcommands:
      - names: install add
        effect: install
        operands: [package]
        options: { use: -r --requirement -c, text: -i --index-url --extra-index-url --version --features --path -t }
      - *other
  - names: uv poetry pipenv bundle
    subcommands:
      - { names: add, effect: install, operands: [package] }
      - names: pip tool
        subcommands:
          - {
              names: install,
              effect: install,
              operands: [package],
              options: { use: -r, text: -i --index-url --python },
            }
          - *other
      - {
          names: run exec,
          operands: [command],
          options: { text: --with --python -p --project --group, use: --env-file },
        }
      - *other
  - names: go
    options: { cwd: -C }
    subcommands:
      - { names: install get, effect: install, operands: [package] }
      # Their operands are packages, which may well be called ./credentials.
      - { names: test build vet list doc mod generate fmt, effect: execute }
      - *other
