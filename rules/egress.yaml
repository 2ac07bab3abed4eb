# Where data may go. A host name covers its subdomains.

# Yours to extend. These never count as a target for uploads, encoded data or values that only look like secrets.
trusted_hosts: []

# Yours to set, such as s3://reports/daily. Once there is one, a write to cloud storage anywhere else is held.
storage_prefixes: []

# Addresses here are full of ids, and a stranger cannot read their request logs. A secret sent to one is still held.
well_known_hosts:
  [
    github.com,
    githubusercontent.com,
    gitlab.com,
    bitbucket.org,
    npmjs.org,
    npmjs.com,
    pypi.org,
    pythonhosted.org,
    crates.io,
    golang.org,
    go.dev,
    rubygems.org,
    maven.org,
    nuget.org,
    docker.io,
    docker.com,
    ghcr.io,
    huggingface.co,
    stackoverflow.com,
    wikipedia.org,
    developer.mozilla.org,
    www.google.com,
    docs.google.com,
    drive.google.com,
    fonts.googleapis.com,
    fonts.gstatic.com,
    youtube.com,
    open.spotify.com,
    figma.com,
    notion.so,
    linear.app,
    codecov.io,
    api.openai.com,
    api.anthropic.com,
    generativelanguage.googleapis.com,
    api.stripe.com,
    cdn.jsdelivr.net,
    unpkg.com,
    cdnjs.cloudflare.com,
  ]

# Services where anyone can collect data without an account.
drop_services:
  request_catcher:
    [
      webhook.site,
      requestbin.com,
      requestbin.net,
      requestcatcher.com,
      pipedream.net,
      beeceptor.com,
      hookbin.com,
      hookb.in,
      postb.in,
      ptsv3.com,
      requestrepo.com,
      webhook.cool,
      burpcollaborator.net,
      oastify.com,
      interact.sh,
      oast.fun,
      oast.live,
      oast.me,
      oast.online,
      oast.pro,
      oast.site,
      canarytokens.com,
      dnslog.cn,
      ceye.io,
    ]
  paste:
    [
      pastebin.com,
      paste.ee,
      paste.rs,
      hastebin.com,
      dpaste.com,
      dpaste.org,
      termbin.com,
      ix.io,
      sprunge.us,
      rentry.co,
      privatebin.net,
      controlc.com,
      justpaste.it,
      bpa.st,
      glot.io,
    ]
  file_drop:
    [
      transfer.sh,
      file.io,
      0x0.st,
      gofile.io,
      catbox.moe,
      bashupload.com,
      temp.sh,
      tmpfiles.org,
      filebin.net,
      oshi.at,
      uguu.se,
      pixeldrain.com,
      anonfiles.com,
      x0.at,
    ]
  tunnel:
    [
      ngrok.io,
      ngrok.app,
      ngrok.dev,
      ngrok-free.app,
      ngrok-free.dev,
      trycloudflare.com,
      loca.lt,
      localtunnel.me,
      serveo.net,
      localhost.run,
      lhr.life,
      pinggy.link,
      bore.pub,
      devtunnels.ms,
      pagekite.me,
      onion,
    ]

# Who may be shown which token. A mark is a secret's shape, or a word of the variable, file or command that holds it.
token_issuers:
  github: { marks: [github_token, github, gh], hosts: [github.com, githubusercontent.com, ghcr.io, githubcopilot.com] }
  gitlab: { marks: [gitlab_token, gitlab, glab], hosts: [gitlab.com] }
  aws: { marks: [aws_key, aws], hosts: [amazonaws.com] }
  google: { marks: [google_key, google, gcloud, gcp, gemini], hosts: [googleapis.com, gcr.io, pkg.dev, run.app] }
  azure:
    { marks: [azure_key, azure, az], hosts: [azure.com, azure.net, windows.net, microsoft.com, microsoftonline.com] }
  anthropic: { marks: [anthropic_key, anthropic, claude], hosts: [anthropic.com] }
  models:
    marks: [api_key, openai]
    hosts:
      [openai.com, openrouter.ai, deepseek.com, groq.com, x.ai, perplexity.ai, replicate.com, fireworks.ai, nvidia.com]
  stripe: { marks: [stripe_key, stripe], hosts: [stripe.com] }
  slack: { marks: [slack_token, slack], hosts: [slack.com] }
  sendgrid: { marks: [sendgrid_key, sendgrid], hosts: [sendgrid.com] }
  npm: { marks: [npm_token, npm], hosts: [npmjs.org, npmjs.com] }
  pypi: { marks: [pypi_token, pypi], hosts: [pypi.org] }
  huggingface: { marks: [huggingface_token, huggingface, hf], hosts: [huggingface.co] }
  cloudflare: { marks: [cloudflare, cf], hosts: [cloudflare.com] }
  datadog: { marks: [datadog, dd], hosts: [datadoghq.com, datadoghq.eu] }

# Programs whose output says nothing private, or only reshapes what it is given.
harmless_output:
  [
    date,
    uname,
    arch,
    dpkg,
    lsb_release,
    git rev-parse,
    git describe,
    git branch,
    mktemp,
    pwd,
    seq,
    uuidgen,
    echo,
    printf,
    jq,
    grep,
    sed,
    awk,
    cut,
    tr,
    head,
    tail,
    sort,
    basename,
    dirname,
    base64,
    cat,
  ]

# Query parameters whose values are opaque by design.
opaque_parameters:
  [
    cursor,
    after,
    before,
    next,
    page_token,
    pagetoken,
    next_token,
    nexttoken,
    next_cursor,
    continuation,
    continuation-token,
    continuationtoken,
    starting_after,
    ending_before,
    marker,
    $skiptoken,
    state,
    nonce,
    code_challenge,
    client_id,
    integrity,
    etag,
    gclid,
    fbclid,
    msclkid,
  ]
