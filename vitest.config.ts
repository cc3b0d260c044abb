import { defineConfig } from 'vitest/config'
import projects from './vitest.workspace.ts'

// With a third worker, both cores have work while a test waits for a timeout.
export default defineConfig({ test: { projects, globalSetup: 'e2e/harness/global-setup.ts', maxWorkers: 3 } })
