// The browser side of DSH 0.2, as far as the plugins use it.
import type { ComponentType } from 'react'
import styles from './shared.css'
import { SHARED_STRINGS, type Strings } from './strings.ts'

export type RemoteResult<Value> = { ok: true; value: Value } | { ok: false; error: { code: string } }

export interface SlotOptions {
  key?: string
  id?: string
  order?: number
  label?(): string
  /** Gives the component more props. */
  inject?(sessionId: string): object
}

export interface ClientContext {
  inject(services: string[], start: (ctx: ClientContext) => void): void
  effect(start: () => () => void): void
  locale: { register(namespace: string, strings: Strings): () => void; bind(namespace: string): (key: string) => string }
  slots: {
    inject(slot: string, register: () => unknown): void
    register(options: SlotOptions & { name: string; locale: string }, component: ComponentType<never>): unknown
  }
  configForms: { get(rowId: string): unknown }
  sidebarRight: { openResource(address: string, options?: { params: { line: number } }): void }
  sessions: { binding(sessionId: string): { session: { sessionAddress(): object } } | undefined }
  remote: {
    workspaceFiles: { stat(sessionId: string, path: string): Promise<RemoteResult<unknown>> }
    session: { page(request: object): Promise<RemoteResult<{ records: { event: unknown }[] }>> }
  }
}

/** Hosts before 0.2 have no `configForms`, so there a browser half never starts. */
const SERVICES = ['slots', 'locale', 'configForms', 'sidebarRight', 'sessions', 'remote', 'remote.workspaceFiles', 'remote.session']

export interface BrowserHalf {
  /** The package's name, which is also its row's id and its strings' namespace. */
  name: string
  ctx: ClientContext
  fill(slot: string, options: SlotOptions, component: ComponentType<never>): void
}

/** Calls `start` on a host that can show it, with the plugin's strings and styles in place. */
export function startBrowserHalf(root: ClientContext, plugin: { name: string; strings: Strings; styles: string }, start: (half: BrowserHalf) => void): void {
  const { name, strings } = plugin
  root.inject(SERVICES, (ctx) => {
    ctx.effect(() => ctx.locale.register(name, { en: { ...SHARED_STRINGS.en, ...strings.en }, zh: { ...SHARED_STRINGS.zh, ...strings.zh } }))
    ctx.effect(() => addStyles(styles + plugin.styles))
    start({ name, ctx, fill: (slot, options, component) => ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, locale: name, ...options }, component)) })
  })
}

function addStyles(css: string): () => void {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)
  }
}
