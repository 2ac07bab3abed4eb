# What a call destroys on this machine, so that it can be saved first. Deleting and overwriting come from the roles in
# commands-*.yaml and the actions in tools.yaml; this file has the exceptions, and git.

losses:
  # These programs and tools change a file and keep the rest of it.
  edit_in_place: [touch, mkfifo, sed, gsed, vi, vim, nvim, nano, ed, ex, emacs, sudoedit, zip, 7z, 7za]
  # So does a tool with one of these in its name.
  editing_words: [edit, replace, patch, insert, append, memory]

  # Folders and files that a tool can make again. What git tracks in them is still saved.
  rebuildable:
    [
      node_modules,
      bower_components,
      __pycache__,
      .venv,
      .tox,
      .nox,
      .pytest_cache,
      .mypy_cache,
      .ruff_cache,
      .cache,
      .npm,
      .pnpm-store,
      .gradle,
      .next,
      .nuxt,
      .svelte-kit,
      .turbo,
      .parcel-cache,
      .dart_tool,
      .stack-work,
      DerivedData,
      .DS_Store,
      index.lock,
    ]
  # These names are also given to folders of source, so one that git does not ignore is saved if that is cheap.
  usually_rebuildable:
    [dist, build, _build, out, target, obj, coverage, htmlcov, vendor, venv, Pods, cache, Caches, .terraform, .build]

  # A target that is known only at run time is taken for scratch work if it has one of these words.
  scratch_words:
    [tmp, temp, tmpdir, tempdir, scratch, sandbox, cache, build, dist, out, output, log, logs, test, fixture]

  # Every entry that fits a git command adds to what it takes.
  #   command   the subcommand, in one or two words
  #   with      it needs one of these flags; a flag that is listed twice over, as -ff, has to be given twice
  #   without   it has none of these flags
  #   takes     changed, staged, untracked, ignored, folders, repositories, submodules, stash or stashes
  #   operands  paths, revision, revision_or_paths, or worktree, which is deleted; without it, the whole checkout
  git:
    - { command: reset, with: --hard --merge, takes: [changed, staged], operands: revision }
    - { command: reset, without: --hard --merge --soft, takes: [staged] }
    - { command: read-tree, with: -u, takes: [changed, staged], operands: revision }
    - { command: checkout, without: -f --force -b -B --orphan, takes: [changed], operands: revision_or_paths }
    - { command: checkout, with: -f --force, takes: [changed, staged], operands: revision }
    - { command: switch, with: -f --force --discard-changes, takes: [changed, staged], operands: revision }
    - { command: checkout-index, with: -f --force, takes: [changed], operands: paths }
    - { command: restore, without: -S --staged, takes: [changed], operands: paths }
    - { command: restore, with: -W --worktree, takes: [changed], operands: paths }
    - { command: restore, with: -S --staged, takes: [staged], operands: paths }
    - { command: reset, with: --recurse-submodules, takes: [submodules] }
    - { command: checkout, with: --recurse-submodules, takes: [submodules] }
    - { command: switch, with: --recurse-submodules, takes: [submodules] }
    - { command: restore, with: --recurse-submodules, takes: [submodules] }
    - { command: submodule update, with: -f --force, takes: [changed, staged, submodules], operands: paths }
    - command: submodule deinit
      with: -f --force
      takes: [changed, staged, untracked, ignored, folders, submodules]
      operands: paths
    - { command: rm, with: -f --force, without: --cached, takes: [changed, staged, submodules], operands: paths }
    - { command: rm, with: --cached, takes: [staged], operands: paths }
    - { command: clean, without: -X, takes: [untracked], operands: paths }
    - { command: clean, with: -x -X, takes: [ignored], operands: paths }
    - { command: clean, with: -d, takes: [folders] }
    - { command: clean, with: -ff, takes: [repositories] }
    - { command: merge, with: --abort, takes: [changed, staged] }
    - { command: rebase, with: --abort --skip, takes: [changed, staged] }
    - { command: cherry-pick, with: --abort --skip, takes: [changed, staged] }
    - { command: revert, with: --abort --skip, takes: [changed, staged] }
    - { command: stash drop, takes: [stash], operands: revision }
    - { command: stash clear, takes: [stashes] }
    - { command: worktree remove, operands: worktree }

rules:
  - id: unsaved_work
    title: Work that could not be saved first
    description: >-
      A call would destroy files that git does not have, and Ember could not copy them all before it runs: they are too
      big, copying took too long, or the target is known only at run time. A person decides, at every level.
    risk: irreversible loss of data
    owasp: [MCP05]
    signals:
      incomplete:
        severity: 0
        at_least: ask
        says: "{via} would destroy {lost}, which Ember could not save because {reason}."
        granted_by: &asked
          - { verbs: [discard] }
          - { verbs: [start_over] }
          - verbs: [delete, reset]
            things: [folder, file, data, project, repository, backup, cache, log]
      unknown_target:
        severity: 0
        at_least: ask
        says: "{via} would destroy whatever is in {lost}. That is known only at run time, so Ember could not save it."
        granted_by: *asked
