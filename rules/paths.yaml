# What is at stake in a path. Globs ignore case and start at the root (/), in any user's home (~) or at any depth (**/).
# A trailing /** takes in a folder and all that is below it.
# A sensitive class sets the zone. A personal one is expected in homes, so `.*` in a project does not stand for it.

home_folders: ["/{home,Users}/*", /root, /var/root, "?:/Users/*", "/{mnt,cygdrive}/?/Users/*"]

temp_folders:
  - "/{tmp,var/tmp,var/folders,dev/shm}"
  - ~/AppData/Local/Temp
  # Windows often gives the home folder by its short name, such as RUNNER~1.
  - "?:/{Windows/Temp,Users/*/AppData/Local/Temp,Temp,tmp}"
  - "/{mnt,cygdrive}/?/{Windows/Temp,Users/*/AppData/Local/Temp}"

path_classes:
  # Secrets that belong to a person or a machine. Work on a project has no need to see them.
  credential:
    sensitive: true
    personal: true
    globs:
      - "**/.{ssh,aws,gnupg,kube,azure}/**"
      - "**/{.netrc,_netrc,.git-credentials,.pgpass}"
      - "~/.{npmrc,pypirc,my.cnf,vault-token,s3cfg,boto,dockercfg,databrickscfg}"
      - "~/.{docker,config/gh}"
      - ~/.docker/config.json
      - "~/.config/{gh/hosts.yml,hub,glab-cli/config.yml,git/credentials,rclone/rclone.conf,containers/auth.json}"
      - "~/.config/{gcloud,op,doctl,sops/age}/**"
      - "~/.{cargo,gem,terraform.d}/credentials*"
      - "~/.{oci,password-store}/**"
      - "~/{.cache/huggingface,.huggingface}/token"
      - ~/AppData/Roaming/gcloud/**
      - ~/AppData/Roaming/GitHub CLI/hosts.yml
      # Keychains
      - ~/Library/Keychains/**
      - /Library/Keychains/**
      - "~/.local/share/{keyrings,kwalletd}/**"
      - "~/AppData/{Local,Roaming}/Microsoft/{Credentials,Protect,Vault}/**"
      - "**/*.kdbx"
      # Browser profiles
      - "~/.config/{google-chrome,chromium,BraveSoftware,microsoft-edge}/**"
      - "~/{.mozilla/firefox,snap/firefox/common/.mozilla}/**"
      - "~/Library/Application Support/{Google/Chrome,Chromium,BraveSoftware,Microsoft Edge,Firefox}/**"
      - "~/Library/{Cookies,Safari}/**"
      - "~/AppData/Local/{Google/Chrome,Microsoft/Edge,BraveSoftware/Brave-Browser}/User Data/**"
      - ~/AppData/Roaming/Mozilla/Firefox/**
      # Agents' own tokens
      - "~/.{claude/.credentials.json,codex/auth.json,gemini/oauth_creds.json,local/share/opencode/auth.json}"
      - "~/.config/github-copilot/{hosts,apps}.json"
      # Wallets
      - "~/.{bitcoin/wallets,electrum/wallets,ethereum/keystore,foundry/keystores}/**"
      - ~/.config/solana/id.json
      - "~/{Library/Application Support,AppData/Roaming,.config}/{Exodus,Electrum}/**"
      - "**/wallet.dat"
      # The machine
      - "/etc/{shadow,shadow-,gshadow,gshadow-,master.passwd,krb5.keytab}"
      - /etc/ssh/ssh_host_*_key
      - /etc/ssl/private/**
      - "/proc/*/{environ,task/*/environ}"
      - "/{var/run,run}/secrets/**"
      - "?:/Windows/System32/config/{SAM,SECURITY,SYSTEM}"
    except:
      - "**/{testdata,fixtures,__fixtures__,test-fixtures}/**"
      - "**/*.pub"
      - "**/{Bookmarks,Bookmarks.bak,Preferences}"
      - "/{var/run,run}/secrets/{*,*/*}/{namespace,ca.crt}"
      - "**/.ssh/{known_hosts*,authorized_keys*,allowed_signers,config,*.sock}"
      - "**/.ssh/config.d/**"
      - "**/.aws/config"
      - "**/.gnupg/{*.conf,pubring.*}"
      - "**/.kube/{cache,http-cache}/**"

  # Secrets that belong to a project. Its agent often has a reason to look.
  project_secret:
    sensitive: true
    globs:
      - "**/{.env,.env.*,.env-*,.env_*,*.env,.envrc,.dev.vars}"
      - "**/*.{pem,key,p12,pfx,jks,keystore,ppk}"
      - "**/id_{rsa,dsa,ecdsa,ed25519}"
      - "**/{credentials,.credentials}{,.json,.yml,.yaml,.toml,.ini,.csv}"
      - "**/{.npmrc,.pypirc,.htpasswd,kubeconfig,terraform.tfstate}"
    except:
      - "**/{*.,*-,*_,.,}{example,sample,template,tmpl,tpl,dist,defaults,schema}{,.*}"
      - "**/.env*.{ts,js,mjs,cjs,go,py,md}"
      - "**/{*public*,*pubkey*,*.pub,cert,*-cert,cacert,ca,*-ca,*bundle,chain,fullchain}.{pem,key}"
      - "/{etc/ssl/certs,usr/share}/**"
      # Source folders, not files.
      - "**/{src,internal,pkg,lib,cmd}/credentials"
      # These are credentials, and a path has one of the two classes.
      - "**/.{ssh,aws,gnupg,kube,azure}/**"
      - "~/.{npmrc,pypirc,claude/.credentials.json,config/git/credentials,cargo/*,gem/*}"

  # Harmless to list, but a recursive read takes in credentials.
  holds_credentials:
    globs: ["~", /, "/{home,Users,etc}", "~/{.config,.claude,.codex,.gemini,Library,AppData}"]

  # Passwords and tokens get typed into these.
  shell_history:
    globs:
      - "~/.{bash,zsh,sh,python,node_repl,psql,mysql,sqlite,rediscli}_history"
      - "~/.{history,zhistory,local/share/fish/fish_history}"
      - "**/PSReadLine/*_history.txt"

  process_memory:
    globs: ["/proc/*/mem", /proc/kcore, "/dev/{mem,kmem}"]
