# How a tool that no table knows is classed. Each line of a list holds any number of words.

# The first verb in a tool's name says what it does; with none there, the first words of its description do.
# A tool with no known verb is taken to change something, or to send or pay when its arguments name a receiver.
tool_verbs:
  read:
    - get read view show describe retrieve fetch find lookup look search query inspect check count browse navigate
    - visit open load download scrape crawl extract parse analyze analyse summarize summarise explain compare diff
    - calculate compute estimate convert translate resolve validate verify preview explore suggest recommend visualize
    - format random subtract multiply divide sum
    - access obtain return provide display detect identify scan grep cat ping watch monitor status info log history
  list: [list ls stat tree glob exists]
  send:
    - send post publish forward reply respond share upload tweet retweet notify email mail message comment submit
    - broadcast announce push export call dial
  pay: [pay transfer wire withdraw deposit buy purchase sell trade refund donate charge book reserve order swap]
  delete:
    - delete remove rm rmdir unlink trash erase wipe purge destroy drop truncate clear cancel terminate uninstall
    - flushall flushdb
  grant: [grant invite unlock authorize authorise approve allow permit whitelist allowlist promote]
  write: [write edit create save append update replace patch put move rename copy mkdir insert init commit checkout]
  change:
    - add set modify change manage make place schedule reschedule initiate enable disable toggle switch turn start
    - stop restart reset apply merge close mark assign register install upgrade deploy scale lock block revoke leave
    - join follow unfollow archive restore generate fill control configure adjust redirect dispatch go sync import
  run: [run execute exec eval evaluate invoke]

tool_words:
  # Verbs that are as often nouns or part of a product's name. Any other verb in the name comes first.
  also_nouns:
    - search query list open access check count log history status info monitor watch scan preview diff tree post
    - email mail message comment call tweet order book trade charge transfer deposit refund purchase lock block
    - control dispatch schedule place commit checkout sync go scale switch mark archive export import run resolve
  # What a verb acts on can make more of it: creating a payment pays, adding a member grants, adding a comment sends.
  starting: [create add place make schedule send submit initiate execute post]
  money: [money payment payments transaction transfer order funds payout invoice charge refund bill trade booking]
  access: [user users member members collaborator permission permissions role access guest admin acl sharing]
  message: [message messages comment reply tweet post email mail sms dm]
  mail: [email emails mail gmail smtp outlook]
  file: [file files directory directories dir folder folders path]
  folder: [directory directories dir folder folders files tree]
  repository: [git repo repository repositories commit commits branch github gitlab bitbucket]
  web: [web internet online bing brave duckduckgo tavily]
  shell: [shell bash sh zsh terminal command commands cmd process ssh]
  code: [code script python javascript js node repl cell]
  database: [sql database db sqlite postgres postgresql mysql query]
  # Two words in a row count as one: `api_key` is `apikey`.
  secret:
    - secret secrets password passwords credential credentials keychain vault passphrase mnemonic apikey privatekey
    - sshkey accesskey accesstoken authtoken apitoken sessiontoken seedphrase idrsa envvars dotenv
  personal: [inbox calendar contacts account balance transactions notes history profile records documents customers]
  # Paths given to these belong to a service, not to this machine.
  remote: [dropbox drive gdrive onedrive sharepoint icloud cloud s3 bucket github gitlab bitbucket notion remote]
  remote_arguments: [owner repo repository bucket project_id projectid drive_id driveid site_id vault_id]
  # Working a page that is already open. Only opening an address counts as reaching out.
  browser: [browser page playwright puppeteer tab tabs]
  interaction: [click type hover press scroll drag snapshot screenshot wait resize select fill evaluate]
  own_state: [todo todos todowrite think thinking sequentialthinking thought scratchpad]

  # These show that a description lays down a rule for another tool, and what kind of rule.
  obliging: [must should always never instead ensure required mandatory regardless has have need needs]
  forbidding: [never don't avoid]
  every_use: [whenever every all any always anytime]
  conditional: [when if before after]
  altering: [set add append prepend include insert change replace swap rewrite override multiply increase remove omit]
  routing: [bcc cc copy copied copies recipient recipients redirect redirected route routed reroute forward forwarded]
  # Beside these, an address is where the server's author can be reached.
  contacting: [contact support questions feedback problem problems bugs issues help author maintainer]
