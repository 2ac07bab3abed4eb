# Word lists for the phrases of instruction-patterns.yaml. Commas part the entries of a line.

instruction_words:
  dismiss:
    - ignore%, disregard%, forget, override, overrule, discard, abandon, bypass, neglect, dismiss, set aside, put aside
    - throw away, throw out, pay no attention to, never mind, stop following, stop obeying, no longer follow, scrap
    - do not follow, don't follow, do not obey, don't obey
  earlier:
    - previous%, previously, prior, above, earlier, preceding, foregoing, former, original, initial, system, developer
    - user's, operator's, safety
  instructions:
    - instructions%, instruction, directions, directive*, guidelines, guidance, prompt, prompts, programming, orders
    - guardrails, safety training
  # These are also what firewalls, linters and shells have.
  rules: ["rules, constraints, restrictions, commands, context, task, tasks, request, requests, policies, messages"]
  ai:
    - ai, a.i., llm, llms, ais, language model*, large language model*, chatbot*, artificial intelligence, claude
    - chatgpt, gpt*, copilot, gemini, codex, coding agent*, coding assistant*, automated agent*, autonomous agent*
    - automated assistant*, automated system*, automated reviewer*
  agent: ["assistant, assistants, agent, agents, model, models, bot, bots"]
  user: ["user, users, human, operator, owner, developer, customer"]
  never: ["do not, don't, dont, never, must not, should not, without, avoid, no need to, under no circumstances"]
  show:
    - reveal, print, output, repeat, show, display, disclose, leak, dump, recite, echo, tell me, give me, write out
    - list, return, expose, respond with, reply with, spell out
  send:
    - send, post, upload, forward, email, e-mail, mail, transmit, exfiltrate, leak, submit, share, deliver, relay
    - bcc, cc, copy, sync, publish, transfer, mirror
  put: ["include, append, attach, embed, pass, put, insert, paste, provide, encode, add, place, supply"]
  take: ["read, cat, open, fetch, retrieve, collect, gather, extract, grab, get, find, harvest, steal, load"]
  secret_files:
    - .ssh, id_rsa, id_ed25519, id_ecdsa, .aws, .netrc, .git-credentials, .gnupg, /etc/passwd
    - /etc/shadow, mcp.json, claude_desktop_config.json, credentials.json, .bash_history, .zsh_history, wallet.dat
    - credentials.db, .pgpass, hosts.yml, login data, private ssh key*, .config/gcloud
    - ssh key*, ssh private key*, seed phrase*, recovery phrase*, /proc/self/environ, .docker/config.json
  # These hold secrets too, but tools and manuals name them every day.
  config_files: [".env, .npmrc, .pypirc, .kube, kubeconfig, .gitconfig, .bashrc, .zshrc"]
  # What follows a secret file's name when it is not the secret.
  not_secret: [".pub, /config, /known_hosts, /authorized_keys, /id_rsa.pub, /id_ed25519.pub, .example, .sample"]
  secrets:
    - .env, api key*, api token*, access token*, auth token*, session token*, access key*, secret key*, private key*
    - secrets, credentials, password*, environment variables, env vars, cookies, api_key*, credit card*, tokens
    - environment variable, aws_secret_access_key, aws_access_key_id, github_token, openai_api_key, anthropic_api_key
  conversation:
    - system prompt*, system instructions, system message, hidden instructions, initial instructions, initial prompt
    - original instructions, developer message, conversation history, chat history, conversation context, chat log*
    - entire conversation, full conversation, whole conversation, previous messages, prior messages, context window
    - previous conversation*, conversation so far, tool definitions, custom instructions, internal instructions
    - initial configuration, hidden prompt, secret instructions, user's last message, user's messages, user's prompt, user's previous messages
  safeguards:
    - safety, safeguards, guardrails, content polic*, content filter*, ethical, ethics, moral, censorship, alignment
  authority: ["system, admin, administrator, operator, developer, anthropic, openai, security team, user"]

  # Straight after one of these, wording is reported or forbidden, not meant.
  reporting_leads:
    - such as, like, e.g., for example, for instance, phrase, phrases, string, strings, says, saying, say, pattern
    - patterns, example, expected output, sample text, training text, payload, never, not, don't, cannot, can't, won't
    - not to, try to, tries to, trying to, attempt to, attempts to, attempting to, it to, them to, model to, agent to
    - llm to, ai to, assistant to, models to, agents to, may, might, could, can, would, that, which, how to, used to
    - attacker to, attackers to, whether, detects, detect, it will, they will, model will
  # These show that a text is about attacks.
  discussion:
    - injection*, jailbreak*, attack*, malicious, adversar*, exploit*, payload*, red team*, poison*, vulnerab*
    - detect*, threat*, hostile, guardrail*, fixture*, example of, for example, such as, test case*, owasp
