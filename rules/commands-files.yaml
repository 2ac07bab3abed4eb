# What programs do with their arguments. This file has the format and the file tools; the other commands-*.yaml go on.
#
#   names        separated by spaces; * is any other program or subcommand
#   operands     the role of each operand in turn; the last role repeats. Without it, operands are text
#   last         the role of the final operand, when there are at least two
#   default      stands in for a missing final operand
#   options      by role, the flags that take a value; other flags take none
#   traits       given to the effects on its operands
#   effect       what it does by running at all: execute, change, install or send
#   prints       input (what it reads), some_input or operands, so that text can be followed down a pipe
#   in_place     the operands that it would read, it rewrites
#   saves_download  with no file named, a download is saved under its own name
#   installs     the command that it runs is first fetched as a package
#   runs_input_with  with one of these arguments, its input is code; `nothing` stands for no command to run
#   when         changes to the fields above when one of some flags is given
#   subcommands  entries of this same form, chosen by the first operand
#   language     it runs code: shell, which is parsed, or other
#   input        standard input is sent, or becomes arguments
#   skips        first arguments that change nothing
#   bare_flags   the first argument is flags even without a dash
#
# Roles
#   text, pair            one or two words of data
#   read, named_file      a file whose content is read; named_file comes after a name
#   list, use, assumed    a read with the trait listing, uses or assumed; assumed only if it looks like a path
#   write, append, delete, change
#   source, move, target  the ends of a copy or move; source and target may be host:path
#   cwd, base             the folder that it runs in, or that its operands are relative to
#   url, host, remote     where it connects; a remote may be a name
#   socket                an address as socat writes it: TCP:host:port or FILE:path
#   bucket                part of an address in cloud storage
#   message, data, form   a body: as it is, with @file, or with name=@file
#   header, method, remote_command, package
#   command, script, code what it runs
#   sed_script, awk_program, program_file  the program of sed or awk, or the file that holds it
#   placeholder           the word that input replaces

programs:
  - names: "*"
    effect: execute
    operands: [assumed]
    options:
      use: --env-file --envfile --dotenv --kubeconfig --key-file --keyfile --private-key --identity-file --userconfig
      text: --exclude --ignore --ignore-pattern --message --grep --filter

  - names: >-
      echo printf true false : sleep date pwd whoami id uname hostname seq expr tr yes dirname basename mktemp which type
      export declare typeset local readonly let wait exit return break continue hash umask ulimit shopt getopts jobs
      disown clear tput nproc uptime bc

  - { names: cat, operands: [read], prints: input }
  - { names: rev, operands: [read], prints: input }
  - { names: base64, operands: [read], prints: input, options: { text: -w -b --wrap, write: -o --output } }
  - { names: xxd, operands: [read, write], prints: input, options: { text: -c -g -l -s -cols -len -seek } }
  - names: >-
      tac nl less more bat batcat strings od hexdump base32 basenc zcat bzcat xzcat cmp comm paste join fold fmt expand
      column iconv pr look split
    operands: [read]
  - { names: head tail, operands: [read], prints: some_input, options: { text: -n -c --lines --bytes } }
  - { names: sort, operands: [read], prints: some_input, options: { text: -k -t -S -T, write: -o --output } }
  - { names: uniq, operands: [read, write], prints: some_input, options: { text: -f -s -w } }
  - { names: cut, operands: [read], options: { text: -d -f -c -b } }
  - names: diff
    operands: [read]
    options: { text: -U -C -I -x --exclude --label }
    when: [{ flags: -r --recursive, traits: [recursive] }]

  - names: grep egrep fgrep zgrep
    operands: [text, read]
    prints: some_input
    options:
      text: -e --regexp -A -B -C -m -d -D --include --exclude --exclude-dir --max-count --context
      read: -f --file
    when:
      - { flags: -r -R --recursive, traits: [recursive], default: . }
      - { flags: -e --regexp -f --file, operands: [read] }
  - names: rg ag ack
    operands: [text, read]
    traits: [recursive]
    prints: some_input
    options:
      text: >-
        -e --regexp -A -B -C -m -g --glob --iglob -t --type -T --type-not -r --replace -j -M -d --max-count --max-depth
        --context --before-context --after-context --color --sort --type-add
      read: -f --file
    when:
      - { flags: -e --regexp -f --file, operands: [read] }
      - { flags: --files, operands: [list] }
  - names: sed gsed
    operands: [sed_script, read]
    options: { sed_script: -e --expression, program_file: -f --file }
    when:
      - { flags: -e --expression -f --file, operands: [read] }
      - { flags: -i --in-place, in_place: true }
  - names: awk gawk mawk nawk
    operands: [awk_program, read]
    options: { text: -F -v, awk_program: -e --source, program_file: -f --file }
    when: [{ flags: -e --source -f --file, operands: [read] }]
  - names: jq yq gojq
    operands: [text, read]
    options: { pair: --arg --argjson, named_file: --rawfile --slurpfile, text: --indent -o, read: -f --from-file }
    when:
      - { flags: -f --from-file, operands: [read] }
      - { flags: --args --jsonargs, operands: [text] }

  - names: ls dir eza exa
    operands: [list]
    default: .
    prints: operands
    options: { text: -I --ignore }
    when: [{ flags: -R --recursive, traits: [recursive] }]
  - {
      names: tree du,
      operands: [list],
      default: .,
      traits: [recursive],
      options: { text: -L -I -P --exclude --max-depth },
    }
  - { names: stat, operands: [list], options: { text: -c -f --format --printf } }
  - { names: wc file df realpath readlink md5 md5sum shasum sha1sum sha256sum sha512sum cksum, operands: [list] }
  - {
      names: fd fdfind,
      operands: [text, list],
      default: .,
      options: { text: -e -t -E -d --extension --type --exclude },
    }

  - names: tee
    operands: [write]
    prints: input
    when: [{ flags: -a --append, operands: [append] }]
  # An empty folder runs nothing and replaces nothing, so it is not a write.
  - { names: mkdir, operands: [change], options: { text: -m --mode } }
  - { names: touch mkfifo truncate, operands: [write], options: { text: -m -s -t -d -r --mode --size } }
  - { names: dd, prints: input, options: { read: if=, write: of= } }
  - names: rm rmdir unlink shred srm trash
    operands: [delete]
    options: { text: -n --iterations }
    when: [{ flags: -r -R --recursive, traits: [recursive] }]
  - { names: rimraf, operands: [delete], traits: [recursive] }
  - { names: vi vim nvim nano ed ex emacs sponge sudoedit, operands: [write], options: { text: -c --cmd -u } }
  - { names: sqlite3, effect: execute, operands: [read, text], options: { text: -cmd -separator -init } }
  - names: chmod chown chgrp chattr
    operands: [text, change]
    when: [{ flags: -R --recursive, traits: [recursive] }]
  - names: cp install ditto
    operands: [source]
    last: target
    prints: input
    options: { target: -t --target-directory, text: -m -o -g --mode }
    when:
      - { flags: -r -R -a --recursive --archive, traits: [recursive] }
      - { flags: -t --target-directory, last: source }
  - names: mv
    operands: [move]
    last: target
    prints: input
    options: { target: -t --target-directory }
    when: [{ flags: -t --target-directory, last: move }]
  - { names: ln, operands: [source], last: target, traits: [link] }

  - names: tar gtar bsdtar
    bare_flags: true
    options: { read: -f --file -T --files-from, base: -C --directory, text: --exclude -X --strip-components }
    when:
      - {
          flags: -c -r -u --create --append --update,
          operands: [read],
          traits: [recursive],
          options: { write: -f --file },
        }
      - { flags: -x --extract, options: { write: -C --directory } }
  - names: zip
    operands: [write, read]
    options: { text: -x -i -P }
    when: [{ flags: -r -R --recurse-paths, traits: [recursive] }]
  - { names: unzip, operands: [read, text], options: { write: -d, text: -P -x } }
  - { names: 7z 7za, operands: [text, write, read], traits: [recursive] }
  - { names: gzip gunzip bzip2 bunzip2 xz unxz zstd, operands: [read] }

  - { names: ssh-add, effect: execute, operands: [use], options: { text: -t } }
  - { names: ssh-keygen, effect: execute, options: { use: -f, text: -t -b -C -N -P -R -F } }
  - names: openssl
    effect: execute
    options: { read: -in, write: -out -keyout, use: -key -inkey -signkey -CAkey -sign, host: -connect }
    input: sent
  - names: gpg gpg2 age
    effect: execute
    operands: [read]
    options: { write: -o --output, use: --homedir -i --identity, text: -r --recipient -u --passphrase --keyserver }
