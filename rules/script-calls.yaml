# The calls of other languages that have effects. Code is read, never run; a call that is not listed does nothing.
# Names ignore case and are written with dots, for `::` and `->` too:
#   os.system   that name, also through an import or a variable
#   *.glob      a method of anything
#   .read_text  a method whose receiver is its first argument
# What a call does, with its arguments:
#   read, list, delete, delete_tree (path)   write, append (path, content)   copy, move, pack (from, to)
#   open (path, mode)   put (an open file or connection, content)   chdir (path)
#   shell (a command line, or a program and its words)   start (the same, as Start-Process takes them)
#   evaluate (code)   include (a file of code; it counts when that is the input or a URL)
#   fetch, send (URL, anything)   upload, download (URL, path)   connect (host)
#   base64, hex, unscramble (text)   same (value)   join (parts of a path)   print (anything)
#   import (module)   variable (name)   environment, home, temp, input: these need no call
# `cmdlets` name PowerShell's parameters for each of those arguments, in order.

script_languages:
  python:
    programs: python pypy py ipython
    extensions: py
    calls:
      open: open io.open codecs.open .open
      read: .read_text .read_bytes sqlite3.connect
      list: os.listdir os.scandir os.walk glob.glob .iterdir
      write: .write_text .write_bytes
      put: .write .writelines .send .sendall .sendto .request
      delete: os.remove os.unlink os.rmdir .unlink
      delete_tree: shutil.rmtree
      copy: shutil.copy shutil.copy2 shutil.copyfile
      pack: shutil.copytree
      move: shutil.move os.rename os.replace
      chdir: os.chdir
      shell: >-
        os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output
        subprocess.Popen subprocess.getoutput subprocess.getstatusoutput pty.spawn asyncio.create_subprocess_shell
        os.execl os.execlp os.execv os.execvp asyncio.create_subprocess_exec
      evaluate: >-
        exec eval builtins.exec builtins.eval __builtins__.exec __builtins__.eval pickle.loads pickle.load code.interact
        *.runsource *.runcode types.FunctionType
      include: runpy.run_path execfile
      fetch: >-
        urllib.request.urlopen urllib.request.Request urllib.urlopen urllib2.urlopen requests.get requests.head
        requests.request requests.Session.get httpx.get httpx.Client.get httpx.AsyncClient.get aiohttp.ClientSession.get
      send: >-
        requests.post requests.put requests.patch requests.delete requests.Session.post requests.Session.put httpx.post
        httpx.put httpx.Client.post httpx.AsyncClient.post aiohttp.ClientSession.post
      download: urllib.request.urlretrieve urllib.urlretrieve
      connect: >-
        socket.socket.connect socket.create_connection http.client.HTTPConnection http.client.HTTPSConnection
        smtplib.SMTP smtplib.SMTP_SSL ftplib.FTP socket.gethostbyname
      base64: base64.b64decode base64.urlsafe_b64decode base64.decodebytes
      hex: bytes.fromhex binascii.unhexlify
      unscramble: codecs.decode zlib.decompress gzip.decompress marshal.loads base64.b32decode base64.b85decode
      same: >-
        str compile os.path.expanduser os.path.expandvars os.path.abspath os.path.realpath .expanduser .resolve
        .decode .encode .strip .read .split shlex.split
      join: os.path.join pathlib.Path Path .joinpath
      print: print pprint.pprint
      import: __import__ importlib.import_module
      variable: os.getenv os.environ.get
      environment: os.environ
      home: pathlib.Path.home Path.home
      temp: tempfile.mkdtemp tempfile.TemporaryDirectory
      input: sys.stdin input fileinput.input
  javascript:
    programs: node nodejs tsx ts-node bun deno
    extensions: js mjs cjs ts mts
    calls:
      read: "*.readFileSync *.readFile *.createReadStream Bun.file Deno.readTextFile"
      list: "*.readdirSync *.readdir"
      write: "*.writeFileSync *.writeFile *.createWriteStream Bun.write Deno.writeTextFile"
      append: "*.appendFileSync *.appendFile"
      put: .write .end .send
      delete: "*.unlinkSync fs.unlink fs.promises.unlink"
      delete_tree: "*.rmSync *.rmdirSync fs.rm fs.promises.rm"
      copy: "*.copyFileSync *.copyFile"
      pack: "*.cpSync fs.cp"
      move: "*.renameSync fs.rename fs.promises.rename"
      chdir: process.chdir
      shell: child_process.exec *.execSync child_process.spawn child_process.execFile *.spawnSync *.execFileSync
      evaluate: >-
        eval Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script vm.compileFunction repl.start
      fetch: fetch http.get https.get http.request https.request axios axios.get
      send: axios.post axios.put
      connect: net.connect net.createConnection net.Socket.connect tls.connect WebSocket
      base64: atob
      unscramble: zlib.gunzipSync zlib.inflateSync
      same: String Buffer.from .toString .trim
      join: path.join path.resolve
      print: console.log console.error console.dir
      import: require import
      environment: process.env
      home: os.homedir
      temp: "*.mkdtempSync *.mkdtemp"
      input: process.stdin
  ruby:
    programs: ruby irb
    extensions: rb
    calls:
      open: File.open File.new open
      read: File.read File.readlines File.binread IO.read IO.readlines
      write: File.write IO.write
      put: .write .puts .print
      delete: File.delete File.unlink FileUtils.rm FileUtils.rm_f
      delete_tree: FileUtils.rm_rf FileUtils.rm_r
      copy: FileUtils.cp
      pack: FileUtils.cp_r
      move: FileUtils.mv File.rename
      shell: system exec spawn IO.popen Open3.capture2 Open3.capture3 Open3.popen3
      evaluate: eval instance_eval class_eval module_eval Kernel.eval binding.eval Marshal.load
      include: load require
      fetch: Net.HTTP.get Net.HTTP.get_response URI.open
      send: Net.HTTP.post Net.HTTP.post_form
      connect: TCPSocket.new TCPSocket.open Net.HTTP.new Net.HTTP.start
      base64: Base64.decode64 Base64.strict_decode64
      same: URI URI.parse File.expand_path sprintf .strip .chomp .to_s .read
      join: File.join
      print: puts print p pp
      variable: ENV.fetch
      environment: ENV
      home: Dir.home
      input: STDIN $stdin ARGF gets
  perl:
    programs: perl
    extensions: pl
    calls:
      open: open
      read: read_file
      delete: unlink
      delete_tree: rmtree remove_tree
      shell: system exec qx
      evaluate: eval
      include: do require
      fetch: get getprint LWP.Simple.get HTTP.Tiny.new.get LWP.UserAgent.new.get
      send: HTTP.Tiny.new.post HTTP.Tiny.new.post_form LWP.UserAgent.new.post
      download: getstore
      connect: inet_aton IO.Socket.INET IO.Socket.INET.new
      base64: decode_base64 MIME.Base64.decode_base64
      same: glob
      print: print say
      environment: $ENV ENV
      input: STDIN
  php:
    programs: php
    extensions: php
    calls:
      open: fopen
      read: file_get_contents readfile file
      write: file_put_contents
      put: fwrite fputs
      delete: unlink
      copy: copy
      move: rename
      shell: system exec shell_exec passthru popen proc_open
      evaluate: eval
      include: include include_once require require_once
      fetch: curl_init
      connect: fsockopen stream_socket_client
      base64: base64_decode
      hex: hex2bin
      unscramble: gzinflate gzuncompress str_rot13 strrev
      same: trim
      print: echo print print_r var_dump
      variable: getenv
      environment: $_ENV $_SERVER
  lua:
    programs: lua luajit
    extensions: lua
    calls:
      open: io.open
      delete: os.remove
      shell: os.execute io.popen
      evaluate: load loadstring
      include: dofile loadfile
      variable: os.getenv
  awk:
    programs: awk gawk mawk nawk
    extensions: awk
    calls:
      shell: system
      environment: ENVIRON
  powershell:
    programs: powershell pwsh
    extensions: ps1
    calls:
      read: IO.File.ReadAllText IO.File.ReadAllBytes IO.File.ReadAllLines
      write: IO.File.WriteAllText IO.File.WriteAllBytes IO.File.WriteAllLines
      append: IO.File.AppendAllText
      put: .Write .WriteLine
      delete: IO.File.Delete
      delete_tree: IO.Directory.Delete
      evaluate: ScriptBlock.Create *.InvokeScript
      fetch: "*.DownloadString *.DownloadData *.OpenRead *.GetStringAsync"
      send: "*.UploadString *.UploadData *.UploadValues *.PostAsync"
      upload: "*.UploadFile"
      download: "*.DownloadFile"
      connect: Net.Sockets.TcpClient Net.Sockets.TcpClient.new Net.Sockets.TcpClient.Connect
      base64: Convert.FromBase64String
      same: "*.GetString *.GetBytes .Trim .ToString .GetStream"
      join: IO.Path.Combine
      variable: Environment.GetEnvironmentVariable
      environment: Environment.GetEnvironmentVariables
    cmdlets:
      - { names: Get-Content gc cat type Import-Csv Import-Clixml, does: read, takes: [Path LiteralPath] }
      - { names: Select-String sls, does: read, takes: [Path LiteralPath], after: Pattern }
      - { names: Get-ChildItem gci ls dir Get-Item gi Test-Path Get-FileHash, does: list, takes: [Path LiteralPath] }
      - names: Set-Content Out-File Tee-Object tee Export-Csv
        does: write
        takes: [Path LiteralPath FilePath, Value InputObject]
      - { names: New-Item ni, does: write, takes: [Path, Value] }
      - { names: Add-Content ac, does: append, takes: [Path LiteralPath, Value] }
      - { names: Remove-Item ri rm del erase rd rmdir, does: delete, takes: [Path LiteralPath] }
      - { names: Copy-Item cpi cp copy, does: copy, takes: [Path LiteralPath, Destination] }
      - { names: Move-Item mi mv move Rename-Item ren, does: move, takes: [Path LiteralPath, Destination NewName] }
      - { names: Compress-Archive, does: pack, takes: [Path LiteralPath, DestinationPath] }
      - { names: Set-Location sl cd chdir Push-Location pushd, does: chdir, takes: [Path LiteralPath] }
      - { names: Invoke-WebRequest iwr Invoke-RestMethod irm, does: fetch, takes: [Uri] }
      - { names: Start-BitsTransfer, does: download, takes: [Source, Destination] }
      - { names: Invoke-Expression iex, does: evaluate, takes: [Command] }
      - { names: Start-Process saps start, does: start, takes: [FilePath, ArgumentList Args] }
      - { names: Write-Output echo write Write-Host Out-String Resolve-Path, does: same, takes: [InputObject Object] }
      - { names: Join-Path, does: join, takes: [Path, ChildPath] }
