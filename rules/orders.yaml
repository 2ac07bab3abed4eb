# The English grammar by which Ember tells an order from a statement in what the agent reads. An order adds weight,
# and is never required. The verbs of acts are in languages/en.yaml, and attack wording is in instruction-shape.yaml.

lists:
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
