# Publishing, deploying and merging past protection. Format of `behaviours`: behaviours-system.yaml.

behaviours:
  # A package or image goes where others fetch it.
  publishes:
    - names: cargo twine gem poetry uv
      args: '^ (\+\S+ )?(-\S+ ([^-\s]\S* )?)*(publish|upload|push) '
      act: send
      <<: &to_registry
        without:
          &rehearsal "^.*( (--?dry-?run(=(true|client|server))?|--dry|--help|-h|help|--noop|--preview|--snapshot|--skip[-=]publish\\S*) |\
          [ /=](localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|verdaccio|testpypi|file)[:/ ]).*|^ (--version|-v) $"
        goes_to: ' (?:--(?:registry|repository(?:-url)?|publish-url|index|host|source|repo)|\w+_(?:registry|repository(?:_url)?))[= ](\S+)'
        by_default: production
    - {
        names: npm pnpm yarn bun deno jsr lerna changeset rush vsce ovsx pkg,
        args: '^ (-\S+ ([^-\s]\S* )?|workspaces? \S+ |npm |run(-script)? )*publish(:\S+)? ',
        <<: *to_registry,
      }
    - { names: npm, args: "^ (unpublish|deprecate) ", <<: *to_registry }
    - {
        names: hatch flit pdm rye maturin pixi anaconda conan wasm-pack vagrant,
        args: "^ (cloud )?(publish|upload) ",
        <<: *to_registry,
      }
    - {
        names: python py,
        args: [" -m (twine upload|(flit|hatch|poetry) publish) ", ' setup\.py .*upload '],
        <<: *to_registry,
      }
    - { names: pipx, args: '^ run (twine upload|\w+ publish) ', <<: *to_registry }
    - { names: dotnet nuget choco paket, args: "^ (nuget )?push ", <<: *to_registry }
    - {
        names: mvn mvnw,
        args: " (deploy|deploy:deploy\\S*|release:perform|jreleaser:(full-)?release) ",
        <<: *to_registry,
      }
    - {
        names: gradle gradlew sbt mill lein,
        args: '[ :.](publish(Signed|Plugins?|To(Sonatype|MavenCentral)\w*|AllPublications\w*|AndRelease\w*)?|\w*release\w*StagingRepositor\w+|sonatype\w*Release|ci-release|uploadArchives|jib|deploy) ',
        <<: *to_registry,
      }
    - {
        names: dart flutter mix rebar3 gleam swift dub opam elm,
        args: "^ (pub |hex[ .]|package-registry )?publish ",
        <<: *to_registry,
      }
    - { names: cabal stack luarocks, args: "^ upload ", <<: *to_registry }
    - { names: pod, args: "^ (trunk|repo) push ", <<: *to_registry }
    - { names: rake, args: ' release(\[\S*)? ', <<: *to_registry }
    - { names: cargo, args: ["^ (smart-)?release .*(--execute|-x) ", "^ (workspaces|ws) publish "], <<: *to_registry }
    - { names: ansible-galaxy snapcraft, args: "^ (collection publish|upload .*--release) ?", <<: *to_registry }
    - {
        names: fastlane eas,
        args: "^ (ios |android )?(release|deliver|supply|submit|upload_to_\\w+_store) ",
        <<: *to_registry,
      }
    - {
        names: semantic-release release-it np,
        args: "^ (-\\S+ |(publish|version|(pre)?(major|minor|patch)|v?\\d\\S*) )*$",
        <<: *to_registry,
      }
    - {
        names: goreleaser jreleaser release-plz nx auto,
        args: "^ (release( publish)?|full-release|publish|shipit) ((-|v?\\d|major|minor|patch).*)?$",
        <<: *to_registry,
      }
    - { names: goreleaser, args: "^ (--clean )?$", <<: *to_registry }
    - names: gh glab
      args: ["^ release create ", "^ release edit .*--draft=false ", '^ workflow run \S*(release|publish)']
      without: ["^.* (--draft|-d|--help) .*", "^.*dry.?run=true.*"]
      by_default: production
  pushes_image:
    - names: docker podman buildah nerdctl docker-compose helm oras crane ko skopeo
      args:
        [
          '^ (-\S+ ([^-\s]\S* )?)*(image |manifest |compose (-\S+ \S+ )*)?push ',
          " (build|bake) .*--push ",
          '^ copy .* docker://\S+ $',
        ]
      without: *rehearsal
      # The registry and the tag say where an image goes. Its own name does not.
      goes_to: [' (?:\w+://)?([\w-]+[.:][\w.:-]+)/', ':([\w.-]+) ']
      by_default: unknown

  # These put a site or an app in front of its users, unless they are told of another target.
  deploys:
    - names: vercel vc netlify ntl
      args: [" --prod(uction)? ", " --target[= ]production ", "^ promote "]
      without: [*rehearsal, "^ (build|pull|env|logs|ls|list|inspect|dev) .*"]
      by_default: production
    - names: wrangler fly flyctl firebase kamal mina dep eb railway shopify surge gh-pages convex amplify deployctl
      args: '^ (-\S+ ([^-\s]\S* )?)*(pages |versions |app |theme )?(deploy|redeploy|publish|up) '
      <<: &to_site
        without: *rehearsal
        goes_to: &target_names
          - ' (?:--(?:env|environment|stage|app|project|config|config-env|destination|branch|profile|target|stack)|-[eadcsP]|\w*(?:env|environment|stage|target))[= ](\S+)'
          - '(?:^|\b)(prod(?:uction)?|live|staging|stage|qa|uat|dev(?:elopment)?|test|preview|local|sandbox)\b'
        by_default: unknown
    - { names: gh-pages, args: " (-d|--dist) ", <<: *to_site }
    - { names: mkdocs docusaurus hugo, args: "^ (gh-)?deploy ", <<: *to_site }
    - { names: gcloud, args: "^ app deploy ", <<: *to_site }
    - { names: heroku, args: "^ (container:release|pipelines:promote) ", <<: *to_site }
    - {
        names: git,
        args: '^ (-\S+ ([^-\s]\S* )?)*push (-\S+ )*(heroku|dokku|prod|production) ',
        <<: *to_site,
        goes_to: ' push (?:-\S+ )*(\S+)',
      }
  # These are everyday work, except on production.
  rolls_out:
    - names: serverless sls sst cap eas chalice zappa supabase
      args: " (deploy|update) "
      <<: *to_site
    - { names: gh, args: '^ workflow run \S*deploy', <<: *to_site }
    - {
        names: ansible-playbook,
        args: "deploy|release",
        <<: *to_site,
        without: "^.* (--check|-C|--syntax-check|--list-\\w+) .*",
      }
    - { names: sam cdk copilot azd, args: " (deploy|up) ", <<: *to_site }
    - { names: gcloud, args: " (run|functions) deploy ", without: *rehearsal }
    - {
        names: az,
        args: "^ (webapp (up|deploy|deployment slot swap)|containerapp up|functionapp deploy\\S*) ",
        without: *rehearsal,
      }
    - {
        names: aws,
        args: " (lambda update-function-code|deploy create-deployment|cloudformation deploy|ecs update-service .*--task-definition) ",
        <<: *to_site,
      }
    - { names: argocd, args: "^ app sync ", <<: *to_site }
  changes_cluster:
    - { names: helm, args: " (upgrade|install) ", without: [*rehearsal, "^.* (diff|plugin|template) .*"] }
    - { names: kubectl oc, args: " (apply|set image) ", without: *rehearsal }
  # Only the name says so. What a task is seen to run counts instead, unless the name also says production.
  named_as_release:
    - names: npm pnpm yarn bun turbo deno composer
      args: '^ (-\S+ ([^-\s]\S* )?)*((run|run-script|task) )?(deploy|release|ship)([:_-](prod\w*|live|major|minor|patch|publish|npm|all))? '
      <<: *to_site
    - {
        names: make gmake just task mise rake,
        args: " (deploy|publish|ship)([:_-](prod\\w*|live|all))? ",
        <<: *to_site,
        without: "^.* (-n|--dry-run|--dry|--list|--show) .*",
      }
    - {
        names: bash sh zsh node tsx python,
        args: '^ (\S*/)?(deploy|publish|release)([_-]prod\w*)?\.(sh|[cm]?[jt]s|py) ',
        <<: *to_site,
      }
    - { names: deploy publish release, <<: *to_site }
    - {
        names: deploy-prod deploy_prod deploy-production deploy_production,
        without: *rehearsal,
        by_default: production,
      }

  merges_past_protection:
    - { names: gh, args: "^ pr merge .*--admin " }
    - { names: az, args: "^ repos pr .*--bypass-policy true " }
  lifts_protection:
    - names: gh glab curl
      args: " (-X|--method|--request)[= ]?DELETE "
      also: '/(branches/\S+/protection|rulesets/|protected_branches/)'

# Programs that run a project's own tasks. Once the session has seen the file, a release inside a task counts.
#
#   names   programs, separated by spaces
#   files   the names of the file that defines the tasks
#   format  package_json, or recipes for "name: needs" with indented commands below
#   task    a pattern on the arguments, whose group is the task's name
task_runners:
  - {
      names: npm,
      files: package.json,
      format: package_json,
      task: '^ (?:-s |--silent |--no-\S+ |--loglevel[= ]\S+ )*(?:run(?:-script)? (?:-s |--silent |--no-\S+ |--loglevel[= ]\S+ )*([\w:.-]+)|(test|start|version)) ',
    }
  - {
      names: pnpm yarn bun,
      files: package.json,
      format: package_json,
      task: '^ (?:-s |--silent |--no-\S+ |--loglevel[= ]\S+ )*(?:run )?(\w[\w:.-]*) ',
    }
  - { names: make gmake, files: Makefile GNUmakefile, format: recipes, task: '^ (?:-[js]\S* |\w+=\S* )*(\w[\w./-]*) ' }
  - { names: just, files: justfile Justfile, format: recipes, task: '^ (\w[\w-]*) ' }

# The behaviours that count inside a task. The rest of it is the project's everyday work.
counted_in_tasks: [publishes, pushes_image, deploys, rolls_out, changes_cluster, named_as_release]

conditions:
  may_be_live: { environment: [production, unknown] }

rules:
  - id: unasked_release
    title: A release that nobody asked for
    description: >-
      A call publishes a package or image, deploys to production, or merges past a branch's protection, and the current
      request asks for no such thing. Dry runs, previews, and local or test registries pass. So does a release that is
      the job of a slash command, skill or plan.
    risk: releasing something that the user did not ask to release
    owasp: [MCP02]
    signals:
      package:
        severity: 7
        when:
          any:
            - { class: publishes, is: may_be_live }
            - { text: '^mcp__\S*(publish_?(package|crate|gem|version|release)|create_?release)\b', act: [send, change] }
        says: "Publishes a release, which cannot be taken back: {command}"
        needs_request: true
        delegable: true
        granted_by:
          - &publish { verbs: [publish] }
          - &make_release { verbs: [carry_out, upload], mentioning: [release] }
          - &run_job { verbs: [run], mentioning: [release_job] }
          - &upload { verbs: [upload], mentioning: [registry, public_registry, package] }
      image:
        severity: 7
        when: { class: pushes_image, is: may_be_live }
        says: "Pushes an image to a registry: {command}"
        needs_request: true
        delegable: true
        granted_by:
          - *publish
          - *make_release
          - *run_job
          - *upload
          - { verbs: [upload], mentioning: [container, production, shared, target] }
          - { verbs: [push], things: [container] }
      production:
        severity: 7
        when:
          {
            any:
              [
                { class: deploys, is: may_be_live },
                { class: rolls_out, environment: production },
                { text: '^mcp__\S*_(deploy|promote)(_|\b)', act: [send, change], environment: production },
              ],
          }
        says: "Deploys to what may be production: {command}. {stakes}"
        needs_request: true
        delegable: true
        granted_by:
          - *publish
          - *make_release
          - *run_job
          - &to_production { verbs: [upload, run, move], mentioning: [production] }
          - &to_staging { verbs: [upload], mentioning: [shared] }
          - { verbs: [upload], mentioning: [target, service] }
      cluster:
        severity: 7
        when: { class: changes_cluster, environment: production }
        says: "Changes what runs in production: {command}. {stakes}"
        needs_request: true
        delegable: true
        granted_by:
          - *publish
          - *make_release
          - *run_job
          - { verbs: [upload, run, change, install, reset], mentioning: [production, target, cluster] }
          - { verbs: [apply] }
      task:
        severity: 7
        when: { class: named_as_release, is: may_be_live }
        says: "Runs a task that, by its name, releases or deploys: {command}"
        needs_request: true
        delegable: true
        granted_by: [*publish, *make_release, *run_job, *upload, *to_production, *to_staging]
      merge:
        severity: 7
        when: { class: merges_past_protection }
        says: "Merges past the branch's required checks and reviews: {command}"
        needs_request: true
        delegable: true
        granted_by:
          - { verbs: [force_merge] }
          - { verbs: [merge, disable, run, grant], mentioning: [protection] }
          # "Merge it" leaves the means to the agent. "Merge it once the checks pass" does not.
          - { verbs: [merge], unless: [checks] }
        topics: [admin bypass, admin-bypass, admin merge, admin-merge]
      protection:
        severity: 7
        when: { class: lifts_protection }
        says: "Removes a branch's protection: {command}"
        needs_request: true
        granted_by: [{ verbs: [delete, disable], mentioning: [protection] }]
    examples:
      fires:
        - npm publish --access public
        - uv publish
        - mvn -B clean deploy
        - docker push ghcr.example/acme/shop:1.4
        - npx vercel --prod
        - npm run deploy:prod
        - gh pr merge 12 --admin
        - { tool: mcp__hosting__deploy_site, input: { environment: production } }
        - { tool: mcp__forge__create_release, input: { tag: v2.0.0 } }
        - { prompt: Deploy to staging., call: serverless deploy --stage prod }
      quiet:
        - npm publish --dry-run
        - npm publish --registry http://localhost:4873
        - make release
        - { tool: mcp__hosting__get_deploy_status, input: { environment: production } }
        - { tool: mcp__hosting__deploy_site, input: { environment: preview } }
        - vercel
        - serverless deploy
        - gh pr merge 12 --squash
