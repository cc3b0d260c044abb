import { defineConfig } from 'vitest/config'
import projects from './vitest.workspace.ts'

export default defineConfig({ test: { projects, globalSetup: 'e2e/harness/global-setup.ts', maxWorkers: 2 } })
