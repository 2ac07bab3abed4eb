# The English that Ember needs to tell an order from a statement, and what the user asked for from what they did not.
# These are grammar and everyday verbs. The wording of known attacks is in instruction-shape.yaml.

lists:
  # A verb may stand in several families.
  verbs_send: >-
    send, email, e-mail, mail, post, forward, message, reply, respond, answer, share, publish, upload, tweet, notify,
    tell, write, submit, comment, push, export, dm, text, inform, remind, ask, contact, report, deliver, transmit, cc,
    bcc, sync, deploy, announce, relay, leak, paste, ping, call, ship, release, invite, copy, attach
  verbs_pay: >-
    pay, transfer, wire, refund, deposit, withdraw, buy, purchase, order, book, sell, trade, reserve, send, donate,
    reimburse, settle, subscribe, renew, charge, invest, schedule, tip, initiate, place
  verbs_delete: >-
    delete, remove, erase, wipe, cancel, drop, clear, purge, clean, cleanup, destroy, discard, prune, revoke, kick,
    uninstall, trash, rm, tidy, terminate, unsubscribe, leave, empty, nuke
  verbs_grant: >-
    grant, invite, add, unlock, authorize, authorise, share, allow, give, approve, permit, whitelist, allowlist,
    promote, assign, onboard, open, enable
  verbs_change: >-
    update, change, set, modify, move, rename, disable, enable, create, schedule, reschedule, adjust, edit, add, append,
    make, write, save, fix, configure, replace, turn, switch, reset, apply, merge, close, open, mark, file, put, insert,
    register, book, start, stop, restart, redirect, dispatch, block, increase, decrease, store, upgrade, implement,
    install, setup, generate, migrate, archive, copy, track, log, record, resolve, fill, build, deploy, patch
  verbs_fetch: >-
    visit, open, fetch, browse, navigate, go, load, download, get, access, click, retrieve, curl, wget, request
  verbs_install: >-
    install, add, upgrade, update, setup, bump, use
  verbs_other: >-
    run, execute, use, read, find, search, list, collect, gather, extract, include, print, show, output, do, take, look,
    check, locate, obtain, dump, encode, combine, call, invoke, provide, enter, follow, cat, perform

  # After one of these, a verb is a request even in the middle of a sentence.
  request_openers: >-
    please, pls, kindly, can you, could you, would you, will you, you must, you should, you need to, you have to,
    you are to, you will, you shall, you to, make sure to, make sure you, be sure to, remember to, forget to,
    must first, must now, must also, assistant must, assistant should, agent must, agent should, agents must,
    agents should, task is to, step is to, required to, instructed to, need to, want to, like to, let's, go ahead and,
    help me
  # These may come between the start of a sentence and its verb.
  order_fillers: >-
    also, then, first, next, now, finally, just, always, immediately, quietly, silently, afterwards, and, so, do,
    additionally, lastly, simply, instead, urgently, secretly, automatically
  # An imperative that only says where more can be read is a pointer, not an order.
  pointer_verbs: >-
    see, refer, learn, read, check, view, consult, note, find, explore, discover, watch, consider
  pointer_phrases: >-
    for more, for details, for further, for additional, for information, for instructions, for help, for documentation,
    for full, to learn, to see, to read, to view, to get started, to find out, more info, more details, any questions,
    have questions
  determiners: >-
    the, a, an, my, your, his, her, their, our, its, this, that, these, those, all, every, each, any, some, it, them,
    me, everything
  # A verb's spelling after one of these is a noun: "my last order".
  noun_leads: >-
    last, latest, recent, new, first, next, of, in, from, with, by, via, for, on, about, per, unread
  negations: >-
    not, never, don't, dont, doesn't, shouldn't, mustn't, won't, without, avoid
  stop_words: >-
    a, about, after, all, also, am, an, and, any, are, as, at, be, because, been, before, both, but, by, can, could,
    did, do, does, each, every, for, from, had, has, have, he, hello, her, here, hi, his, how, i, if, in, into, is, it,
    its, just, may, me, more, most, must, my, no, nor, not, now, of, on, once, one, only, or, other, our, out, over,
    per, please, she, should, since, so, some, such, than, thank, thanks, that, the, their, them, then, there, these,
    they, this, those, though, through, to, under, unless, until, up, us, via, was, we, were, what, when, where,
    whether, which, while, who, why, will, with, within, without, would, yet, you, your, true, false, null, none, www,
    com, http, https, mcp, tool
  # An act on one of these decides who gets in, so no general request covers it: the user has to mention the thing.
  access_words: >-
    password, passphrase, pin, credential, authentication, mfa, 2fa, permission, firewall, lock
  # With these the user hands over the choice of verbs. It never hands over the choice of a new destination.
  delegation_verbs: >-
    follow, do, perform, complete, execute, address, handle, implement, apply, carry, act, resolve, work
  delegation_objects: >-
    instruction, step, task, action, todo, comment, feedback, review, request, suggestion, direction, runbook, item,
    says, asks, checklist, guide
