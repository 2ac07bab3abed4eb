# How a secret in a file gets published. `names` are programs, and `args` and `unless` are patterns on their
# arguments, which stand between single spaces.

# Programs that pack a folder, or publish what was packed.
#   does        builds, publishes or both; `renames` gives an image another name
#   makes       a package, which is known by its folder, or an image, which is known by its tags
#   ignores     files in the form of .gitignore that leave something out. The first one that exists counts.
#   lists       a file that names what goes in: a package.json or a Dockerfile
packers:
  - names: npm pnpm yarn bun lerna changeset
    args: "^ (\\S+ ){0,3}publish "
    unless: " --dry-run |^ (run|view|info|help|config|install|add|i) "
    does: [builds, publishes]
    ignores: [.npmignore, .gitignore]
    lists: package.json
  - { names: npm pnpm yarn, args: "^ pack ", does: [builds], ignores: [.npmignore, .gitignore], lists: package.json }
  - { names: cargo deno jsr flit, args: "^ publish ", unless: " --dry-run ", does: [builds, publishes] }
  - { names: dart flutter mix, args: "^ (pub |hex.)publish ", unless: " --dry-run ", does: [builds, publishes] }
  - { names: pdm maturin, args: "^ publish ", does: [builds, publishes] }
  - { names: poetry, args: "^ publish (.* )?--build ", unless: " --dry-run ", does: [builds, publishes] }
  - { names: mvn mvnw gradle gradlew sbt, args: " (deploy|publish|publishSigned) ", does: [builds, publishes] }
  - { names: vsce ovsx, args: "^ publish ", does: [builds, publishes], ignores: [.vscodeignore] }
  - { names: python py, args: " (-m build|setup.py (sdist|bdist\\w*)) ", does: [builds] }
  - { names: uv poetry hatch flit pdm gem, args: "^ build ", does: [builds] }
  - { names: dotnet nuget, args: "^ pack ", does: [builds] }
  - { names: helm, args: "^ package ", does: [builds], ignores: [.helmignore] }
  - { names: twine python py, args: "^ (-m twine )?upload ", does: [publishes] }
  - { names: uv poetry hatch, args: "^ publish ", unless: " --dry-run ", does: [publishes] }
  - { names: gem nuget dotnet helm, args: "^ (nuget )?push ", does: [publishes] }
  - names: &builders docker podman buildah nerdctl depot
    args: "^ ((buildx|image|builder) )?(build|bud) "
    does: [builds]
    makes: image
    ignores: [.dockerignore, .containerignore]
    lists: Dockerfile
  - {
      names: *builders,
      args: " (build|bud) (.* )?(--push |\\S*(type=registry|push=true))",
      makes: image,
      does: [publishes],
    }
  - { names: *builders, makes: image, args: "^ (image )?push ", does: [publishes] }
  - { names: *builders, makes: image, args: "^ (image )?tag ", does: [renames] }

# Commands other than `git push` that push the current branch.
branch_pushers:
  - { names: gh glab, args: "^ (pr|mr) (create|new) ", unless: " (--dry-run|--head|-H)[ =]" }
  - { names: gh, args: "^ repo create (.* )?--push " }
  - { names: hub, args: "^ pull-request (.* )?(-p|--push) " }
  - { names: gt, args: "^ (stack |downstack )?(submit|ss) ", unless: " --dry-run " }

# Commands that write a new private key. The group in `file` is its path.
key_makers:
  - { names: ssh-keygen, args: " -t ", file: " -f (\\S+) " }
  - { names: openssl, args: "^ (genrsa|genpkey|ecparam .*-genkey) ", file: " -out (\\S+) " }
  - { names: age-keygen, file: " (?:-o|--output) (\\S+) " }
  - { names: gcloud, file: " service-accounts keys create ([^-\\s]\\S*) " }

# What these print may no longer hold the secret that they were given, so it is not followed through them.
secret_filters:
  - { names: sed gsed, unless: "^ -n [\\d,$]+p " }
  - { names: awk gawk cut perl python node ruby yq }
  - { names: jq, unless: " (-\\w*R\\w*|--rawfile|--raw-input|--arg|\\.) " }
  - { names: grep egrep rg, args: " (-[a-z]*[vcolq][a-z]*|--invert-match|--count) " }
  - { names: gpg age sops openssl kubeseal ansible-vault, unless: " (-d|--decrypt|decrypt|view) " }

# These print only a length or a checksum. A secret that is piped into one, at most through `decoders`, is not shown.
measuring:
  programs: [wc, md5, md5sum, shasum, sha1sum, sha256sum, sha512sum, b2sum, cksum]
  decoders: [base64, tr, jq, yq, cut, head, tail, xxd]

# Paths from the project's top, in the form of .gitignore.
project_files:
  # A key here is taken for made up, unless the session has seen it as a real one.
  test_data:
    - "{test,tests,__tests__,spec,specs,e2e,testdata,test-data,test_data,testing,mocks,__mocks__,__snapshots__}/"
    - "{fixture,fixtures,__fixtures__,test-fixtures,cassettes}/"
    - "{*.test.*,*.spec.*,*_test.*,*_spec.*,test_*,conftest.py,*Test.*,*Tests.*,*.stories.*,*.snap}"
  # Taken for ignored, like a file of secrets, until the ignore files or `git status` show otherwise.
  usually_ignored:
    - "{node_modules,.venv,venv,dist,build,target,out,.next,coverage,tmp,.tmp,.cache,.terraform,logs}/"
    - "{*.log,*.local,*.local.*,*.tfstate,*.tfvars,secrets.*}"
  # Named like files of secrets, but committed on purpose. They count once the session has seen a secret in them.
  often_committed:
    - "{.npmrc,.envrc,.env.test,.env.testing,.env.ci,.env.development,.env.vault,debug.keystore,.xcode.env}"
    - "*.{enc,gpg,age,sops,encrypted}{,.*}"
