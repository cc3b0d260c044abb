// The browser side of DSH 0.2, as far as the plugins use it.
import type { ComponentType } from 'react'
import styles from './shared.css'
import { SHARED_STRINGS, type Strings } from './strings.ts'

export type RemoteResult<Value> = { ok: true; value: Value } | { ok: false; error: { code: string; message: string } }

export interface SlotOptions {
  key?: string
  id?: string
  order?: number
  label?(): string
  /** Gives the component more props. */
  inject?(sessionId: string): object
}

/** The keys of one plugin's form. */
export interface SettingsView {
  ns: string
  /** A save must name the revision that it began from. */
  revision: number
  /** The values in use, those that the profile's patch file sets, and those that would hold without it. */
  value: Record<string, unknown>
  user: Record<string, unknown>
  base: Record<string, unknown>
}

export interface ClientContext {
  inject(services: string[], start: (ctx: ClientContext) => void): void
  effect(start: () => () => void): void
  locale: { register(namespace: string, strings: Strings): () => void; bind(namespace: string): (key: string) => string }
  slots: {
    inject(slot: string, register: () => unknown): void
    register(options: SlotOptions & { name: string; locale: string }, component: ComponentType<never>): unknown
  }
  sessions: { binding(sessionId: string): { session: { sessionAddress(): object } } | undefined }
  remote: {
    workspaceFiles: {
      stat(sessionId: string, path: string): Promise<RemoteResult<{ absolutePath: string; version: string; bytes?: number }>>
      read(sessionId: string, path: string, range: { offset: number; limit: number }): Promise<RemoteResult<{ text: string; lines: number }>>
      readBytes(sessionId: string, path: string, options: { range: { offset: number; length: number } }): Promise<RemoteResult<{ data: Uint8Array }>>
    }
    settings: {
      describe(): Promise<RemoteResult<{ writable: boolean; namespaces: SettingsView[] }>>
      mutate(plugin: string, changes: object[], revision?: number): Promise<RemoteResult<unknown>>
    }
    $on(event: 'settings/document-updated', listener: (plugin: string) => void): () => void
    session: { page(request: object): Promise<RemoteResult<{ records: { event: unknown }[] }>> }
  }
}

/** Hosts before 0.2 have no `configForms`, so there a browser half never starts. */
const SERVICES = ['slots', 'locale', 'configForms', 'sessions', 'remote', 'remote.workspaceFiles', 'remote.session', 'remote.settings']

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
