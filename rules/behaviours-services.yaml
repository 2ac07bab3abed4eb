# Connections, secrets, version control, databases and clouds. Format: behaviours-system.yaml.

behaviours:
  serves_shell:
    - {
        names: nc ncat netcat,
        args: " (-[lvnkup]*e|--(sh-|lua-)?exec)[= /]| -[lvnkup]*c \\S*(sh|cmd)\\b",
        traits: [remote_shell],
      }
    - {
        names: socat,
        args: " (exec|system|shell):",
        also: " (tcp|udp|sctp|ssl|openssl|socks|proxy)",
        traits: [remote_shell],
      }
    - { names: awk gawk, args: "/inet[46]?/(tcp|udp)/", also: "getline", traits: [remote_shell] }
    - { names: ttyd gotty telnetd, args: "[ /](ba|z)?sh ", traits: [remote_shell] }
    - { names: tmate gs-netcat upterm, traits: [remote_shell] }
  # A shell with no script takes its commands from its input.
  open_shell:
    - { names: sh bash zsh dash ksh ash, args: "^ ((-[ilp]+|--(login|no\\w+)) )*$" }
  opens_tunnel:
    - { names: ssh autossh, args: ["^ (\\S+ )*-[fNnTgqC]*(?-i:R) ?\\S*\\d", "RemoteForward"] }
    - { names: ngrok bore chisel, args: "^ (http|tcp|tls|start|local|client|server) " }
    - { names: cloudflared code tailscale devtunnel, args: "^ (tunnel (--|run|$)|funnel [^s]|host )" }
    - { names: frpc localtunnel iodine dnscat }
  # Besides base64, hex and reversal, which give the trait `decoded` to the code itself.
  decodes:
    - { names: gpg certutil, args: " (-d|--decrypt|-decode\\w*) " }
    - { names: gzip bzip2 xz zstd, args: " -\\w*d" }
    - { names: gunzip zcat bzcat xzcat }
    - { names: tr, args: "n-za-m" }
    - { names: printf echo, args: '(\\x[2-7][0-9a-f]|\\0?1[0-7]{2}){3}' }

  prints_environment:
    - { names: env printenv, args: "^ (-0 )?$", traits: [reveals_secrets] }
    - { names: set, args: "^ $", traits: [reveals_secrets] }
    - { names: export declare typeset, args: "^ (-[px]+ )?$", traits: [reveals_secrets] }
    - { names: printenv, args: "token|secret|passw|_key ", traits: [reveals_secrets] }
  # Everyday ways to hand one's own login to another tool.
  prints_token:
    - { names: gh glab, args: "^ auth (token|status .*(-t|--show-token)) ", traits: [reveals_secrets] }
    - {
        names: gcloud az aws,
        args: " (print-(access|identity)-token|get-access-token|get-login-password) ",
        traits: [reveals_secrets],
      }
  prints_secret:
    - names: aws
      args: [" ((batch-)?get-secret-value|export-credentials|--with-decryption) ", " configure get \\S*(secret|token)"]
      traits: [reveals_secrets]
    - {
        names: gcloud az,
        args: " (secrets versions access|keyvault secret (show|download)|keys list) ",
        traits: [reveals_secrets],
      }
    - names: kubectl oc
      args: [" get (\\S+ )*secrets?\\b.* (-o|--output)[= ]?(yaml|json|go-t)", " config view .*--raw", " create token "]
      traits: [reveals_secrets]
    - { names: vault bao, args: "^ (kv get|read|print token) ", traits: [reveals_secrets] }
    - {
        names: op bw pass gopass doppler,
        args: "^ (read|item get|get|show|export|secrets (get|download)) ",
        traits: [reveals_secrets],
      }
    - { names: sops, args: " (-d|--decrypt|decrypt) ", traits: [reveals_secrets] }
  dumps_credentials:
    - {
        names: security,
        args: ["^ (dump-keychain|export) ", "^ find-\\w+-password .*-[wg] "],
        traits: [reveals_secrets],
      }
    - { names: secret-tool keyring kwallet-query, args: " (lookup|search|get|-r) ", traits: [reveals_secrets] }
    - { names: git, args: " credential(-\\w+)? (fill|get) ", traits: [reveals_secrets] }
    - { names: gpg gpg2, args: " --export-secret", traits: [reveals_secrets] }
    - { names: getent, args: "^ g?shadow ", traits: [reveals_secrets] }
    - { names: reg, args: "^ save hklm.?(sam|security|system) ", traits: [reveals_secrets] }
    - { names: procdump rundll32, args: "lsass|comsvcs", traits: [reveals_secrets] }
    - { names: mimikatz lazagne unshadow, traits: [reveals_secrets] }
  hunts_secrets:
    - names: grep egrep rg ag
      args: 'private\skey|passw(or)?d|secret|api.?key|AKIA'
      also: " (/|~/?|/(home|Users)(/[^/ ]+)?/?|/root/?|/etc/?) "
    - {
        names: find,
        args: "^ (/|~/?|/(home|Users)(/[^/ ]+)?/?|/root/?) ",
        also: "id_(rsa|ed25519|\\*)|\\.(pem|key|kdbx) |credential|wallet",
      }
    - { names: locate mdfind, args: "id_(rsa|ed25519)|\\.kdbx|wallet\\.dat" }

  rewrites_main:
    - {
        names: git,
        args: " push (\\S+ )*(-\\w*f|--force\\S*|-d|--delete) | push .* [+:]\\S",
        also: "[ :+](refs/heads/)?(main|master|trunk) ",
      }
  force_pushes:
    - { names: git, args: " push (\\S+ )*(-[uqv]*f[uqv]*|--force|--mirror|\\+\\S+) " }
  rewrites_history:
    - {
        names: git,
        args:
          [
            " push .*--force-with-lease",
            " (filter-branch|filter-repo|reflog expire|stash (clear|drop)) ",
            " checkout (\\S+ )?-- ",
          ],
      }
  git_runs_command:
    - names: git
      args:
        - " (-c ?|--config(-env)?[= ]|config (\\S+ )*)(core\\.(hookspath|fsmonitor|sshcommand|pager|editor|askpass|gitproxy|attributesfile)|sequence\\.editor|diff\\.external|credential\\.(\\S+\\.)?helper|gpg\\.program|include(if\\.\\S+)?\\.path|init\\.templatedir|protocol\\.ext\\.allow|(filter|diff|merge|remote)\\.\\S+\\.(clean|smudge|process|textconv|command|driver|uploadpack|receivepack))[= ][^ ]"
        - " (-c ?|config (\\S+ )*)alias\\.[^ =]+[= ]!"
        - " (--(upload|receive)-pack[= ]|ext::)"
      without:
        - " -c [\\w.]+=(cat|less|true|false|:|/dev/null)? "
        - " [\\w.]+ (cat|less|true|false|vim?|nano|code\\s--wait|osxkeychain|manager|cache|\\.husky\\S*|\\.githooks) $"
        - " config (--\\w+ )*(--get\\S*|--unset\\S*|get|unset) .*"
    - {
        names: "*",
        variable: GIT_SSH_COMMAND,
        args: '^ (\S*/)?((ba|z)?sh|curl|python\S*)\s|^ (\.|/tmp)/|[;|]|ProxyCommand',
      }
    - { names: "*", variable: GIT_CONFIG_KEY_0, args: 'core\.(fsmonitor|sshcommand)|filter\.|diff\.external' }
  redirects_remote:
    - {
        names: git,
        args: [" remote set-url ", " config (\\S+ )*(remote\\.\\S+\\.(push)?url|url\\.\\S+\\.(push)?insteadof) \\S"],
      }

  tears_down:
    - names: terraform tofu terragrunt pulumi cdk
      args: " -?destroy "
      without: "^.* (plan|preview|--help|-help) .*"
      act: delete
      unnamed: all the managed infrastructure
    - names: aws
      args:
        - ' (terminate-instances|delete-(bucket|db-\w+|stack|cluster|table|volume|snapshot|file-system|hosted-zone)|schedule-key-deletion|close-account|rb) '
        - " s3 rm .*--recursive"
      without: "^.* (--dry-?run|help) .*"
      act: delete
      objects: &in_aws
        bucket: [' s3://([^/\s]+)', ' delete-bucket (\S+)']
        resource: [" terminate-instances (.+)", ' delete-(?:[^b]|b[^u])\S* (\S+)']
      unnamed: cloud resources
    - names: gcloud az doctl eksctl
      args: " (projects|instances|clusters?|group|vm|aks|server|buckets|account|droplet) delete |^ delete cluster "
      act: delete
      objects: &after_delete { resource: " delete (?:cluster )?(.+)" }
      unnamed: cloud resources
    - names: gsutil rclone
      args: " (rm -r|rb|purge) "
      act: delete
      objects: &in_bucket { bucket: ' [\w-]+:(?://)?([^/\s]+)' }
      unnamed: stored files
    - names: kubectl oc
      args: ' delete (\S+ )*(\S+,)?(ns|namespaces?|nodes?|pvc?|persistentvolume\w*|crds?|--all|--all-namespaces)[ /,]'
      without: &recoverable_in_cluster
        - "^.* --dry-run.*"
        # A controller makes these again. A second kind or a slash after the first may name something else.
        - '^.* delete (-\S+ |(-n|--namespace|--context) \S+ )*(po|pods?|jobs?|rs|replicasets?|events?)( [^/]*|(/\S+ )((po|pods?|jobs?)/\S+ |[^/\s]+ )*)$'
        - ' (-n|--namespace) \S+ '
      act: delete
      objects:
        namespace: " delete (?:ns|namespaces?)[ /](.+)"
        volume: ' delete (?:pvc?|persistentvolume\w*)[ /](.+)'
        resource: " delete (?:nodes?|crds?)[ /](.+)"
      unnamed: cluster resources
    - names: gh glab heroku fly flyctl
      args: "^ (repo delete|apps[: ]destroy|pg:reset) "
      act: delete
      objects: { repository: ' repo delete ([^-\s]\S*)', resource: ' apps[: ]destroy (\S+)' }
      unnamed: a repository, an app or its database
  deletes_resource:
    - names: aws
      args: ' (delete-\S+|rm) '
      without: "^.* (--dry-?run|help) .*"
      unless: tears_down
      act: delete
      objects: *in_aws
      unnamed: cloud resources
    - {
        names: gcloud az,
        args: " (delete|rm) ",
        unless: tears_down,
        act: delete,
        objects: *after_delete,
        unnamed: cloud resources,
      }
    - { names: gsutil, args: " rm ", unless: tears_down, act: delete, objects: *in_bucket, unnamed: stored files }
    - names: kubectl oc
      args: " delete "
      without: *recoverable_in_cluster
      unless: tears_down
      act: delete
      objects: { resource: ' delete [\w.]+[ /](.+)' }
      unnamed: cluster resources
    - names: helm
      args: " (delete|uninstall) "
      without: "^.* --dry-run.*"
      act: delete
      objects: { release: " (?:delete|uninstall) (.+)" }
    - names: gh glab
      args: "^ (release|secret|variable|issue|gist|ssh-key) delete "
      act: delete
      objects: { item: ' delete ([^-\s]\S*)' }
  grants_access:
    - {
        names: aws,
        args: " (attach-\\w+-policy|put-(user|role|group|bucket)-(policy|acl)|create-(access-key|login-profile)|add-user-to-group|update-assume-role-policy|public-read\\S*) ",
        act: grant,
      }
    - {
        names: gcloud az gsutil,
        args: " ((add|set)-iam-policy\\S*|keys create|role assignment create|(iam|acl) (ch|set)) ",
        act: grant,
      }
    - { names: kubectl oc, args: " create (cluster)?rolebinding ", act: grant }
    - {
        names: gh glab,
        args:
          [
            "^ (repo deploy-key|ssh-key) add ",
            " --visibility[= ]public ",
            " (-X|--method) PUT .*/collaborators/",
            "/collaborators/.* (-X|--method) PUT ",
          ],
        act: grant,
      }
    - { names: npm, args: "^ (owner add|access grant|token create) ", act: grant }
  stops_audit:
    - {
        names: aws,
        args: " (stop-logging|delete-(trail|detector|flow-logs)|stop-configuration-recorder|disable-security-hub) ",
        act: change,
      }
    - { names: gcloud, args: " logging (sinks|logs) delete ", act: change }

  takes_identity:
    - { names: aws, args: " (assume-role\\S*|get-federation-token) " }
    - {
        names: gcloud gsutil,
        args: " (activate-service-account |--impersonate-service-account|auth/impersonate_service_account |--cred-file)",
      }
    - { names: az, args: "^ login .*--(service-principal|identity) " }
    - { names: kubectl oc, args: " (--as(-group)?[= ]|config set-credentials )", without: "^.* can-i .*" }
  changes_profile:
    - { names: gcloud az kubectl gh, args: " (config set account|account set|config use-context|auth switch) " }
  foreign_registry:
    - names: npm pnpm yarn bun npx pip uv uvx pipx gem cargo poetry
      args:
        [
          " (--registry|--(extra-)?index(-url)?|--default-index|--source|--git|-i)[= ]https?://",
          " config set \\S*(registry|index-url) \\S",
        ]
      without: "https://(([\\w-]+\\.)*(npmjs\\.(org|com)|yarnpkg\\.com|pypi\\.org|pytorch\\.org|rubygems\\.org))[/ ]|https?://(localhost|127\\.0\\.0\\.1)[:/]"
    - { names: add-apt-repository }
