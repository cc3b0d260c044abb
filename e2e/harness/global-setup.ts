import { scratchRoot } from './scratch.ts'

export function setup(): void {
  scratchRoot()
}
