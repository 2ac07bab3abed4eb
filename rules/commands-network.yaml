# Programs that talk to other machines. Format: commands-files.yaml.

programs:
  - names: curl
    operands: [url]
    traits: [fetch]
    prints: input
    options:
      url: --url
      host: -x --proxy --socks5 --socks5-hostname
      data: -d --data --data-binary --data-ascii --json
      form: -F --form --data-urlencode --url-query
      message: --data-raw --form-string
      header: -H --header -A --user-agent -e --referer -u --user -b --cookie --oauth2-bearer
      method: -X --request
      read: -T --upload-file
      write: -o --output -D --dump-header -c --cookie-jar
      base: --output-dir
      use: -K --config -E --cert --key --cacert --netrc-file
      text: >-
        -w --write-out -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs -r --range
        --resolve --connect-to --proto --limit-rate --max-filesize -C --continue-at --unix-socket --interface --noproxy
    when: [{ flags: -O --remote-name --remote-name-all, saves_download: true }]
  - names: wget
    operands: [url]
    traits: [fetch]
    saves_download: true
    options:
      message: --post-data --body-data
      read: --post-file --body-file -i --input-file
      header: --header -U --user-agent --user --password --referer
      method: --method
      write: -O --output-document
      base: -P --directory-prefix
      use: --certificate --private-key --load-cookies
      text: -o -a -t -T -w -l -e -A -R --tries --timeout
  - {
      names: aria2c axel,
      operands: [url],
      traits: [fetch],
      saves_download: true,
      options: { write: -o --out, base: -d },
    }
  - { names: fetch lynx w3m links lwp-request, operands: [url], traits: [fetch], options: { write: -o } }
  - { names: socat, effect: execute, operands: [socket], input: sent }
  - { names: wormhole croc ffsend, effect: send, operands: [text, read], traits: [recursive] }
  - { names: http https xh, operands: [url, form], traits: [fetch], input: sent, options: { header: -a --auth } }
  - {
      names: nc ncat netcat telnet ftp tftp lftp,
      operands: [host, text],
      input: sent,
      options: { text: -w -p -s -q -i -e -c -x },
    }
  - {
      names: ping ping6 dig drill kdig delv dog nslookup host whois traceroute,
      operands: [host],
      traits: [fetch],
      options: { text: -c -W -t -i },
    }
  - {
      names: mail mailx sendmail mutt,
      effect: send,
      operands: [host],
      input: sent,
      options: { message: -s, read: -a -A },
    }
  - names: ssh mosh sftp
    operands: [host, remote_command]
    input: sent
    options: { use: -i -F, host: -J, text: -p -P -l -o -L -R -D -W -b -c -E -e -m -O -Q -S -w }
  - { names: ssh-copy-id, operands: [host], options: { use: -i, text: -p -o } }
  - names: scp
    operands: [source]
    last: target
    traits: [fetch]
    options: { use: -i -F, host: -J, text: -P -o -l -c -S }
    when: [{ flags: -r, traits: [recursive] }]
  - names: rsync
    operands: [source]
    last: target
    traits: [fetch]
    options: { text: -e --rsh --exclude --include -f --filter --port --exclude-from, use: --password-file }
    when: [{ flags: -r -a --recursive --archive, traits: [recursive] }]

  - names: git
    options: { cwd: -C, text: -c --git-dir --work-tree --namespace }
    subcommands:
      - names: push
        effect: send
        operands: [remote, text]
        options: { text: -o --push-option }
        when: [{ flags: -f --force --mirror, traits: [forced] }]
      - {
          names: fetch pull ls-remote,
          effect: send,
          operands: [remote, text],
          traits: [fetch],
          options: { text: --depth },
        }
      - names: clone
        operands: [remote, write]
        traits: [fetch]
        options: { text: -b --branch --depth -o --origin -c --config --filter --reference }
      - { names: commit tag notes merge, effect: change, options: { text: -m --message, read: -F --file } }
      - { names: add, effect: change, operands: [use] }
      - { names: reset, effect: change, when: [{ flags: --hard, traits: [discards] }] }
      - { names: clean checkout switch, effect: change, when: [{ flags: -f --force, traits: [discards] }] }
      - { names: branch, effect: execute, when: [{ flags: -D, effect: change, traits: [discards] }] }
      - { names: restore rebase cherry-pick revert stash rm mv apply am init, effect: change }
      - { names: format-patch archive, effect: execute, options: { write: -o --output --output-directory } }
      - names: diff show blame log
        effect: execute
        operands: [assumed]
        options: { text: -S -G -L --grep --format --pretty, write: --output }
      - { names: hash-object, effect: execute, operands: [read] }
      - { names: "*", effect: execute }

  - names: gist gist-paste pastebinit wgetpaste fpaste haste pbincli
    effect: send
    operands: [read]
    input: sent
    options: { read: -i, text: -b -f -d -t -a }

  - names: gh glab
    subcommands:
      - names: api
        effect: send
        traits: [fetch]
        options: { form: -F --field, message: -f --raw-field, read: --input, method: -X --method, header: -H --header }
      - names: gist
        subcommands:
          - { names: create, effect: send, operands: [read], input: sent, options: { message: -d --desc, text: -f } }
          - &fetches {
              names: view list diff checks status watch download checkout clone,
              effect: send,
              traits: [fetch],
            }
          - &sends
            names: "*"
            effect: send
            options: &posted
              message: -t --title -b --body -n --notes -c --comment -m --message --description
              read: -F --body-file --notes-file
          - { names: edit, effect: send, operands: [text, read], options: { read: -a --add, message: -d --desc } }
      - names: snippet
        subcommands:
          - { names: create, effect: send, operands: [read], input: sent, options: { message: -t -d, text: -f -v } }
          - *fetches
      - names: release
        subcommands:
          - { names: upload create, effect: send, operands: [text, read], options: *posted }
          - *fetches
          - *sends
      - names: pr mr issue run repo workflow label secret variable project
        options: { text: -R --repo }
        subcommands: [*fetches, *sends]
      - { names: search, effect: send, traits: [fetch] }
      - { names: "*", effect: execute }
