packages:
  - packages/*

# DSH's own ranges pull in newer Cordis packages, with which it dies at boot.
overrides:
  '@deepseek-ai/cordis': 4.0.1
  '@deepseek-ai/cosmokit': 1.8.2
  '@deepseek-ai/schemastery': 3.18.1
  '@deepseek-ai/cordis-plugin-group': 1.0.1
  '@deepseek-ai/cordis-plugin-hmr': 1.0.16
  '@deepseek-ai/cordis-plugin-include': 1.0.6
  '@deepseek-ai/cordis-plugin-loader': 1.0.2
  '@deepseek-ai/cordis-plugin-timer': 1.1.3
  # The terminal tools were last published for an older DSH. The tests run them on the host's own packages.
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-agent': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-invariants': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-llm': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-terminal': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-output-retention': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-system-prompt': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-jobs': 0.1.0-rc.8
  '@deepseek-ai/dsh-tool-terminal>@deepseek-ai/dsh-tools': 0.1.0-rc.8

allowBuilds:
  '@deepseek-ai/dsh-subprocess-local': true
  '@google/genai': false
  esbuild: false
  koffi: true
  node: true
  node-pty: true
  protobufjs: false
