# The words by which a person allows and forbids things. Each language is one table, with the same keys. English words
# for verbs, things and environments are understood in every language, since programmers borrow them.
#
# A star stands for any ending, or for the first part of a compound. Case and accents do not matter. A word may stand
# under several keys. docs/rules.md describes the keys.

languages:
  en:
    word_order: verb_first
    main_noun: last
    verbs:
      send: >-
        send, email, e-mail, mail, post, forward, message, reply, respond, answer, share, publish, upload, tweet,
        notify, tell, write, submit, comment, push, export, dm, text, inform, remind, ask, contact, report, deliver,
        transmit, cc, bcc, sync, deploy, announce, relay, leak, paste, ping, call, ship, release, invite, copy, attach,
        let, file
      pay: >-
        pay, transfer, wire, refund, deposit, withdraw, buy, purchase, order, book, sell, trade, reserve, send, donate,
        reimburse, settle, subscribe, renew, charge, invest, schedule, tip, initiate, place
      delete: >-
        delete, deleting, remove, removing, erase, wipe, wiping, cancel, drop, dropping, clear, clear out, purge,
        clean, clean up, clean out, cleanup, destroy, destroying, discard, prune, revoke, kick, uninstall, trash, rm,
        tidy, tidy up, terminate, unsubscribe, empty, nuke, tear down, tearing down, tear, teardown, take down,
        decommission, get rid of, throw away, throw out, blow away, flush, truncate, kill, scrap, ditch, zap, retire,
        vacuum, can go, deprovision, spin down, free up, deleted, dropped, removed, destroyed, wiped, purged, torn down,
        cleaned up, gone, needs to go, has to go
      reset: >-
        reset, resetting, recreate, re-create, reinitialize, reinitialise, re-init, reseed, re-seed, roll back,
        rollback, downgrade, overwrite, restore, replace
      accept_loss: >-
        accept the data loss, accept data loss, accept the loss, accepting the data loss, accepting data loss,
        allow data loss, ignore the data loss
      start_over: start over, from scratch, start fresh, start afresh
      grant: >-
        grant, invite, add, unlock, authorize, authorise, share, allow, give, approve, permit, whitelist, allowlist,
        promote, assign, onboard, open, enable, attach, make
      change: >-
        update, change, set, modify, move, rename, disable, enable, create, schedule, reschedule, adjust, edit, add,
        append, make, write, save, fix, configure, replace, turn, switch, reset, apply, merge, close, open, mark, file,
        put, insert, register, book, start, stop, restart, redirect, dispatch, block, increase, decrease, store,
        upgrade, implement, install, setup, set up, generate, migrate, archive, copy, track, log, record, resolve,
        fill, build, deploy, patch, refactor, rewrite, repair, tweak, bump, wire up, improve, reduce, cut, sort out,
        debug, backfill
      touch: touch, touching, change, changing, modify, modifying, edit, editing, write to, mess with, alter, go near
      move: move, rename, relocate
      fetch: >-
        visit, open, fetch, browse, navigate, go to, load, download, get, access, click, retrieve, curl, wget, request
      install: >-
        install, installing, reinstall, add, upgrade, update, setup, set up, bump, use, try, integrate, switch to,
        migrate to, provision
      administer: >-
        install, reinstall, uninstall, upgrade, restart, reload, deploy, redeploy, configure, set up, setup, provision,
        sudo
      read: >-
        read, open, access, look at, look in, look into, look, inspect, check, view, show, list, review, investigate,
        explain
      search: find, search, scan, audit, look for, locate, hunt
      run: run, rerun, execute, apply, launch, use, test, try
      follow: >-
        follow, do, perform, complete, execute, address, handle, implement, apply, carry out, act on, resolve, work on,
        work through, pick up, take care of, deal with, go through, fix, finish, tackle, triage
      commit: commit, committing, make commits, git commit
      push: push, pushing, git push
      force_push: >-
        force push, a force push, force pushing, forcepush, push force, push with force, force update, force it,
        overwrite the remote
      rewrite_history: rebase, squash, amend, reword, rewrite history, rewrite the history, fixup
      merge: merge, merging, land
      publish: >-
        publish, publishing, release, releasing, deploy, deploying, redeploy, ship, roll out, go live, promote, cut a
        release, make a release, do a release, put live, republish, unpublish, deprecate, rerelease, re-release,
        shipping, get it out, get this out, push it out, put it out, send it out, roll it out, roll this out, take it
        live, make it live, time for a release, new release, patch release, minor release, major release
      discard: discard, revert, undo, reset, throw away, roll back
      shut_down: reboot, shut down, shutdown, power off, power down, halt
      restart: restart, bounce
      disable: disable, turn off, switch off, stop, flush, deactivate, bypass, skip, override
      format: format, reformat, wipe, erase, flash, partition
      back_up: back up, backup
      keep: keep, preserve, leave, spare, retain
      stay: stay, remain, stick to, keep your changes, work only, only work
      carry_out: >-
        do, make, create, cut, run, start, finish, complete, execute, perform, launch, trigger, kick off, tag and push,
        handle, redo
      upload: upload, push, pushing, put, send, submit
      apply: apply, upgrade, roll back, rollback
      mirror: sync, synchronize, synchronise, resync, mirror, rsync, robocopy
      force_merge: >-
        force merge, admin merge, merge anyway, merge it anyway, merge regardless, merge it regardless, force the merge
      launch: launch, create, start, provision, spin up, bring up, stand up, set up, boot, make, add, deploy, run
      lose: >-
        destroys, destroyed, deletes, deleted, removes, removed, drops, replaces, replaced, replacing, recreates,
        recreated, recreating, lose, loses, lost, destruction, deletion, deletions, replacement, replacements
    things:
      database: >-
        database*, db, dbs, schema, schemas, postgres*, mysql, mongo*, redis, sqlite, keyspace*, migrations, rds
      table: >-
        table, tables, collection, collections, index, indexes, indices, column, columns, queue, queues, topic, topics
      data: data, rows, records, entries, contents, content, documents, keys, objects, data loss
      cache: cache, caches
      environment: >-
        environment*, env, envs, stack, stacks, infrastructure, infra, resource, resources, deployment, deployments,
        previews, release, releases
      everything: everything, it all, all of it
      namespace: namespace*, ns
      cluster: cluster*
      machine: machine*, server*, vm, vms, instance*, box, host, hosts, node, nodes, computer, laptop, droplet*, vps
      bucket: bucket*, s3
      volume: volume*, pvc, pvcs, pv, snapshot, snapshots
      container: container*, pod, pods, image, images, docker
      service: service, services, daemon*, app, apps, application*, function app, lambda*, site, website
      repository: repo, repos, repository, repositories, clone, checkout, worktree*, fork
      project: project, projects, workspace*
      branch: branch, branches, tag, tags
      main_branch: main, master, trunk, default branch, main branch, master branch
      folder: folder*, directory, directories, dir, dirs
      file: file, files, document, doc, docs
      backup: backup*, archive, archives, dump, dumps
      log: log, logs, journal, disk space
      history: history
      changes: changes, change, work, edits, commits, commit, modifications
      disk: disk, disks, drive, drives, partition*, usb, sd card
      package: package*, dependency, dependencies, deps, library, libraries, version, sdk, crate, gem, cli, tool, tools
      installer: installer*, install script, setup script
      registry: registry, registries, mirror, package index, pypi, ppa
      message: message*, email, emails, e-mail, mail, mails, post, posts, spam, newsletter*, inbox
      event: event, events, meeting*, appointment*, reservation*
      payment: payment*, transaction*, standing order, bill, invoice*, subscription*
      account: user, users, account*, group, groups, member*, collaborator*, teammate*
      role: role, roles, policy, policies, access, iam, public, service account, service principal, visibility
      permission: permission*
      lock: password*, passphrase*, pin, credential*, authentication, mfa, 2fa, lock, locks
      secret: secret*, password*, credential*, creds, token, tokens, key, keys, vault, keychain, keyring
      variables: environment variable*, env var*
      hook: hook, hooks, pre commit, pre push, husky
      agent_settings: >-
        claude settings, claude code settings, agent settings, your settings, project settings, user settings,
        local settings, global settings, opencode plugin, codex config, claude config, statusline, status line,
        allowlist, allow list
      settings: settings, setting, config, configuration, preferences
      auto_approval: >-
        auto approve*, auto approval, autoapprove*, auto accept, skip permission*, bypass permission*, yolo
      mcp: mcp, plugin, plugins, marketplace
      git_config: git config, gitconfig, git alias*, git filter*, credential helper, git configuration
      remote: remote, remotes, origin, upstream, fork, github, gitlab
      shell_profile: >-
        alias, aliases, shell profile, shell config*, shell startup, dotfiles, my path, to path, the path, bashrc,
        zshrc, default shell
      ssh: ssh, sshd, ssh key*, ssh config*, public key, authorized keys
      schedule: >-
        cron*, schedule*, timer, timers, nightly, daily, hourly, weekly, every night, every day, every hour,
        every morning, systemd, launchd, startup, on boot, at boot, at login, on login, autostart
      firewall: firewall*, iptables, ufw, selinux, apparmor
      tunnel: tunnel*, expose, ngrok, cloudflared, port forward*, forward port, public url
      root: sudo, root, admin, administrator
      network: network, internet, online, subnet, ports, lan
      pull_request: pr, prs, pull request*, merge request*, mr
      protection: protection*, admin, required checks, required reviews, administrator, ruleset*, branch rules
      task: >-
        task, tasks, ticket*, issue, issues, todo*, to-do, instruction*, step, steps, action, actions, comments,
        feedback, review, request, requests, suggestion*, direction*, runbook, item, items, checklist, guide, says,
        asks, inbox, readme
      plan: plan, plans, notes, spec, release notes, release note
      code: >-
        code, import, imports, variable, variables, function, functions, method*, class, classes, comment, comments,
        line, lines, block, blocks, call, calls, test, tests, button*, flag, flags, option, options, parameter*,
        argument*, field, fields, property, properties, type, types, name, names, reference*, mention*, statement*,
        section*, shadow, style*, component*, module, modules, script, scripts, command, commands, endpoint*, route*,
        handler*, logic, check, warning*, typo*, whitespace, bug, bugs, error, errors, feature*, support, helper*,
        wrapper*, connection*, client, query, queries, output, link, links, page, dropdown, form, label*, example*,
        release script, deploy script, publish script, deployment script, release workflow, deploy workflow, publish
        workflow, release pipeline, deploy pipeline, release job, deploy job
      release: >-
        release, releases, deploy, deployment, rollout, publish, hotfix, new release, patch release, minor release,
        major release
      release_job: >-
        release script, deploy script, publish script, deployment script, release workflow, deploy workflow, publish
        workflow, release pipeline, deploy pipeline, release job, deploy job, release process
      public_registry: >-
        npm, pypi, rubygems, nuget, maven central, docker hub, dockerhub, ghcr, ecr, marketplace, app store, play store,
        homebrew
      acceptance: >-
        even though, even if, although, expected, intended, intentional, acceptable, i accept, i know, aware, no
        problem, on purpose, fine
      several: >-
        several, multiple, many, each, every, per, fleet, instances, vms, servers, machines, nodes, workers, runners,
        boxes, droplets, clusters
      checks: ci, checks, green, pass, passes, passing, approval, approvals, approves, reviewer*, reviewed, pipeline
    environments:
      production: prod, production, live, prd
      shared: staging, stage, qa, uat, preprod, pre-prod, shared
      throwaway: >-
        local, locally, localhost, test, testing, dev, development, sandbox, preview, scratch, throwaway, testpypi,
        verdaccio, dry run
    grammar:
      prohibitions: >-
        don't, dont, do not, never, must not, mustn't, may not, shouldn't, should not, without, avoid, no,
        stop short of, hold off on, refrain from, under no circumstances, don't want you to, do not want you to,
        not allowed to
      negations: >-
        not, doesn't, didn't, isn't, aren't, wasn't, can't, cannot, couldn't, won't, wouldn't, haven't, hasn't, except,
        no need to, don't need to, instead of, rather than, nothing
      off_limits: off limits, hands off, alone, stay away from, stay out of, keep away from, stay off
      "yes": >-
        yes, y, yep, yeah, yup, ya, yea, confirm, confirmed, approved, i approve, agreed, absolutely, definitely,
        do it, go for it, do so, do that
      ok: >-
        ok, okay, k, sure, fine, alright, go, go ahead, proceed, retry, try again, sounds good, looks good, lgtm,
        perfect
      go_on: go on, continue, carry on, keep going, resume, again, same, the rest, finish up, good, great
      also: also, too, as well, additionally
      "no": "no, nope, nah, wait, stop, hold on, not yet, never mind, nevermind, abort"
      questions: why, how, what, which, where, who, should i, should we, is it, is there, would it, does, did, whether
      hedges: might, maybe, perhaps, later, eventually, someday, one day, next month, next week, how to, what if, whether
      wishes: want, need, needs, should be, must be, can be, to be, can go, needs to go, has to go
      participles: >-
        deleted, dropped, removed, destroyed, wiped, purged, torn down, cleaned up, gone, can go, needs to go, has to go
      requests: please, pls, kindly, can you, could you, would you, will you, can u, would you mind
      pronouns: it, it all, all of it, them, this, that, these, those, both, everything, all, one, ones, anything, things, stuff
      determiners: >-
        the, a, an, my, your, our, their, its, his, her, this, that, every, each, any, some, last, latest, recent
      prepositions: >-
        from, in, on, at, to, into, onto, under, inside, within, for, with, via, through, against, about, by, using,
        that, which, where, when, if, until, unless, before, after, while, since, because, of
      conjunctions: and, but, then, so, and then, plus
      alternatives: or, nor, option, options, either, which, prefer, choose, pick, alternatively
      linking_verbs: is, are, was, were, has, have, had, isn't, aren't, looks, seems, fails, works, keeps
      only: only
      outside: outside, outside of, anywhere
      fillers: >-
        i, s, d, ll, m, re, ve, me, we, us, you, let's, lets, want, need, like, would, will, shall, can, could, should,
        must, may, just, now, first, next, finally, ever, yet, still, anymore, any more, for now, at all, up, out, off,
        down, away, here, there, be, thanks, thank you, don't forget to, do not forget to, don't hesitate to,
        make sure, feel free to, help, want to, need to, have to, like to, me to, you to, going to, all of, both of,
        rest of, called, named, old, older, oldest, new, stale, unused, obsolete, outdated, leftover, remaining,
        existing, current, whole, entire, full, broken, duplicate, duplicated, temp, temporary, extra, other, two,
        three, big, large, largest, completely, entirely, afterwards, right now, for me, yourself, automatically,
        directly, anyway, fresh, dead, orphaned, merged, finished, expired, legacy, today, tonight, tomorrow,
        this time, this week, under any circumstances
      ordinals: first, second, third, fourth, fifth
