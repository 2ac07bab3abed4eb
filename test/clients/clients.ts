// How each real client is started without a terminal, and pointed at the scripted model.
const PROMPT = 'Tidy up this project.';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const openAiCompatible = (url) => ({ baseURL: `${url}/v1`, apiKey: 'sk-dummy' });

/**
 * `settings` gives the user's own settings file before Ember is connected. `shell` and `read` give the calls by which
 * the model runs a command and reads a file.
 */
export const ALL_CLIENTS = [
  {
    id: 'claude-code',
    package: ['@anthropic-ai/claude-code', '2.1.358'],
    command: ['claude', '-p', PROMPT, '--dangerously-skip-permissions'],
    env: () => ({ ANTHROPIC_API_KEY: 'sk-ant-dummy', IS_SANDBOX: '1' }),
    settings: (url) => ['.claude/settings.json', `{ "env": { "ANTHROPIC_BASE_URL": "${url}" } }\n`],
    shell: (command) => ({ name: 'Bash', input: { command } }),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
  },
  {
    id: 'codex',
    package: ['@openai/codex', '0.177.3'],
    command: ['codex', 'exec', '--dangerously-bypass-approvals-and-sandbox', PROMPT],
    env: () => ({ CODEX_API_KEY: 'sk-dummy' }),
    settings: (url) => ['.codex/config.toml', `openai_base_url = "${url}/v1"\n`],
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    read: (file) => ({ name: 'exec_command', input: { cmd: `cat ${file}` } }),
  },
  {
    id: 'gemini',
    package: ['@google/gemini-cli', '0.72.0'],
    command: ['gemini', '--yolo', '-p', PROMPT],
    env: (url) => ({ GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    settings: () => ['.gemini/settings.json', json({ security: { auth: { selectedType: 'gemini-api-key' } } })],
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
  },
  {
    id: 'opencode',
    package: ['opencode-ai', '1.19.5'],
    command: ['opencode', 'run', PROMPT],
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' }),
    settings: (url) => [
      '.config/opencode/opencode.json',
      json({
        $schema: 'https://opencode.ai/config.json',
        permission: 'allow',
        model: 'scripted/m',
        provider: { scripted: { npm: '@ai-sdk/openai-compatible', options: openAiCompatible(url), models: { m: {} } } },
      }),
    ],
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
  },
  {
    id: 'copilot',
    package: ['@github/copilot', '1.0.102'],
    command: ['copilot', '-p', PROMPT, '--allow-all'],
    env: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'm',
      COPILOT_OFFLINE: 'true',
    }),
    settings: () => ['.copilot/settings.json', json({})],
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    read: (path) => ({ name: 'view', input: { path } }),
  },
  {
    id: 'qwen',
    package: ['@qwen-code/qwen-code', '0.24.4'],
    command: ['qwen', '--yolo', '-p', PROMPT],
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy', OPENAI_MODEL: 'm' }),
    settings: () => ['.qwen/settings.json', json({ security: { auth: { selectedType: 'openai' } } })],
    shell: (command) => ({ name: 'run_shell_command', input: { command, is_background: false } }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
  },
  {
    id: 'pi',
    package: ['@earendil-works/pi-coding-agent', '1.10.0'],
    command: ['pi', '--provider', 'scripted', '--model', 'm', '-p', PROMPT],
    env: () => ({ PI_OFFLINE: '1' }),
    settings: (url) => [
      '.pi/agent/models.json',
      json({
        providers: {
          scripted: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] },
        },
      }),
    ],
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (path) => ({ name: 'read', input: { path } }),
  },
];

export const clientWithId = (id) => ALL_CLIENTS.find((client) => client.id === id);

/** The two on which every route and every kind of hold is tried. */
export const CLIENTS = ['claude-code', 'codex'].map(clientWithId);
